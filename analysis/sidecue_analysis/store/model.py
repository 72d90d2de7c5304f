"""What the archive keeps about an item, its layers and its place in each queue."""

import hashlib
import re
from typing import Any

import msgspec
from msgspec import Struct

from sidecue_core.errors import SidecueError
from sidecue_core.leases import Job, State

FORMAT = 1

TEXT, CAPTIONS, BARE_MEDIA, CAPTIONED_MEDIA = "text", "captions", "media", "captioned-media"
ANY_KIND = "*"

ITEM_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
LAYER_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}")

STATES: tuple[State, ...] = ("waiting", "pending", "running", "done", "failed")


class NoSuchItem(SidecueError):
    def __init__(self, item: str) -> None:
        super().__init__(f"the archive has no item {item[:80]!r}")


class LeaseLost(SidecueError):
    def __init__(self) -> None:
        super().__init__("this lease has ended: another worker has the task, or the item has changed")


class BadLayer(SidecueError):
    """A result that cannot be stored, and why."""


class Item(Struct, frozen=True):
    """A show or an article. `metadata` has schema.org's names, and `original` is what its source said.

    `kind` says what came with it, which decides its queues. `files` has absolute paths by role: `media`, `glossary`.
    """

    id: str
    kind: str
    metadata: dict[str, Any] = {}
    original: dict[str, Any] = {}
    files: dict[str, str] = {}

    @property
    def title(self) -> str:
        return str(self.metadata.get("name") or self.id)


class Queue(Struct, frozen=True, omit_defaults=True):
    """The work of making the layer `name`. `needs` has the layers that it reads, for each kind of item that it takes.

    A queue that `follows` makes no layer, and is due after every change to an item: a search index is one.
    """

    name: str
    version: str
    needs: dict[str, list[str]] = {}
    outside: bool = False
    follows: bool = False
    round: int = 0


class Task(Job, kw_only=True):
    """One item's place in one queue.

    `basis` is a digest of all that the result depends on, and `finished` is the basis of the stored result.
    """

    queue: str
    basis: str = ""
    finished: str = ""

    def summary(self) -> dict[str, Any]:
        """What others may see of it. The token is the lease holder's secret."""
        return {name: getattr(self, name) for name in ("queue", "state", "attempts", "worker", "reason", "progress")}


class Stored(Struct, frozen=True, omit_defaults=True):
    """Where a layer is kept, the lengths of the views that it makes, and the digests of the layers that it read."""

    key: str
    digest: str
    views: dict[str, int] = {}
    inputs: dict[str, str] = {}


class Record(Struct):
    """All the state of one item. It is only ever replaced whole, by the next `revision`.

    `generation` is the revision of the queues that `tasks` was worked out from. `rank` is its place among fresh tasks.
    """

    item: Item
    rank: float
    v: int = FORMAT
    revision: int = 0
    generation: int = 0
    removed: bool = False
    layers: dict[str, Stored] = {}
    results: Stored | None = None
    tasks: list[Task] = []

    def task(self, queue: str) -> Task | None:
        return next((task for task in self.tasks if task.queue == queue), None)

    def blob_keys(self) -> set[str]:
        return {stored.key for stored in [*self.layers.values(), self.results] if stored}

    def content(self) -> str:
        """A digest that changes when the item or any layer does."""
        return digest([self.item, self.removed, {name: stored.digest for name, stored in self.layers.items()}])


class Lease(Struct, frozen=True):
    """The right to finish one task. `needs` has every layer that it may read, direct or not."""

    item: str
    queue: str
    token: str
    needs: tuple[str, ...] = ()
    attempt: int = 1


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:20]
