"""The archive in one SQLite file."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import msgspec

from sidecue_analysis.store.backend import blob_prefix
from sidecue_analysis.store.model import Record
from sidecue_core.database import Database, Schema, marks
from sidecue_core.leases import State

# `tasks` only indexes what each record says, and is written in the same transaction.
_SCHEMA = """
CREATE TABLE items (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, generation INTEGER NOT NULL, removed INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX items_by_generation ON items (generation);
CREATE INDEX items_present ON items (id) WHERE NOT removed;
CREATE TABLE tasks (
    item TEXT, queue TEXT, state TEXT NOT NULL, due REAL, PRIMARY KEY (item, queue)
) WITHOUT ROWID;
CREATE INDEX tasks_due ON tasks (queue, due) WHERE due IS NOT NULL;
CREATE INDEX tasks_by_state ON tasks (queue, state);
CREATE TABLE layers (item TEXT, key TEXT, data BLOB NOT NULL, PRIMARY KEY (item, key));
CREATE TABLE settings (name TEXT PRIMARY KEY, revision INTEGER NOT NULL, value TEXT NOT NULL)
"""


class SqliteBackend:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, Schema([_SCHEMA], durable=False))

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self._database.rows(query, *values)]

    def read(self, item: str) -> Record | None:
        found = self._column("SELECT record FROM items WHERE id = ?", item)
        return msgspec.json.decode(found[0], type=Record) if found else None

    def swap(self, record: Record, blobs: Mapping[str, bytes] | None) -> bool:
        item = record.item.id
        row = (item, record.revision, record.generation, record.removed, msgspec.json.encode(record).decode())
        tasks = {(task.queue, task.state, task.due) for task in record.tasks}
        with self._database.transaction(write=True) as connection:
            swapped = connection.execute(
                "INSERT INTO items VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (id) DO UPDATE"
                " SET revision = ?2, generation = ?3, removed = ?4, record = ?5 WHERE revision = ?2 - 1",
                row,
            )
            if not swapped.rowcount:
                return False
            old = set(connection.execute("SELECT queue, state, due FROM tasks WHERE item = ?", (item,)))
            gone = [(item, queue) for queue, _, _ in old - tasks]
            connection.executemany("DELETE FROM tasks WHERE item = ? AND queue = ?", gone)
            connection.executemany("INSERT INTO tasks VALUES (?, ?, ?, ?)", [(item, *task) for task in tasks - old])
            if blobs is not None:
                keys = record.blob_keys()
                connection.executemany("INSERT INTO layers VALUES (?, ?, ?)", [(item, *each) for each in blobs.items()])
                connection.execute(
                    f"DELETE FROM layers WHERE item = ? AND key < ? AND key NOT IN ({marks(len(keys))})",
                    (item, blob_prefix(record.revision + 1), *keys),
                )
        return True

    def blobs(self, item: str, keys: Collection[str]) -> dict[str, bytes]:
        return dict(
            self._database.rows(
                f"SELECT key, data FROM layers WHERE item = ? AND key IN ({marks(len(keys))})", item, *keys
            )
        )

    def due(self, queues: Collection[str], time: float, limit: int) -> list[str]:
        query = (
            f"SELECT item FROM tasks INDEXED BY tasks_due WHERE queue IN ({marks(len(queues))}) AND due <= ? LIMIT ?"
        )
        return list(dict.fromkeys(self._column(query, *queues, time, limit)))

    def behind(self, generation: int, limit: int) -> list[str]:
        return self._column("SELECT id FROM items WHERE generation < ? LIMIT ?", generation, limit)

    def ids(self, after: str, limit: int) -> list[str]:
        return self._column("SELECT id FROM items WHERE NOT removed AND id > ? ORDER BY id LIMIT ?", after, limit)

    def size(self) -> int:
        return int(self._column("SELECT count(*) FROM items WHERE NOT removed")[0])

    def count(self, queue: str, state: State) -> int:
        return int(self._column("SELECT count(*) FROM tasks WHERE queue = ? AND state = ?", queue, state)[0])

    def in_state(self, queue: str, state: State, limit: int) -> list[str]:
        return self._column("SELECT item FROM tasks WHERE queue = ? AND state = ? LIMIT ?", queue, state, limit)

    def setting(self, name: str) -> tuple[int, str]:
        found = self._database.rows("SELECT revision, value FROM settings WHERE name = ?", name)
        return (found[0][0], found[0][1]) if found else (0, "{}")

    def swap_setting(self, name: str, revision: int, value: str) -> bool:
        with self._database.transaction(write=True) as connection:
            swapped = connection.execute(
                "INSERT INTO settings VALUES (?1, ?2, ?3)"
                " ON CONFLICT (name) DO UPDATE SET revision = ?2, value = ?3 WHERE revision = ?2 - 1",
                (name, revision, value),
            )
            return swapped.rowcount == 1

    def close(self) -> None:
        self._database.close()
