"""Keeps what models have computed, so that generating again costs nothing."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from sidecue_core.database import Database, Schema
from sidecue_core.errors import SidecueError

MAX_RESULTS = 200_000
"""About 200 MB, or 200 hours of programmes. The oldest results make way."""
FILE = "results.sqlite"

_SCHEMA = Schema(["CREATE TABLE results (key BLOB UNIQUE, value BLOB)"], durable=False)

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
        with suppress(OSError, SidecueError), self._opened() as database:
            for key in keys:
                found.update(database.rows("SELECT key, value FROM results WHERE key = ?", key))
        return found

    def _keep(self, made: dict[bytes, bytes]) -> None:
        with suppress(OSError, SidecueError), self._opened() as opened, opened.transaction(write=True) as database:
            database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", made.items())
            database.execute("DELETE FROM results WHERE rowid <= (SELECT max(rowid) FROM results) - ?", [MAX_RESULTS])

    def _opened(self) -> closing[Database]:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
        return closing(Database(self._folder / FILE if self._folder else None, _SCHEMA))


def _digest(key: object) -> bytes:
    return hashlib.sha256(ascii(key).encode()).digest()[:16]
