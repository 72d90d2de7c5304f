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

from sidecue_core.database import Database, Schema
from sidecue_core.errors import SidecueError, Unavailable
from sidecue_server.live.records import UnavailableError

FLUSH_EVERY_SECONDS = 0.2
CACHE_KIB = 4096  # Holds the pages that 10,000 answers to a question touch.
CHECKPOINT_PAGES = 4000  # With the default of 1,000, a checkpoint would hold up every such crowd.

Result = TypeVar("Result")
Connection = sqlite3.Connection
LogRow = tuple[str, int, bytes]

log = logging.getLogger("sidecue")


class InUseError(SidecueError):
    """Another server has this journal open."""


def batch(*columns: str, once: bool = False) -> str:
    """A `WITH` clause that gives the JSON rows in parameter 1 as the table `batch`, numbered by `key`.

    The thread must win Python's lock back after every statement and every row, which takes 5 ms while the event loop
    is busy. So a batch goes in as one value, and its results come out as one. With `once`, the columns are
    extracted beforehand, rather than each time that they are used.
    """
    values = ", ".join(f"json_extract(value, '$[{index}]') AS {name}" for index, name in enumerate(columns))
    return f"WITH batch AS {'MATERIALIZED' * once} (SELECT key, {values} FROM json_each(?1))"


def exists(uid: str) -> str:
    """The condition that a session is stored, and is not being deleted. `uid` is an SQL expression."""
    return f"EXISTS (SELECT 1 FROM sessions s WHERE s.uid = {uid} AND s.code NOT NULL)"


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Journal:
    """`unwritten` holds log entries that nobody waits for. Each write stores them first, or fails with them."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self.unwritten: deque[LogRow] = deque()
        self.failing = self._flush_due = False
        self._path = path
        self._pause: asyncio.Handle | None = None
        with contextlib.ExitStack() as opened:
            opened.enter_context(contextlib.closing(_lock(path)))
            self._db = opened.enter_context(contextlib.closing(Database(path, schema, wait=5))).connection
            self._db.execute(f"PRAGMA cache_size = -{CACHE_KIB}")
            self._db.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
            # Otherwise a batch first copies each page that it changes to a temporary file, in case it must be undone.
            self._db.execute("PRAGMA temp_store = MEMORY")
            self._close = opened.pop_all().close
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="journal")

    async def read(self, work: Callable[[Connection], Result]) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work, self._db)
        except sqlite3.DatabaseError as error:
            self._fail(error)
            raise UnavailableError from error

    async def write(self, work: Callable[[Connection], Result]) -> Result:
        """Run `work` in a transaction, and return once that is on the disk."""
        return await self.read(lambda _: self._commit(work))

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
        if lost := len(self.unwritten):
            log.error("changes to sessions were lost", extra={"changes": lost})
            raise Unavailable(f"the last {lost:,} changes to sessions could not be stored", file=self._path)

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted."""
        await self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def _fail(self, error: sqlite3.DatabaseError) -> None:
        if not self.failing:
            log.error("storage failed", extra={"cause": str(error)})
        self.failing = True

    def _flush_if_due(self) -> None:
        self._pause = None
        if self._flush_due:
            self._flush_due = False
            self._thread.submit(self._flush)
            self._pause = asyncio.get_running_loop().call_later(FLUSH_EVERY_SECONDS, self._flush_if_due)

    def _flush(self) -> None:
        if self.unwritten:
            try:
                self._commit(lambda _: None)
            except sqlite3.DatabaseError as error:  # They stay queued.
                self._fail(error)

    def _commit(self, work: Callable[[Connection], Result]) -> Result:
        rows = [(uid, seq, event.decode()) for uid, seq, event in self.unwritten.copy()]
        changes = self._db.total_changes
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
        if self.failing and self._db.total_changes > changes:
            log.info("storage works again")
            self.failing = False
        return result


def _lock(path: Path) -> Connection:
    """A connection that keeps other servers from the journal while it is open."""
    with contextlib.ExitStack() as opened:
        try:
            lock = sqlite3.connect(path.with_suffix(".lock"), timeout=0, isolation_level=None, check_same_thread=False)
            opened.callback(lock.close)
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                cause = "another Sidecue server uses this folder. Give each its own data folder, or both a broker"
                raise InUseError(cause, file=path.parent) from None
            raise SidecueError(f"cannot be opened: {error}", file=path) from error
        opened.pop_all()
    return lock
