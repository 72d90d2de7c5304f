"""Declaring queues, and claiming and finishing their tasks."""

import os
import socket
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from sidecue_analysis.document import Layer
from sidecue_analysis.store.layers import check_layer, check_name, pack
from sidecue_analysis.store.model import STATES, Lease, LeaseLost, Queue, Record, Stored, Task
from sidecue_analysis.store.records import Change, Records
from sidecue_analysis.store.rules import Rules
from sidecue_core.errors import SidecueError
from sidecue_core.leases import State

LEASE_SECONDS = 15.0
MAX_QUEUES = 100
_BATCH = 200


class Failure(Struct, frozen=True):
    item: str
    title: str
    attempts: int
    reason: str


class QueueStatus(Struct, frozen=True):
    name: str
    version: str
    counts: dict[State, int]
    failures: list[Failure]


class Queues:
    """The guarantees, which hold for any number of threads, processes and machines, and after a crash of any of them:

    - A task is claimed only when every layer that it needs is stored and up to date.
    - A task has one lease at most. It passes to another worker only after it has run out.
    - A result is stored only under the task's newest lease, and only if what it was made from has not changed since.
    - The layer, the end of its task and the queueing of its dependants are one atomic step.

    Clocks that disagree can cause work to be done twice, but never a result to be stored twice.
    """

    def __init__(self, records: Records, clock: Callable[[], float]) -> None:
        self._records = records
        self._backend = records.backend
        self._clock = clock

    def declared(self) -> Mapping[str, Queue]:
        return self._records.rules().queues

    def declare(self, queues: Iterable[Queue]) -> None:
        """Add or update queues. Other queues stay, as do the kinds of item that a built-in one does not mention."""
        queues = list(queues)

        def edit(declared: dict[str, Queue]) -> None:
            for queue in queues:
                check_name(queue.name)
                old = declared.get(queue.name, queue)
                if queue.outside and not old.outside:
                    raise SidecueError(f"the queue {queue.name} belongs to Sidecue's own workers: choose another name")
                needs = queue.needs if old.outside else old.needs | queue.needs
                declared[queue.name] = replace(queue, needs=needs, round=old.round)
            if len(declared) > MAX_QUEUES:
                raise SidecueError(f"an archive can have {MAX_QUEUES} queues: remove one with `sidecue queue drop`")
            for kind in {kind for queue in declared.values() for kind in queue.needs}:
                Rules(0, declared).route(kind)

        self._edit(edit)

    def drop(self, name: str) -> None:
        """Forget a queue. The layers that it made stay."""
        self._edit(lambda declared: declared.pop(_named(declared, name).name))

    def redo(self, name: str) -> None:
        """Queue every item again, as a new version would."""

        def edit(declared: dict[str, Queue]) -> None:
            declared[name] = replace(_named(declared, name), round=declared[name].round + 1)

        self._edit(edit)

    def _edit(self, edit: Callable[[dict[str, Queue]], object]) -> None:
        self._records.change_setting("queues", dict[str, Queue], edit)
        self._records.rules()

    def catch_up(self, limit: int = _BATCH) -> bool:
        """Work out the tasks of items that have not yet met the newest queues. Returns whether more are left."""
        behind = self._backend.behind(self._records.rules().generation, limit + 1)
        for item in behind[:limit]:
            self._records.change(item, lambda change: None)
        return len(behind) > limit

    def claim(
        self,
        versions: Mapping[str, str],
        worker: str,
        *,
        count: int = 1,
        seconds: float = LEASE_SECONDS,
        prefer: str | None = None,
    ) -> list[Lease]:
        """Lease up to `count` due tasks, from the queues that are declared in these versions, of `prefer` first."""
        names = self._current(versions)
        leases: list[Lease] = []

        def take(items: Iterable[str]) -> None:
            for item in items:
                if len(leases) < count:
                    edit = partial(self._take, versions, worker, seconds, count - len(leases))
                    leases.extend(self._records.change(item, edit))

        take([prefer] if prefer else [])
        caught_up = False
        while names and len(leases) < count:
            # A few spare candidates, since other workers are after the same first ones.
            if items := self._backend.due(names, self._clock(), count - len(leases) + 4):
                take(items)
                names = self._current(versions) if len(leases) < count else names
            elif caught_up:
                break
            else:
                self.catch_up()
                caught_up = True
        return leases

    def _current(self, versions: Mapping[str, str]) -> list[str]:
        return [name for name, queue in self.declared().items() if versions.get(name) == queue.version]

    def _take(self, versions: Mapping[str, str], worker: str, seconds: float, room: int, change: Change) -> list[Lease]:
        record, now = change.record, self._clock()
        leases: list[Lease] = []
        for task in record.tasks:
            queue = change.rules.queues[task.queue]
            if len(leases) == room or versions.get(queue.name) != queue.version or not task.take(worker, now, seconds):
                continue
            if queue.follows:
                task.finished = ""
            needs = change.rules.route(record.item.kind).get(queue.name, ())
            leases.append(Lease(record.item.id, queue.name, task.token, needs, task.attempts))
        return leases

    def busy(self, versions: Mapping[str, str], within: float) -> bool:
        """Whether any task of these queues is due now or `within` some seconds, when a lease or a backoff ends."""
        names = self._current(versions)
        behind = self._backend.behind(self._records.rules().generation, 1)
        return bool(names and (behind or self._backend.due(names, self._clock() + within, 1)))

    def renew(self, lease: Lease, seconds: float = LEASE_SECONDS, progress: str = "") -> None:
        self._records.change(
            lease.item, lambda change: _held(change.record, lease).renew(self._clock(), seconds, progress)
        )

    def complete(self, lease: Lease, layer: Layer | None) -> None:
        """Store the result, or None for a follower. Repeating a call that succeeded changes nothing."""
        packed = pack(replace(layer, name=lease.queue), "the layer") if layer else None

        def edit(change: Change) -> None:
            record = change.record
            if any(task.state == "done" and task.token == lease.token != "" for task in record.tasks):
                return
            task = _held(record, lease)
            if layer and packed:
                needs = change.rules.route(record.item.kind)[lease.queue]
                check_layer(layer, _views(record, needs), _views(record, record.layers.keys() - {lease.queue}))
                views = {view.name: len(view.text) for view in layer.views}
                inputs = {need: record.layers[need].digest for need in needs}
                record.layers[lease.queue] = Stored(change.keep(packed), packed.digest, views, inputs)
            task.state, task.finished = "done", task.basis
            change.rules.settle(record)

        self._records.change(lease.item, edit)

    def fail(self, lease: Lease, reason: str, *, retry: bool = True) -> None:
        def edit(change: Change) -> None:
            _held(change.record, lease).fail(reason, self._clock(), retry=retry)
            change.rules.settle(change.record)

        self._records.change(lease.item, edit)

    def release(self, lease: Lease) -> None:
        """Hand a task back untried."""

        def edit(change: Change) -> None:
            _held(change.record, lease).release(change.record.rank)
            change.rules.settle(change.record)

        self._records.change(lease.item, edit)

    def again(self, item: str, queue: str) -> None:
        """Queue one task afresh, whatever its state. A follower that holds it keeps its lease, and is asked again."""

        def edit(change: Change) -> None:
            if task := change.record.task(queue):
                task.basis = task.finished = ""
            change.rules.settle(change.record)

        self._records.change(item, edit)

    def retry(self, name: str) -> int:
        """Queue the failed tasks again, and return how many there were."""
        _named(self.declared(), name)
        failed = self._backend.in_state(name, "failed", self._backend.count(name, "failed") + 1)
        for item in failed:
            self.again(item, name)
        return len(failed)

    def status(self, failures: int = 5) -> list[QueueStatus]:
        """Every queue, after those that it needs, with its counts and some of its failures."""
        rules = self._records.rules()
        routes = [rules.route(kind) for kind in {kind for queue in rules.queues.values() for kind in queue.needs}]

        def place(queue: Queue) -> tuple[bool, int, str]:
            return queue.follows, max((len(route.get(queue.name, ())) for route in routes), default=0), queue.name

        return [
            QueueStatus(
                queue.name,
                queue.version,
                {state: self._backend.count(queue.name, state) for state in STATES},
                [
                    Failure(item, record.item.title, task.attempts, task.reason)
                    for item in self._backend.in_state(queue.name, "failed", failures)
                    if (record := self._backend.read(item)) and (task := record.task(queue.name))
                ],
            )
            for queue in sorted(rules.queues.values(), key=place)
        ]


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def _named(declared: Mapping[str, Queue], name: str) -> Queue:
    if name not in declared:
        raise SidecueError(f"there is no queue {name!r}. The archive has: {', '.join(sorted(declared)) or 'none'}")
    return declared[name]


def _held(record: Record, lease: Lease) -> Task:
    task = record.task(lease.queue)
    if task is None or not task.holds(lease.token):
        raise LeaseLost
    return task


def _views(record: Record, layers: Collection[str]) -> dict[str, int]:
    return {view: length for name in layers for view, length in record.layers[name].views.items()}
