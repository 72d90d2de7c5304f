"""Adding records to the database, and keeping its indexes and entities in step."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

import msgspec

from sidecue_analysis.knowledge.atlas import JOINED_TYPES
from sidecue_analysis.knowledge.database import LISTED, KnowledgeDatabase, Origin, batches, listed
from sidecue_analysis.knowledge.entity import PLACE_TYPES, Entity
from sidecue_analysis.knowledge.identity import join_records
from sidecue_analysis.knowledge.ids import article_of, is_item, without_qualifier
from sidecue_analysis.knowledge.kinds import is_common_noun
from sidecue_analysis.knowledge.merge import decode
from sidecue_analysis.knowledge.names import MAX_NAME_WORDS, name_key

_BATCH = 1000
_MANY_CITATIONS = 999
_CONCEPT = "concept"
_Rows = list[tuple[object, ...]]


@contextmanager
def changing(database: KnowledgeDatabase) -> Iterator["Change"]:
    """Change the knowledge, whole or not at all."""
    with database.writing():
        database.rows("CREATE TEMP TABLE changed (record INTEGER PRIMARY KEY)")
        database.rows("CREATE TEMP TABLE touched (id TEXT PRIMARY KEY) WITHOUT ROWID")
        database.rows("CREATE TEMP TABLE place_names (key TEXT PRIMARY KEY) WITHOUT ROWID")
        yield Change(database)
        join_records(database)
        _rate_entities(database)
        for table in ("changed", "touched", "place_names"):
            database.rows(f"DROP TABLE {table}")


class Change:
    """Besides writing, it notes what has to be joined and rated again: `changed` records, `touched` ids, and the
    `place_names` of imported records.
    """

    def __init__(self, database: KnowledgeDatabase) -> None:
        self.database = database

    def put(self, origin: Origin, records: Iterable[Entity]) -> int:
        """Add records, replacing those of the same origin and id, and count them."""
        count = 0
        for batch in batches(records, _BATCH):
            by_id = {record.id: record for record in batch}
            redirected = [id for record in batch if is_item(record.id) for id in record.same_as if is_item(id)]
            self.drop(origin, [*by_id, *redirected])
            count += len(by_id)
            first = self.database.rows("SELECT coalesce(max(number), 0) + 1 FROM records")[0][0]
            numbered = list(enumerate(by_id.values(), first))
            self.database.run_many(
                "INSERT INTO records VALUES (?1, ?2, ?3, ?2, iif(?4, ?2, NULL), ?5, ?6, ?7)",
                ((n, r.id, origin, is_item(r.id), _type(r), r.popularity, msgspec.json.encode(r)) for n, r in numbered),
            )
            ids, names, links = self._index(origin, numbered)
            self.database.run_many("INSERT OR IGNORE INTO ids VALUES (?, ?)", ids)
            self.database.run_many("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)", names)
            self.database.run_many("INSERT OR IGNORE INTO links VALUES (?, ?, ?)", links)
            self.database.rows("INSERT OR IGNORE INTO changed SELECT number FROM records WHERE number >= ?", first)
        return count

    def clear(self, origin: Origin) -> None:
        for batch in batches(self.database.rows("SELECT id FROM records WHERE origin = ?", origin), _BATCH):
            self.drop(origin, [id for (id,) in batch])

    def drop(self, origin: Origin, ids: list[str]) -> None:
        query = f"SELECT number, entity, body FROM records WHERE id IN {LISTED} AND origin = ?"
        if rows := self.database.rows(query, listed(ids), origin):
            self._remove(origin, rows)

    def _remove(self, origin: Origin, rows: list[tuple[int, str, bytes]]) -> None:
        entities = listed(entity for _, entity, _ in rows)
        self.database.rows(
            f"INSERT OR IGNORE INTO changed SELECT number FROM records WHERE entity IN {LISTED}", entities
        )
        self.database.rows(f"INSERT OR IGNORE INTO touched SELECT * FROM {LISTED}", entities)
        ids, names, links = self._index(origin, [(number, decode(body)) for number, _, body in rows])
        self.database.run_many("DELETE FROM ids WHERE id = ? AND record = ?", ids)
        self.database.run_many("DELETE FROM names WHERE key = ? AND record = ?", (name[:2] for name in names))
        self.database.run_many("DELETE FROM links WHERE item = ? AND property = ? AND record = ?", links)
        self.database.rows(f"DELETE FROM records WHERE number IN {LISTED}", listed(row[0] for row in rows))

    def _index(self, origin: Origin, records: list[tuple[int, Entity]]) -> tuple[_Rows, _Rows, _Rows]:
        """The rows that index these records. Every id in them is marked as touched.

        They are worked out again to remove a record, so a change here or in `name_key` needs a new format version.
        """
        ids: _Rows = [(id, number) for number, record in records for id in (record.id, *record.same_as)]
        names: _Rows = [
            (key, number, spelling, main)
            for number, record in records
            for spelling, main in _names(origin, record).items()
            if (key := name_key(spelling)) and key.count(" ") < MAX_NAME_WORDS
        ]
        links: _Rows = [
            (item, property, number)
            for number, record in records
            for property in record.claims
            for item in record.items(property)
        ]
        touched = {str(row[0]) for row in (*ids, *links)}
        self.database.rows(f"INSERT OR IGNORE INTO touched SELECT * FROM {LISTED}", listed(touched))
        if origin > Origin.PLACES:
            places = {number for number, record in records if record.type in JOINED_TYPES}
            keys = listed(str(name[0]) for name in names if name[1] in places)
            self.database.rows(f"INSERT OR IGNORE INTO place_names SELECT * FROM {LISTED}", keys)
        return ids, names, links


def _type(record: Entity) -> str:
    """An article's title always has a capital, so its guess at a type must not override what Wikidata's label shows."""
    return _CONCEPT if record.type == "other" and is_item(record.id) and is_common_noun(record.name) else record.type


def _names(origin: Origin, record: Entity) -> dict[str, int]:
    """Each name of a record, with its value of `main`.

    A label fetched to word another entity's fact, and a built-in record of no place, is not looked for in a show.
    """
    if origin == Origin.LABEL or (origin == Origin.PLACES and record.type not in PLACE_TYPES):
        return {record.name: -1}
    titles = [article[1] for id in (record.id, *record.same_as) if (article := article_of(id))]
    main = [*record.labels.values(), *titles]
    return dict.fromkeys(record.aliases, 0) | dict.fromkeys(map(without_qualifier, main), 1)


def _rate_entities(database: KnowledgeDatabase) -> None:
    """Give each touched entity its type and popularity."""
    database.rows(
        """INSERT OR IGNORE INTO touched SELECT entity FROM touched
        CROSS JOIN ids ON ids.id = touched.id CROSS JOIN records ON number = record"""
    )
    database.rows("DELETE FROM entities WHERE id IN touched")
    rows = database.stream(
        f"""SELECT entity, origin, type, popularity, (
            SELECT count(*) FROM (SELECT 1 FROM links CROSS JOIN records AS citing ON citing.number = links.record
            WHERE links.item = records.id AND citing.origin > {Origin.PLACES:d} LIMIT {_MANY_CITATIONS})
        ) FROM touched CROSS JOIN records ON entity = touched.id ORDER BY touched.id, origin"""
    )
    rated = (_rate(id, list(records)) for id, records in groupby(rows, key=lambda row: row[0]))
    for batch in batches(rated, _BATCH):
        database.run_many("INSERT INTO entities VALUES (?, ?, ?)", batch)


def _rate(id: str, records: list[tuple[str, int, str, float, int]]) -> tuple[str, str, float]:
    """An entity is as popular as its best record, and more so if many cite it or an encyclopedia has it as well."""
    type = next((record[2] for record in records if record[2] != "other"), "other")
    obscurity = 1 - max(record[3] for record in records)
    obscurity *= 1 - 0.5 * math.log1p(max(record[4] for record in records)) / math.log1p(_MANY_CITATIONS)
    if any(record[1] == Origin.TRIPLES for record in records) and len(records) > 1:
        obscurity *= 0.85
    return id, "other" if type == _CONCEPT else type, round(1 - obscurity, 4)
