"""The little that a database must do to hold an archive. The rules of the queues are in `Store`, once for all."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from sidecue_analysis.store.model import Record
from sidecue_core.leases import State


class Backend(Protocol):
    """Every method may be called from any thread, and raises `Unavailable` when the database cannot be reached."""

    def read(self, item: str) -> Record | None:
        """The record, as the last successful `swap` of any process left it."""

    def swap(self, record: Record, blobs: Mapping[str, bytes] | None) -> bool:
        """Store `record` if and only if the stored one is the revision before it, or there is none and it is the first.

        The `blobs` are stored no later than the record. Each key starts with `blob_prefix` of this revision. Unless
        `blobs` is None, the item's blobs up to this revision that the record does not name are then deleted.
        """

    def blobs(self, item: str, keys: Collection[str]) -> dict[str, bytes]:
        """Those of the blobs that still exist."""

    def due(self, queues: Collection[str], time: float, limit: int) -> list[str]:
        """Items with a task due by `time`, earliest first within a queue. The cost does not grow with the archive."""

    def behind(self, generation: int, limit: int) -> list[str]:
        """Items whose tasks were worked out before `generation`. The cost does not grow with the archive."""

    def ids(self, after: str, limit: int) -> list[str]:
        """Items that are not removed, in the order of their ids."""

    def size(self) -> int:
        """How many items are not removed."""

    def count(self, queue: str, state: State) -> int: ...

    def in_state(self, queue: str, state: State, limit: int) -> Sequence[str]: ...

    def setting(self, name: str) -> tuple[int, str]:
        """The revision and the JSON of a setting of the whole archive. One that was never set is `(0, "{}")`."""

    def swap_setting(self, name: str, revision: int, value: str) -> bool:
        """Store a setting if and only if the stored one is the revision before it."""

    def close(self) -> None: ...


def blob_prefix(revision: int) -> str:
    """Keys sort by the revision that wrote them."""
    return f"{revision:012d}-"
