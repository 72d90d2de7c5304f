"""The SQLite file that holds the knowledge.

Each source's record of an entity is kept as it came. `records.entity` says which entity it belongs to, and is worked
out again whenever related records change, so the order of imports does not matter and no merge loses anything.
`records.item` is its Wikidata id, if it has one. `names.main` is 1 for a label, 0 for an alias, and -1 for a name that
serves to join records but is not looked for in a show.
"""

import json
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sidecue_core.errors import SidecueError, Warn

T = TypeVar("T")

VERSION = 1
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


class Database:
    """A connection that threads may share. Without a path it lives in memory."""

    def __init__(self, path: Path | None, say: Warn = lambda message: None) -> None:
        self._path = path
        self._say = say
        self.lock = threading.RLock()
        with self._explained():
            self._sql = sqlite3.connect(path or ":memory:", timeout=5, isolation_level=None, check_same_thread=False)
        try:
            if self._version() < VERSION:
                self._create()
        except BaseException:
            self.close()
            raise

    def rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._sql.execute(query, parameters).fetchall()

    def stream(self, query: str, *parameters: object) -> Iterator[Any]:
        """Rows one at a time, for use inside `writing`."""
        return self._sql.execute(query, parameters)

    def run_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._explained():
            self._sql.executemany(statement, rows)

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
        with self._explained():
            self._when_free("BEGIN IMMEDIATE")
            try:
                self._sql.execute("PRAGMA cache_size = -65536")
                yield
                self._sql.execute("COMMIT")
            finally:
                self._sql.rollback()

    def close(self) -> None:
        with self.lock:
            self._sql.close()

    def _version(self) -> int:
        version: int = self.rows("PRAGMA user_version")[0][0]
        if version > VERSION:
            cause = f"written by a newer Sidecue (format {version}; this one reads up to {VERSION}). Upgrade Sidecue"
            raise SidecueError(cause, file=self._path)
        return version

    def _create(self) -> None:
        with self._explained():
            self._when_free("PRAGMA journal_mode = WAL")
        with self.writing():
            if self._version() == 0:
                for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {VERSION}"):
                    self._sql.execute(statement)

    def _when_free(self, statement: str) -> None:
        began, told = time.monotonic(), False
        while True:
            try:
                self._sql.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            waited = time.monotonic() - began
            if waited > WAIT_SECONDS:
                raise SidecueError("another process is writing to it. Try again when it has finished", file=self._path)
            if waited > 1 and not told:
                self._say("Waiting for another process that is writing to the knowledge...")
                told = True
            time.sleep(0.05)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                damaged = getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
                advice = ". Remove it to start again from the built-in places" if damaged else ""
                raise SidecueError(f"the knowledge cannot be used: {error}{advice}", file=self._path) from error
