"""What is due for an item, worked out from its layers and the queues alone. There is no I/O here."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from sidecue_analysis.store.model import ANY_KIND, Queue, Record, Task, digest
from sidecue_core.errors import SidecueError


class Rules:
    """One generation of the archive's queues."""

    def __init__(self, generation: int, queues: Mapping[str, Queue]) -> None:
        self.generation = generation
        self.queues = queues
        self._routes: dict[str, dict[str, tuple[str, ...]]] = {}

    def route(self, kind: str) -> dict[str, tuple[str, ...]]:
        """The analysis queues for a kind of item, in running order, each with all the layers before it."""
        if kind not in self._routes:
            direct = {
                name: needs
                for name, queue in self.queues.items()
                if (needs := queue.needs.get(kind, queue.needs.get(ANY_KIND))) is not None
            }
            before: dict[str, set[str]] = {}
            try:
                for name in TopologicalSorter(direct).static_order():
                    before[name] = {each for need in direct.get(name, ()) for each in (need, *before[need])}
            except CycleError as error:
                raise SidecueError(f"these layers would need each other: {', '.join(error.args[1])}") from error
            self._routes[kind] = {name: tuple(sorted(needs)) for name, needs in before.items() if name in direct}
        return self._routes[kind]

    def settle(self, record: Record) -> None:
        """Bring a record's tasks into line with its layers. Settling twice changes nothing."""
        old = {task.queue: task for task in record.tasks}
        for name in _drop_outdated_layers(record):
            old.pop(name, None)
        tasks: dict[str, Task] = {}
        about = digest([record.item.metadata, record.item.files])
        for name, needs in {} if record.removed else self.route(record.item.kind).items():
            task = old.get(name) or Task("waiting", queue=name)
            present = all(need in record.layers for need in needs)
            inputs = [record.layers[need].digest for need in needs] if present else None
            basis = digest([self.queues[name].version, self.queues[name].round, about, inputs])
            ready = present and all(tasks[need].state == "done" for need in needs if need in tasks)
            tasks[name] = _advance(task, basis, ready, record.rank)
        for name, queue in self.queues.items():
            if queue.follows:
                task = old.get(name) or Task("waiting", queue=name)
                # A follower keeps its lease through changes, so that two never write one item to an index at once.
                basis = digest([queue.version, queue.round, record.content()])
                tasks[name] = task if task.state == "running" else _advance(task, basis, True, record.rank)
        record.tasks = list(tasks.values())
        record.generation = self.generation


def _drop_outdated_layers(record: Record) -> list[str]:
    """A layer's offsets mean nothing once a layer that it read has changed."""
    dropped: list[str] = []
    while outdated := [
        name
        for name, stored in record.layers.items()
        if any(need not in record.layers or record.layers[need].digest != seen for need, seen in stored.inputs.items())
    ]:
        dropped += outdated
        for name in outdated:
            del record.layers[name]
    return dropped


def _advance(task: Task, basis: str, ready: bool, rank: float) -> Task:
    if task.finished == basis:
        return Task(
            "done", queue=task.queue, basis=basis, finished=basis, token=task.token if task.state == "done" else ""
        )
    if not ready:
        return Task("waiting", queue=task.queue, finished=task.finished)
    if task.basis != basis or task.state == "waiting":
        return Task("pending", queue=task.queue, due=rank, basis=basis, finished=task.finished)
    return task
