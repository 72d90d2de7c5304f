"""The SQLite file, and the one thread that touches it."""

import asyncio
import contextlib
import logging
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sidecue_core.errors import SidecueError
from sidecue_server.live.records import UnavailableError

VERSION = 1
FLUSH_EVERY_SECONDS = 0.2
SCHEMA = f"""
BEGIN;
CREATE TABLE shows (id TEXT PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE parts (show TEXT, part TEXT, data BLOB NOT NULL, PRIMARY KEY (show, part));
CREATE TABLE nodes (id TEXT PRIMARY KEY, seen INTEGER NOT NULL);
-- A session without a code is being deleted.
CREATE TABLE sessions (uid TEXT PRIMARY KEY, code TEXT UNIQUE, show TEXT, active INTEGER, record BLOB NOT NULL);
CREATE INDEX sessions_by_activity ON sessions (active);
CREATE INDEX sessions_by_show ON sessions (show);
CREATE TABLE log (session TEXT, seq INTEGER, event BLOB NOT NULL, standings TEXT, PRIMARY KEY (session, seq));
CREATE TABLE viewers (
    session TEXT, number INTEGER, id TEXT NOT NULL, name TEXT NOT NULL,
    score INTEGER NOT NULL DEFAULT 0, removed INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (session, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX viewers_by_id ON viewers (session, id);
CREATE TABLE questions (
    session TEXT, cue TEXT, settled INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (session, cue)
) WITHOUT ROWID;
CREATE TABLE answers (
    session TEXT, cue TEXT, viewer TEXT, choice INTEGER NOT NULL, points INTEGER NOT NULL,
    PRIMARY KEY (session, cue, viewer)
) WITHOUT ROWID;
CREATE TABLE audience (session TEXT, at INTEGER, viewers INTEGER NOT NULL, PRIMARY KEY (session, at)) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""

Result = TypeVar("Result")
Database = sqlite3.Connection
LogRow = tuple[str, int, bytes]

log = logging.getLogger("sidecue")


class InUseError(SidecueError):
    """Another server has this journal open."""


def batch(*columns: str) -> str:
    """A `WITH` clause that gives the JSON rows in parameter 1 as the table `batch`, numbered by `key`.

    The thread must win Python's lock back after every statement and every row, which takes 5 ms while the event loop
    is busy. So a batch goes in as one value, and its results come out as one.
    """
    values = ", ".join(f"json_extract(value, '$[{index}]') AS {name}" for index, name in enumerate(columns))
    return f"WITH batch AS (SELECT key, {values} FROM json_each(?1))"


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Journal:
    """`unwritten` holds log entries that nobody waits for. Each write stores them first, or fails with them."""

    def __init__(self, path: Path) -> None:
        self.unwritten: deque[LogRow] = deque()
        self._failing = self._flush_due = False
        self._pause: asyncio.Handle | None = None
        with contextlib.ExitStack() as opened:
            try:
                self._lock = opened.enter_context(contextlib.closing(_connect(path.with_suffix(".lock"), timeout=0)))
                self._lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
                self._db = opened.enter_context(contextlib.closing(_connect(path, timeout=5)))
                self._prepare(path)
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                    cause = "another Sidecue server uses this folder. Give each its own --data, or both a --broker"
                    raise InUseError(cause, file=path.parent) from None
                raise SidecueError(f"cannot be opened: {error}", file=path) from error
            self._close = opened.pop_all().close
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="journal")

    async def read(self, work: Callable[[Database], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work, self._db)
        except sqlite3.DatabaseError as error:
            if not self._failing:
                log.error("storage failed", extra={"cause": str(error)})
            self._failing = True
            raise UnavailableError from error

    async def write(self, work: Callable[[Database], Result]) -> Result:
        """Run `work` in a transaction, and return once that is on the disk."""
        result = await self.read(lambda _: self._commit(work))
        if self._failing:
            log.info("storage works again")
        self._failing = False
        return result

    async def value(self, sql: str, *parameters: object) -> Any:
        row = await self.read(lambda db: db.execute(sql, parameters).fetchone())
        return row[0] if row else None

    async def change(self, sql: str, *parameters: object) -> bool:
        return await self.write(lambda db: db.execute(sql, parameters).rowcount > 0)

    def write_behind(self, row: LogRow) -> None:
        """Store it when this turn of the event loop ends or, in a run of entries, with the others after a pause."""
        self.unwritten.append(row)
        self._flush_due = True
        self._pause = self._pause or asyncio.get_running_loop().call_soon(self._flush_if_due)

    async def close(self) -> None:
        if self._pause:
            self._pause.cancel()
        await self.read(lambda _: self._flush())
        self._thread.shutdown()
        self._close()

    def _prepare(self, path: Path) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise SidecueError(f"written by a newer Sidecue (format {version}; this one reads {VERSION})", file=path)
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;")
        if version == 0:
            self._db.executescript(SCHEMA)

    def _flush_if_due(self) -> None:
        self._pause = None
        if self._flush_due:
            self._flush_due = False
            self._thread.submit(self._flush)
            self._pause = asyncio.get_running_loop().call_later(FLUSH_EVERY_SECONDS, self._flush_if_due)

    def _flush(self) -> None:
        if self.unwritten:
            with contextlib.suppress(sqlite3.DatabaseError):  # They stay queued, and the next write reports it.
                self._commit(lambda _: None)

    def _commit(self, work: Callable[[Database], Result]) -> Result:
        rows = [(uid, seq, event.decode()) for uid, seq, event in self.unwritten.copy()]
        try:
            self._db.execute("BEGIN IMMEDIATE")
            if rows:
                self._db.execute(
                    batch("uid", "seq", "event") + "INSERT OR REPLACE INTO log (session, seq, event) "
                    "SELECT uid, seq, CAST(event AS BLOB) FROM batch JOIN sessions USING (uid) WHERE code NOT NULL",
                    [as_json(rows)],
                )
            result = work(self._db)
            self._db.execute("COMMIT")
        finally:
            if self._db.in_transaction:
                self._db.execute("ROLLBACK")
        for _ in rows:
            self.unwritten.popleft()
        return result


def _connect(path: Path, timeout: float) -> Database:
    if not path.exists():  # Closing any descriptor of a file would drop this process's locks on it.
        path.touch(0o600)
    return sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)
