"""The SQLite file that holds the knowledge.

Each source's record of an entity is kept as it came. `records.entity` says which entity it belongs to, and is worked
out again whenever related records change, so the order of imports does not matter and no merge loses anything.
`records.item` is its Wikidata id, if it has one. `names.main` is 1 for a label, 0 for an alias, and -1 for a name that
serves to join records but is not looked for in a show.
"""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sidecue_core.database import Database, Schema
from sidecue_core.errors import Warn

T = TypeVar("T")

WAIT_SECONDS = 120


class Origin(IntEnum):
    """Where a record came from. The lower number wins where two records of an entity differ. These are stored."""

    GIVEN = 0
    PLACES = 10
    WIKIDATA = 20
    WIKIPEDIA = 30
    TRIPLES = 40
    LABEL = 50


_SCHEMA = """
CREATE TABLE records (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL, origin INTEGER NOT NULL, entity TEXT NOT NULL, item TEXT,
    type TEXT NOT NULL, popularity REAL NOT NULL, body BLOB NOT NULL, UNIQUE (id, origin)
);
CREATE INDEX records_by_entity ON records (entity, origin);
CREATE TABLE entities (id TEXT PRIMARY KEY, type TEXT NOT NULL, popularity REAL NOT NULL) WITHOUT ROWID;
CREATE INDEX entities_by_type ON entities (type, popularity DESC);
CREATE TABLE ids (id TEXT, record INTEGER, PRIMARY KEY (id, record)) WITHOUT ROWID;
CREATE TABLE names (key TEXT, record INTEGER, spelling TEXT, main INTEGER, PRIMARY KEY (key, record, spelling))
    WITHOUT ROWID;
CREATE TABLE links (item TEXT, property TEXT, record INTEGER, PRIMARY KEY (item, property, record)) WITHOUT ROWID;
CREATE INDEX links_by_property ON links (property, item);
CREATE TABLE memos (topic TEXT, key TEXT, saved REAL NOT NULL, value BLOB NOT NULL, PRIMARY KEY (topic, key))
"""

LISTED = "(SELECT value FROM json_each(?))"
"""A list of any length as one parameter: `WHERE id IN {LISTED}`, given `listed(ids)`."""


def listed(values: Iterable[str | int]) -> str:
    return json.dumps(list(values))


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


class KnowledgeDatabase(Database):
    def __init__(self, path: Path | None, say: Warn | None = None) -> None:
        schema = Schema([_SCHEMA], durable=False, if_damaged="Remove it to start again from the built-in places")
        super().__init__(path, schema, wait=WAIT_SECONDS, on_wait=say)

    def stream(self, query: str, *parameters: object) -> Iterator[Any]:
        """Rows one at a time, for use inside `writing`."""
        return self.connection.execute(query, parameters)

    def run_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self.transaction(write=True) as connection:
            connection.executemany(statement, rows)

    def memos(self, topic: str, keys: Iterable[str], max_age: float | None = None) -> dict[str, bytes]:
        """What was kept beside the entities, such as pictures and the names already asked about."""
        since = time.time() - max_age if max_age else 0
        query = f"SELECT key, value FROM memos WHERE topic = ? AND key IN {LISTED} AND saved >= ?"
        return dict(self.rows(query, topic, listed(keys), since))

    def remember(self, topic: str, values: dict[str, bytes]) -> None:
        rows = ((topic, key, time.time(), value) for key, value in values.items())
        self.run_many("INSERT OR REPLACE INTO memos VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. Other processes read the old knowledge until it ends, and for good if it is cut short."""
        with self.transaction(write=True) as connection:
            connection.execute("PRAGMA cache_size = -65536")
            yield
