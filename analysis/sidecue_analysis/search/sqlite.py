"""The index in SQLite's FTS5."""

import math
import re
import secrets
import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from sidecue_analysis.search import entries as shared
from sidecue_analysis.search.entries import CLOSE, OPEN, Entry
from sidecue_analysis.search.index import SEGMENTS_A_HIT, Count, Found, Hit, Query
from sidecue_analysis.store import Results
from sidecue_core.database import Database, Schema, marks, run_script

FACET_SAMPLE = 2000
"""With more matches than this, facets are counted over about this many of them."""
_SNIPPET_LIMIT = 300_000
"""FTS5 takes time for a snippet by the square of the matches in the text, so a longer text gets a plainer one."""

# A filter's key is a word of the `keys` column. It starts with a private-use character, which no text or query keeps.
_KEY = "\ue000"
_EVERYTHING = "all"

# Items and segments have tables of their own, so that each is ranked among its like. An item's segments have
# neighbouring row numbers. The narrow tables are what a search reads for every match.
_LEVEL = """
CREATE TABLE {0} (number INTEGER PRIMARY KEY, item TEXT NOT NULL, date TEXT NOT NULL);
CREATE INDEX {0}_by_item ON {0} (item);
CREATE TABLE {0}_details (number INTEGER PRIMARY KEY, facets TEXT NOT NULL, hit BLOB NOT NULL);
CREATE VIRTUAL TABLE {0}_words
    USING fts5 (title, text, tags, keys, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'");
"""
_LEVELS = ("items", "segments")
_SCHEMA = "".join(map(_LEVEL.format, _LEVELS)) + (
    "CREATE TABLE identity (one INTEGER PRIMARY KEY, token TEXT NOT NULL);"
    "INSERT OR IGNORE INTO identity VALUES (1, lower(hex(randomblob(6))))"
)


class SqliteIndex:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, Schema([_SCHEMA], durable=False))

    def identity(self) -> str:
        with self._database.transaction() as connection:
            return str(connection.execute("SELECT token FROM identity").fetchone()[0])

    def reset(self) -> None:
        with self._database.transaction(write=True) as connection:
            for level in _LEVELS:
                for table in (level, f"{level}_details", f"{level}_words"):
                    connection.execute(f"DROP TABLE {table}")
                run_script(connection, _LEVEL.format(level))
            connection.execute("UPDATE identity SET token = ?", (secrets.token_hex(6),))

    def update(self, results: Sequence[Results], removed: Collection[str] = ()) -> None:
        made = [list(shared.entries(each)) for each in results]
        with self._database.transaction(write=True) as connection:
            for level in _LEVELS:
                for item in [*removed, *(each.id for each in results)]:
                    rows = connection.execute(
                        f"DELETE FROM {level} WHERE item = ? RETURNING number", (item,)
                    ).fetchall()
                    connection.executemany(f"DELETE FROM {level}_details WHERE number = ?", rows)
                    connection.executemany(f"DELETE FROM {level}_words WHERE rowid = ?", rows)
            for whole, *segments in made:
                _insert(connection, "items", whole)
                for segment in segments:
                    _insert(connection, "segments", segment)

    def search(self, query: Query) -> Found:
        if shared.matches_nothing(query):
            return Found([], 0, {facet: [] for facet in query.facets})
        level = "segments" if query.segments else "items"
        phrases = shared.phrases(query.text)
        keys = [f'"{_KEY}{key}"' for key in shared.filter_keys(query)]
        matches = _Matches(level, " ".join(phrases + keys) or f'"{_KEY}{_EVERYTHING}"', query.period())
        sort = "newest" if query.sort == "relevance" and not phrases else query.sort
        with self._database.transaction() as connection:
            total = matches.total(connection)
            ranked = matches.page(connection, sort, query.limit, query.offset)
            hits = [_hit(connection, level, number, score, phrases) for number, score in ranked]
            if not query.segments and (phrases or keys):
                for hit in hits:
                    hit.segments = _best_segments(connection, hit.id, matches.match, phrases)
            facets = _facets(connection, matches, total, query) if query.facets else {}
        return Found(hits, total, facets, estimated=bool(facets) and total > FACET_SAMPLE)

    def similar(self, text: str, *, without: str = "", limit: int = 10) -> list[Hit]:
        often = Counter(word.lower() for word in shared.words(text[: shared.MAX_SIMILAR_TEXT]) if len(word) > 3)
        with self._database.transaction() as connection:
            size = connection.execute("SELECT count(*) FROM items").fetchone()[0]
            # Words that are in more than a twentieth of a large archive say little, and cost most.
            common = max(size // 20, 200)
            weights = {}
            for word, count in often.most_common(200):
                query = "SELECT count(*) FROM (SELECT 1 FROM items_words WHERE items_words MATCH ? LIMIT ?)"
                having = connection.execute(query, (f'"{word}"', common)).fetchone()[0]
                if bool(without) < having < common:
                    weights[f'"{word}"'] = count * math.log(1 + size / having)
            if not weights:
                return []
            match = " OR ".join(sorted(weights, key=weights.__getitem__, reverse=True)[:25])
            ranked = _Matches("items", match, None).page(connection, "relevance", limit + 1, 0)
            hits = [_hit(connection, "items", number, score, []) for number, score in ranked]
        return [hit for hit in hits if hit.id != without][:limit]

    def close(self) -> None:
        self._database.close()


class _Matches:
    """The rows of one level that match an FTS5 expression and lie in a period."""

    def __init__(self, level: str, match: str, period: tuple[str, str] | None) -> None:
        self.level, self.match, self._period = level, match, period
        self._words = f"{level}_words"

    def _select(
        self, connection: sqlite3.Connection, what: str, rest: str = "", *, dated: bool = False
    ) -> sqlite3.Cursor:
        join = f"CROSS JOIN {self.level} ON number = {self._words}.rowid" if dated or self._period else ""
        within = "AND date BETWEEN ? AND ?" if self._period else ""
        query = f"SELECT {what} FROM {self._words} {join} WHERE {self._words} MATCH ? {within} {rest}"
        return connection.execute(query, (self.match, *(self._period or ())))

    def total(self, connection: sqlite3.Connection) -> int:
        return int(self._select(connection, "count(*)").fetchone()[0])

    def page(self, connection: sqlite3.Connection, sort: str, limit: int, offset: int) -> list[tuple[int, float]]:
        score = f"-bm25({self._words}, 3, 1, 1, 0)" if sort == "relevance" else "0.0"
        order = {"relevance": "2 DESC", "newest": "date DESC", "oldest": "date = '', date"}[sort]
        rest = f"ORDER BY {order}, 1 LIMIT {limit:d} OFFSET {offset:d}"
        return self._select(connection, f"{self._words}.rowid, {score}", rest, dated=sort != "relevance").fetchall()

    def sample(self, connection: sqlite3.Connection, share: float) -> list[int]:
        # Multiples of the golden ratio spread evenly, whatever the pattern in the row numbers.
        chosen = f"AND ({self._words}.rowid * 40503) % 65536 < {share * 65536:f}"
        return [row[0] for row in self._select(connection, f"{self._words}.rowid", chosen)]


def _insert(connection: sqlite3.Connection, level: str, entry: Entry) -> None:
    hit = entry.hit
    number = connection.execute(f"INSERT INTO {level} (item, date) VALUES (?, ?)", (hit.id, hit.date)).lastrowid
    facets = "\n".join(f"{facet} {value}" for facet, values in entry.values.items() for value in values)
    connection.execute(f"INSERT INTO {level}_details VALUES (?, ?, ?)", (number, facets, msgspec.json.encode(hit)))
    keys = " ".join(_KEY + key for key in [_EVERYTHING, *entry.keys])
    connection.execute(
        f"INSERT INTO {level}_words (rowid, title, text, tags, keys) VALUES (?, ?, ?, ?, ?)",
        (number, entry.title, entry.text, entry.tags, keys),
    )


def _hit(connection: sqlite3.Connection, level: str, number: int, score: float, phrases: list[str]) -> Hit:
    (details,) = connection.execute(f"SELECT hit FROM {level}_details WHERE number = ?", (number,)).fetchone()
    hit = msgspec.json.decode(details, type=Hit)
    hit.score = score
    if phrases and OPEN in (marked := _snippet(connection, level, number, phrases)):
        hit.highlight = shared.highlight(marked)
    return hit


def _snippet(connection: sqlite3.Connection, level: str, number: int, phrases: list[str]) -> str:
    (text,) = connection.execute(f"SELECT text FROM {level}_words WHERE rowid = ?", (number,)).fetchone()
    if len(text) <= _SNIPPET_LIMIT:
        query = f"SELECT snippet({level}_words, 1, ?, ?, '…', 32) FROM {level}_words(?) WHERE rowid = ?"
        return str(connection.execute(query, (OPEN, CLOSE, " ".join(phrases), number)).fetchone()[0])
    found = re.search(rf"(?i)\b{re.escape(phrases[0][1:-1])}\w*", text)
    if found is None:
        return ""
    before = text[max(found.start() - 80, 0) : found.start()].partition(" ")[2]
    return f"…{before}{OPEN}{found[0]}{CLOSE}{shared.opening(text[found.end() : found.end() + 400])}"


def _best_segments(connection: sqlite3.Connection, item: str, match: str, phrases: list[str]) -> list[Hit]:
    first, last = connection.execute("SELECT min(number), max(number) FROM segments WHERE item = ?", (item,)).fetchone()
    if first is None:
        return []
    # bm25() would count each word over the whole archive again for every item. The marks in a segment are enough here.
    query = "SELECT rowid, highlight(segments_words, 1, ?, '') FROM segments_words(?) WHERE rowid BETWEEN ? AND ?"
    found = [(text.count(OPEN), number) for number, text in connection.execute(query, (OPEN, match, first, last))]
    best = sorted(found, key=lambda pair: (-pair[0], pair[1]))[:SEGMENTS_A_HIT]
    return [_hit(connection, "segments", number, float(count), phrases) for count, number in best]


def _facets(connection: sqlite3.Connection, matches: _Matches, total: int, query: Query) -> dict[str, list[Count]]:
    numbers = matches.sample(connection, FACET_SAMPLE / max(total, FACET_SAMPLE))
    rows = connection.execute(
        f"SELECT facets FROM {matches.level}_details WHERE number IN ({marks(len(numbers))})", numbers
    )
    found: dict[str, list[tuple[str, int]]] = {facet: [] for facet in query.facets}
    for line, count in Counter("\n".join(row[0] for row in rows).split("\n")).most_common():
        facet, _, value = line.partition(" ")
        if facet in found and len(found[facet]) < 2 * query.facet_values + 100:
            found[facet].append((value, round(count * total / len(numbers))))
    return {facet: shared.counts(values, query.facet_values) for facet, values in found.items()}
