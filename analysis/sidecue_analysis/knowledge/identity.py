"""Which records are the same entity.

Two Wikidata items are never joined. An article joins the item that it points to, or else the one with its title.
A built-in place then joins at most one item, and the articles that have none; `atlas.py` judges which.
"""

from collections import defaultdict
from collections.abc import Iterator

from sidecue_analysis.knowledge.atlas import Atlas
from sidecue_analysis.knowledge.database import LISTED, KnowledgeDatabase, Origin, listed
from sidecue_analysis.knowledge.entity import Entity
from sidecue_analysis.knowledge.ids import article_of, is_item
from sidecue_analysis.knowledge.merge import decode

_PLACES = f"{Origin.PLACES:d}"


def join_records(database: KnowledgeDatabase) -> None:
    """Set `entity` on the changed records, and on those that may belong with them."""
    if not database.rows(f"SELECT 1 FROM records WHERE origin > {_PLACES} LIMIT 1"):
        return
    database.rows("INSERT OR IGNORE INTO changed SELECT record FROM touched CROSS JOIN ids ON ids.id = touched.id")
    for articles in _changed(database, f"origin > {_PLACES} AND id IS NOT item"):
        _join_articles(database, articles)
    database.rows(
        f"""INSERT OR IGNORE INTO changed SELECT number FROM place_names
        CROSS JOIN names USING (key) CROSS JOIN records ON number = record WHERE origin = {_PLACES}
        UNION SELECT number FROM touched CROSS JOIN records ON entity = touched.id WHERE origin = {_PLACES}"""
    )
    atlas = Atlas(database)
    for places in _changed(database, f"origin = {_PLACES}"):
        for number, place in places.items():
            _join_place(database, number, place, *atlas.twins(place))


def _changed(database: KnowledgeDatabase, condition: str) -> Iterator[dict[int, Entity]]:
    query = f"""SELECT number, body FROM changed CROSS JOIN records ON number = record
        WHERE record > ? AND {condition} ORDER BY record LIMIT 1000"""
    last = 0
    while rows := database.rows(query, last):
        yield {number: decode(body) for number, body in rows}
        last = rows[-1][0]


def _join_articles(database: KnowledgeDatabase, articles: dict[int, Entity]) -> None:
    ids = {id for article in articles.values() for id in (article.id, *article.same_as)}
    items = defaultdict(set)
    for id, item in database.rows(
        f"SELECT ids.id, item FROM ids JOIN records ON number = record WHERE ids.id IN {LISTED} AND records.id = item",
        listed(ids),
    ):
        items[id].add(item)
    for number, article in articles.items():
        pointed = {min(items[id], default=id) for id in article.same_as if is_item(id)}
        titled = items[article.id] if article_of(article.id) else set()
        # Evidence that points two ways is no evidence.
        item = next((min(choice) for choice in (pointed & titled, pointed, titled) if len(choice) == 1), None)
        _move(database, [number], item or article.id)
        database.rows("UPDATE records SET item = ? WHERE number = ?", item, number)


def _join_place(database: KnowledgeDatabase, number: int, place: Entity, item: str | None, articles: list[int]) -> None:
    for former, id in database.rows(
        f"""SELECT number, id FROM records WHERE item IS NULL AND origin > {_PLACES}
        AND entity = (SELECT entity FROM records WHERE number = ?)""",
        number,
    ):
        _move(database, [former], id)
    _move(database, [number, *articles], item or place.id)


def _move(database: KnowledgeDatabase, numbers: list[int], entity: str) -> None:
    moving = f"number IN {LISTED} AND entity != ?"
    if left := database.rows(f"SELECT entity FROM records WHERE {moving}", listed(numbers), entity):
        database.run_many("INSERT OR IGNORE INTO touched VALUES (?)", [*left, (entity,)])
        database.rows(f"UPDATE records SET entity = ? WHERE {moving}", entity, listed(numbers), entity)
