"""Keeps what models have computed, so that generating again costs nothing."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

MAX_RESULTS = 200_000
"""About 200 MB, or 200 hours of programmes. The oldest results make way."""
FILE = "results-v1.sqlite"

_Item = TypeVar("_Item")


class Results:
    """Keys are digests, so the file holds no input. If it is damaged or cannot be written, that costs only time."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def get(self, key: object) -> bytes | None:
        """The value that was put under this key, which is known by its `repr`."""
        return self._find([_digest(key)]).get(_digest(key))

    def put(self, key: object, value: bytes) -> None:
        self._keep({_digest(key): value})

    def of(
        self, model: str, items: Sequence[_Item], compute: Callable[[list[_Item]], list[bytes]], batch: int
    ) -> list[bytes]:
        """The result for each item. Missing ones are computed and kept a batch at a time, so a stopped run resumes."""
        keys = [_digest((model, item)) for item in items]
        found = self._find(keys)
        missing = list({key: item for key, item in zip(keys, items, strict=True) if key not in found}.items())
        for first in range(0, len(missing), batch):
            part = dict(missing[first : first + batch])
            made = dict(zip(part, compute(list(part.values())), strict=True))
            self._keep(made)
            found |= made
        return [found[key] for key in keys]

    def _find(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with suppress(OSError, sqlite3.Error), self._opened() as database:
            for key in keys:
                found.update(database.execute("SELECT key, value FROM results WHERE key = ?", [key]))
        return found

    def _keep(self, made: dict[bytes, bytes]) -> None:
        with suppress(OSError, sqlite3.Error), self._opened() as database, database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", made.items())
            database.execute("DELETE FROM results WHERE rowid <= (SELECT max(rowid) FROM results) - ?", [MAX_RESULTS])

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._folder / FILE if self._folder else ":memory:")) as database:
            database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB)")
            yield database


def _digest(key: object) -> bytes:
    return hashlib.sha256(ascii(key).encode()).digest()[:16]
