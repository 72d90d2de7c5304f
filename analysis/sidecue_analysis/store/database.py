"""A SQLite file that many threads and processes share."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sidecue_analysis.store.model import FORMAT, Unavailable, check_format
from sidecue_core.errors import SidecueError

BUSY_SECONDS = 30


class Database:
    def __init__(self, path: Path, schema: str) -> None:
        self._path = path
        self._lock = threading.Lock()
        with self._errors():
            self._connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._prepare(schema)
        except BaseException:
            self._connection.close()
            raise

    def _prepare(self, schema: str) -> None:
        with self._errors():
            version = self._connection.execute("PRAGMA user_version").fetchone()[0]
            check_format(version, str(self._path))
            self._connection.execute("PRAGMA synchronous = NORMAL")
            if version == 0:
                self._use_log()
                self._connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {FORMAT}; COMMIT")

    def _use_log(self) -> None:
        # SQLite does not wait for this lock, and another process may be making the same file.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, self._errors():
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield self._connection

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise Unavailable(str(error), file=self._path) from error
        except sqlite3.DatabaseError as error:
            raise SidecueError(f"damaged, or not Sidecue's: {error}", file=self._path) from error

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def marks(count: int) -> str:
    return ", ".join("?" * count)
