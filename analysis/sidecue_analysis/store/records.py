"""Changes to records and settings. Each is read, changed and swapped back, again if someone else came first."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from sidecue_analysis.store.backend import Backend, blob_prefix
from sidecue_analysis.store.layers import Packed
from sidecue_analysis.store.model import ITEM_ID, NoSuchItem, Queue, Record
from sidecue_analysis.store.rules import Rules

T = TypeVar("T")


class Change:
    """One try at changing a record, with the blobs that it adds."""

    def __init__(self, record: Record, rules: Rules) -> None:
        self.record = record
        self.rules = rules
        self.blobs: dict[str, bytes] = {}

    def keep(self, packed: Packed) -> str:
        key = blob_prefix(self.record.revision + 1) + packed.digest
        self.blobs[key] = packed.data
        return key


class Records:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self._rules = Rules(0, {})
        self.rules()

    def rules(self) -> Rules:
        """The queues as they are now."""
        generation, value = self.backend.setting("queues")
        if generation != self._rules.generation:
            self._rules = Rules(generation, msgspec.json.decode(value, type=dict[str, Queue]))
        return self._rules

    def find(self, item: str) -> Record | None:
        return self.backend.read(item) if ITEM_ID.fullmatch(item) else None

    def read(self, item: str) -> Record:
        record = self.find(item)
        if record is None or record.removed:
            raise NoSuchItem(item)
        return record

    def change(self, item: str, edit: Callable[[Change], T], new: Callable[[], Record] | None = None) -> T:
        """Apply `edit` to the item's settled record, as one atomic step. It may be called more than once."""
        while True:
            record = self.find(item) or (new() if new else None)
            if record is None:
                raise NoSuchItem(item)
            before, keys = msgspec.json.encode(record), record.blob_keys()
            # Queues that are older than the newest do no harm: the record stays behind, and is settled again.
            change = Change(record, self.rules() if record.generation > self._rules.generation else self._rules)
            if record.generation != change.rules.generation:
                change.rules.settle(record)
            outcome = edit(change)
            if record.revision and msgspec.json.encode(record) == before:
                return outcome
            record.revision += 1
            if self.backend.swap(record, change.blobs if record.blob_keys() != keys else None):
                return outcome

    def change_setting(self, name: str, shape: type[T], edit: Callable[[T], object]) -> None:
        while True:
            revision, stored = self.backend.setting(name)
            value = msgspec.json.decode(stored, type=shape)
            edit(value)
            edited = msgspec.json.encode(value, order="deterministic").decode()
            if edited == stored or self.backend.swap_setting(name, revision + 1, edited):
                return
