"""Items and their layers."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import Self

import msgspec

from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.document import TRANSCRIPT, Document, Layer
from sidecue_analysis.store.backend import Backend
from sidecue_analysis.store.keys import Keys
from sidecue_analysis.store.layers import MAX_NESTING, check_layer, check_name, pack, too_deep, unpack
from sidecue_analysis.store.model import ITEM_ID, Item, NoSuchItem, Record, Stored, Task
from sidecue_analysis.store.queues import Queues
from sidecue_analysis.store.records import Change, Records
from sidecue_analysis.store.results import Results, flatten
from sidecue_core.errors import SidecueError

MAX_METADATA = 256 << 10
MAX_GIVEN_LAYERS = 200


class Store:
    """An archive. It may be shared among threads, and opened by many processes at once.

    - Every change to an item is atomic, and a reader sees it whole or not at all.
    - Each layer is stored on its own, so analysers that finish together never overwrite each other.
    - A document never holds a layer together with a newer form of a layer that it was made from.
    - Any method raises `Unavailable` when the database cannot be reached. Each is safe to call again.
    """

    def __init__(self, backend: Backend, clock: Callable[[], float] = time.time) -> None:
        self._backend = backend
        self._clock = clock
        self._records = Records(backend)
        self.queues = Queues(self._records, clock)
        self.keys = Keys(self._records)

    def add(self, item: Item, layers: Sequence[Layer] = (), *, urgent: bool = False) -> bool:
        """Store an item with the layers that came with it, and return whether it is new.

        Adding it again replaces its metadata, its files and those layers, and queues only what that changes.
        The first of the layers is the source of the others. An `urgent` item goes to the front of each queue.
        """
        _check_item(item, layers)
        packed = [pack(layer, f"the layer {layer.name}") for layer in layers]

        def edit(change: Change) -> bool:
            record = change.record
            new = record.removed or record.revision == 0
            record.item, record.removed = item, False
            record.rank = 0.0 if urgent else record.rank
            for layer, each in zip(layers, packed, strict=True):
                if layer.name not in record.layers or record.layers[layer.name].digest != each.digest:
                    views = {view.name: len(view.text) for view in layer.views}
                    inputs = {} if layer is layers[0] else {layers[0].name: packed[0].digest}
                    record.layers[layer.name] = Stored(change.keep(each), each.digest, views, inputs)
                    record.tasks = [task for task in record.tasks if task.queue != layer.name]
            change.rules.settle(record)
            return new

        # A rank is a due time. It lies a day back, so that a worker whose clock is slow still finds it due.
        return self._records.change(item.id, edit, lambda: Record(item, rank=self._clock() - 86400))

    def remove(self, item: str) -> None:
        """Delete an item's metadata and layers. Its id stays, which is how the indexes learn of it."""

        def edit(change: Change) -> None:
            record = change.record
            if record.removed:
                raise NoSuchItem(item)
            record.item, record.layers, record.results, record.removed = Item(item, record.item.kind), {}, None, True
            change.rules.settle(record)

        self._records.change(item, edit)

    def __contains__(self, item: str) -> bool:
        record = self._records.find(item)
        return record is not None and not record.removed

    def size(self) -> int:
        return self._backend.size()

    def ids(self) -> Iterator[str]:
        after = ""
        while page := self._backend.ids(after, 1000):
            yield from page
            after = page[-1]

    def item(self, item: str) -> Item:
        return self._records.read(item).item

    def layer_names(self, item: str) -> list[str]:
        return list(self._records.read(item).layers)

    def tasks(self, item: str) -> list[Task]:
        """The item's place in each queue, in running order, with the progress or the failure of each."""
        record = self._records.read(item)
        self._records.rules().settle(record)
        return record.tasks

    def document(self, item: str, layers: Collection[str] | None = None) -> Document:
        """The item's layers merged into one document: all that are stored so far, or those of `layers` that are."""
        return self._load(item, layers)[1]

    def _load(self, item: str, names: Collection[str] | None) -> tuple[Record, Document]:
        record = self._records.read(item)
        while True:
            keys = [stored.key for name, stored in record.layers.items() if names is None or name in names]
            blobs = self._backend.blobs(item, keys)
            if len(blobs) == len(set(keys)):
                break
            # A layer was replaced between the two reads.
            revision, record = record.revision, self._records.read(item)
            if record.revision == revision:
                raise SidecueError(f"the archive is damaged: a layer of the item {item} is missing")
        document = Document(item)
        for key in keys:
            document.add(unpack(blobs[key], Layer))
        # A parser that makes the transcript also finds metadata. What came with the item comes first.
        parsed = document.layers[TRANSCRIPT].data.get("metadata") if TRANSCRIPT in document.layers else None
        document.metadata = (parsed if isinstance(parsed, dict) else {}) | record.item.metadata
        document.metadata.pop(MEDIA, None)
        if "media" in record.item.files:
            document.metadata[MEDIA] = record.item.files["media"]
        return record, document

    def results(self, item: str) -> Results:
        """The flattened results, as of the newest layers. They are kept beside them until one changes."""
        record = self._records.read(item)
        if record.results and record.results.digest == record.content():
            for blob in self._backend.blobs(item, [record.results.key]).values():
                return unpack(blob, Results)
        record, document = self._load(item, None)
        results = flatten(record.item, document)
        content, packed = record.content(), pack(results, "the flattened results")

        def edit(change: Change) -> None:
            if change.record.content() == content:
                change.record.results = Stored(change.keep(packed), content)

        self._records.change(item, edit)
        return results

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _check_item(item: Item, layers: Sequence[Layer]) -> None:
    if not ITEM_ID.fullmatch(item.id):
        raise SidecueError(f"expected an item id of up to 64 letters, digits, _ and -, not {item.id[:80]!r}")
    if too_deep(item.metadata) or too_deep(item.original):
        raise SidecueError(f"the metadata is nested more than {MAX_NESTING} deep")
    try:
        size = len(msgspec.json.encode(item))
    except UnicodeError as error:
        raise SidecueError("a file's name or its metadata is not valid Unicode") from error
    if size > MAX_METADATA:
        raise SidecueError(f"the metadata takes {size >> 10} KiB, and the limit is {MAX_METADATA >> 10} KiB")
    if len(layers) > MAX_GIVEN_LAYERS:
        raise SidecueError(f"it has {len(layers)} layers, and the limit is {MAX_GIVEN_LAYERS}")
    views: dict[str, int] = {}
    for layer in layers:
        check_name(layer.name)
        check_layer(layer, views, views)
        views |= {view.name: len(view.text) for view in layer.views}


def open_store(where: str | Path, clock: Callable[[], float] = time.time) -> Store:
    """The archive in a SQLite file, or at a MongoDB URL."""
    if isinstance(where, Path):
        from sidecue_analysis.store.sqlite import SqliteBackend

        return Store(SqliteBackend(where), clock)
    from sidecue_analysis.store.mongodb import MongoBackend

    return Store(MongoBackend(where), clock)
