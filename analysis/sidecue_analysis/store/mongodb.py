"""The archive in MongoDB. Every step is atomic on one document, so it needs no transactions and no replica set."""

import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec

from sidecue_analysis.store.backend import blob_prefix
from sidecue_analysis.store.model import FORMAT, Record
from sidecue_core.errors import SidecueError, Unavailable, check_format
from sidecue_core.leases import State

# Beside the crawl extra's newer cryptography, importing pymongo prints a deprecation that no operator can act on.
with warnings.catch_warnings(action="ignore"):
    import pymongo
    from pymongo import errors

_DEFAULTS = {"serverSelectionTimeoutMS": 10_000, "socketTimeoutMS": 60_000, "w": "majority"}
_INDEXES = {
    "due": [("tasks.queue", 1), ("tasks.due", 1)],
    "states": [("states", 1)],
    "generation": [("generation", 1)],
    "present": [("removed", 1), ("_id", 1)],
}


class MongoBackend:
    def __init__(self, url: str) -> None:
        self._name = re.sub(r"//.*@", "//", url).partition("?")[0]
        options: dict[str, Any] = {
            name: value for name, value in _DEFAULTS.items() if not re.search(f"(?i)[?&]{name}=", url)
        }
        try:
            # Reads go to the primary whatever the URL says: a claim must see the newest record.
            self._client = pymongo.MongoClient[dict[str, Any]](url, readPreference="primary", **options)
            database = self._client.get_default_database("sidecue")
        except (errors.PyMongoError, ValueError) as error:
            raise SidecueError(f"not a usable MongoDB URL: {error}", file=self._name) from error
        self._items, self._layers, self._settings = database["items"], database["layers"], database["settings"]
        try:
            self._prepare()
        except BaseException:
            self._client.close()
            raise

    def _prepare(self) -> None:
        revision, value = self.setting("format")
        if revision:
            check_format(int(value), FORMAT, self._name)
            return
        with self._errors():
            self._items.create_indexes([pymongo.IndexModel(keys, name=name) for name, keys in _INDEXES.items()])
        self.swap_setting("format", 1, str(FORMAT))

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except errors.ConnectionFailure as error:
            cause = re.split(r" \(configured timeouts|, Timeout:", str(error))[0]
            raise Unavailable(f"MongoDB cannot be reached: {cause}", file=self._name) from error
        except errors.PyMongoError as error:
            raise Unavailable(f"MongoDB refused: {str(error).partition(', full error')[0]}", file=self._name) from error

    def read(self, item: str) -> Record | None:
        with self._errors():
            found = self._items.find_one({"_id": item})
        if found is None:
            return None
        check_format(found["v"], FORMAT, self._name)
        return msgspec.convert(found | msgspec.json.decode(found["content"]), Record)

    def swap(self, record: Record, blobs: Mapping[str, bytes] | None) -> bool:
        item = record.item.id
        fields = msgspec.to_builtins(record)
        # Users' metadata is kept as JSON text, since BSON has rules of its own for names and numbers.
        fields["content"] = msgspec.json.encode({name: fields.pop(name) for name in ("item", "layers")}).decode()
        fields["states"] = [f"{task.queue} {task.state}" for task in record.tasks]
        with self._errors():
            for key, data in (blobs or {}).items():
                self._layers.replace_one({"_id": f"{item}/{key}"}, {"data": data}, upsert=True)
            if not _swap(self._items, item, record.revision, fields):
                return False
            if blobs is not None and record.revision > 1:
                older = {"$gt": f"{item}/", "$lt": f"{item}/{blob_prefix(record.revision + 1)}"}
                self._layers.delete_many({"_id": older | {"$nin": [f"{item}/{key}" for key in record.blob_keys()]}})
        return True

    def blobs(self, item: str, keys: Collection[str]) -> dict[str, bytes]:
        with self._errors():
            found = self._layers.find({"_id": {"$in": [f"{item}/{key}" for key in keys]}})
            return {blob["_id"].partition("/")[2]: blob["data"] for blob in found}

    def _find(self, query: dict[str, Any], index: str, limit: int) -> list[str]:
        """Ids in the order of an index. To MongoDB, a limit of 0 is no limit."""
        with self._errors():
            return (
                [found["_id"] for found in self._items.find(query, ["_id"], hint=index, limit=limit)] if limit else []
            )

    def due(self, queues: Collection[str], time: float, limit: int) -> list[str]:
        task = {"queue": {"$in": list(queues)}, "due": {"$lte": time}}
        return self._find({"tasks": {"$elemMatch": task}}, "due", limit)

    def behind(self, generation: int, limit: int) -> list[str]:
        return self._find({"generation": {"$lt": generation}}, "generation", limit)

    def ids(self, after: str, limit: int) -> list[str]:
        return self._find({"removed": False, "_id": {"$gt": after}}, "present", limit)

    def size(self) -> int:
        with self._errors():
            return self._items.count_documents({"removed": False})

    def count(self, queue: str, state: State) -> int:
        with self._errors():
            return self._items.count_documents({"states": f"{queue} {state}"})

    def in_state(self, queue: str, state: State, limit: int) -> list[str]:
        return self._find({"states": f"{queue} {state}"}, "states", limit)

    def setting(self, name: str) -> tuple[int, str]:
        with self._errors():
            found = self._settings.find_one({"_id": name})
        return (found["revision"], found["value"]) if found else (0, "{}")

    def swap_setting(self, name: str, revision: int, value: str) -> bool:
        with self._errors():
            return _swap(self._settings, name, revision, {"revision": revision, "value": value})

    def close(self) -> None:
        self._client.close()


def _swap(collection: "pymongo.collection.Collection[Any]", key: str, revision: int, fields: dict[str, Any]) -> bool:
    if revision > 1:
        return collection.replace_one({"_id": key, "revision": revision - 1}, fields).matched_count == 1
    try:
        collection.insert_one({"_id": key, **fields})
    except errors.DuplicateKeyError:
        return False
    return True
