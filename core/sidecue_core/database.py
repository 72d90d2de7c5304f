"""The one way to open a SQLite file. Each kind of database has its own version, and migrations that lead to it."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from sidecue_core.errors import SidecueError, Unavailable, Warn, check_format

OLDEST_SQLITE = (3, 35)
"""The first with `RETURNING` and `DROP COLUMN`."""

Migration = str | Callable[[sqlite3.Connection], None]
"""SQL statements, or a function that is called inside the transaction and does not end it."""


class Schema(Struct, frozen=True):
    """A kind of database. The first migration makes version 1 of an empty file, and each later one the next version.

    A new file goes through all of them, so a released migration is never edited. A `durable` commit survives a power
    cut, and any other survives a crash of the process. A `private` file is its owner's alone, and what is deleted
    from it is overwritten. `if_damaged` is advice for the operator.
    """

    migrations: Sequence[Migration]
    durable: bool = True
    private: bool = False
    if_damaged: str = ""


def check_sqlite() -> None:
    """Refuse a SQLite that is too old, before it fails in the middle of some statement."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise SidecueError(
            f"Sidecue needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}. "
            "Use a newer Python, such as the one that `uv python install` gives"
        )


class Database:
    """An open, up-to-date database that threads and processes may share. Without a path it lives in memory.

    A file from an older release is migrated in one transaction, and one from a newer release is refused. A write waits
    up to `wait` seconds for another process, and calls `on_wait` if that takes long. A busy, full or unreadable file
    raises `Unavailable`. Code that has a thread of its own for the file may use `connection` directly.
    """

    def __init__(self, path: Path | None, schema: Schema, *, wait: float = 30, on_wait: Warn | None = None) -> None:
        check_sqlite()
        self.path = path
        self._schema, self._wait, self._on_wait = schema, wait, on_wait
        self._lock = threading.RLock()
        with self._guarded():
            # Closing any descriptor of a file drops this process's locks on it, so only a new one is touched.
            if path and schema.private and not path.exists():
                try:
                    path.touch(0o600)
                except OSError as error:
                    raise Unavailable(f"cannot be opened: {error.strerror}", file=path) from error
            self.connection = sqlite3.connect(
                path or ":memory:", timeout=min(wait, 5), isolation_level=None, check_same_thread=False
            )
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Commit when the block ends, or roll back if it raises. A block inside another is a part of the outer one."""
        with self._guarded():
            if self.connection.in_transaction:
                yield self.connection
                return
            self._when_free("BEGIN IMMEDIATE" if write else "BEGIN")
            with self.connection:
                yield self.connection

    def rows(self, query: str, *parameters: object) -> list[Any]:
        """Run one statement, and return all its rows."""
        with self._guarded():
            return self.connection.execute(query, parameters).fetchall()

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def _prepare(self) -> None:
        migrations = self._schema.migrations
        self.rows(f"PRAGMA synchronous = {'FULL' if self._schema.durable else 'NORMAL'}")
        if self._schema.private:
            self.rows("PRAGMA secure_delete = ON")
        behind = self._version() < len(migrations)
        if self.rows("PRAGMA journal_mode") != [("wal",)]:
            with self._guarded():
                self._when_free("PRAGMA journal_mode = WAL")
        if behind:
            with self.transaction(write=True) as connection:
                for migration in migrations[self._version() :]:  # Another process may have done it by now.
                    if isinstance(migration, str):
                        run_script(connection, migration)
                    else:
                        migration(connection)
                connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _version(self) -> int:
        version: int = self.rows("PRAGMA user_version")[0][0]
        check_format(version, len(self._schema.migrations), self.path)
        return version

    def _when_free(self, statement: str) -> None:
        # SQLite's own timeout cannot be interrupted, and does not cover a change of journal mode.
        began, on_wait = time.monotonic(), self._on_wait
        while True:
            try:
                self.connection.execute(statement)
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            waited = time.monotonic() - began
            if waited >= self._wait:
                raise Unavailable("another process is writing to it. Try again when it has finished", file=self.path)
            if on_wait and waited > 1:
                on_wait(f"Waiting for another process that is writing to {self.path}...")
                on_wait = None
            time.sleep(0.01)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.OperationalError as error:
                raise Unavailable(str(error), file=self.path) from error
            except sqlite3.DatabaseError as error:
                cause = f"damaged, or not Sidecue's: {error}. {self._schema.if_damaged}".rstrip(". ")
                raise SidecueError(cause, file=self.path) from error


def run_script(connection: sqlite3.Connection, script: str) -> None:
    """Run several statements inside the open transaction, which `executescript` would commit."""
    statement = ""
    for part in script.split(";"):
        statement += part + ";"
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""
    connection.execute(statement)


def marks(count: int) -> str:
    """`?, ?, ?` for a list of that many parameters."""
    return ", ".join("?" * count)
