"""Keeps an index in step with the store. The index is one more queue, so it needs no memory of its own."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sidecue_analysis.search.index import Index
from sidecue_analysis.store import (
    LEASE_SECONDS,
    Lease,
    LeaseLost,
    NoSuchItem,
    Queue,
    Results,
    Store,
    Unavailable,
    worker_name,
)
from sidecue_core.errors import SidecueError, Warn

BATCH = 50
BATCH_CHARACTERS = 2_000_000

_IDLE_SECONDS = 0.2
_OUTAGE_SECONDS = 1.0


class Follower:
    """Feeds `index` from the queue `name`. Any number of followers may share that queue."""

    def __init__(self, store: Store, index: Index, name: str, warn: Warn, lease_seconds: float = LEASE_SECONDS) -> None:
        self._store, self._index, self._name, self._warn = store, index, name, warn
        self._seconds = lease_seconds
        self._trouble = ""
        self._seen: dict[str, str] = {}

    @contextmanager
    def following(self) -> Iterator[None]:
        """Follow the store in a thread of its own, through any outage."""
        over = threading.Event()

        def follow() -> None:
            while not over.is_set():
                if self._try_step() < BATCH:
                    over.wait(_OUTAGE_SECONDS if self._trouble else _IDLE_SECONDS)

        thread = threading.Thread(target=follow, daemon=True)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join(LEASE_SECONDS)

    def drain(self, stop: threading.Event) -> bool:
        """Index all that is due, and what others hold if their leases run out. False if the index is out of reach."""
        while not stop.is_set():
            if self._try_step():
                continue
            if self._trouble or not self._store.queues.busy(self._seen, max(self._seconds, LEASE_SECONDS) + 1):
                break
            stop.wait(_IDLE_SECONDS)
        return not self._trouble

    def try_steps(self, items: int) -> None:
        """Index about this many items if the index can be reached, and leave any backlog to the workers."""
        while items > 0 and (count := self._try_step()):
            items -= count

    def _try_step(self) -> int:
        """As `step`, but trouble is only reported, and only when it starts."""
        try:
            count = self.step()
        except SidecueError as error:
            if self._trouble != str(error):
                self._warn(f"{error}. The index will catch up when this is put right")
            self._trouble = str(error)
            return 0
        self._trouble = ""
        return count

    def _versions(self) -> dict[str, str]:
        """The index's identity is its queue's version, so an index that was emptied is filled again."""
        identity = self._index.identity()
        queue = self._store.queues.declared().get(self._name)
        if queue is None or queue.version != identity:
            self._store.queues.declare([Queue(self._name, identity, follows=True)])
        self._seen = {self._name: identity}
        return self._seen

    def step(self) -> int:
        """Index one batch of changed items, and return how many there were."""
        leases = self._store.queues.claim(self._versions(), worker_name(), count=BATCH, seconds=self._seconds)
        left = {lease.item: lease for lease in leases}
        try:
            self._send(self._gather(left), left)
        finally:
            for lease in left.values():
                with suppress(LeaseLost, Unavailable):
                    self._store.queues.release(lease)
        return len(leases) - len(left)

    def _gather(self, left: dict[str, Lease]) -> dict[str, Results | None]:
        """As many of the items as can be sent together. One that has been removed is None."""
        batch: dict[str, Results | None] = {}
        size = 0
        for item in list(left):
            try:
                batch[item] = results = self._store.results(item)
                size += len(results.text)
            except NoSuchItem:
                batch[item] = None
            except Unavailable:
                raise
            except SidecueError as error:
                self._finish(left.pop(item), str(error))
            if size > BATCH_CHARACTERS:
                break
        return batch

    def _send(self, batch: dict[str, Results | None], left: dict[str, Lease]) -> None:
        if not batch:
            return
        failure = None
        try:
            removed = [item for item, results in batch.items() if results is None]
            self._index.update([results for results in batch.values() if results], removed)
        except Unavailable:
            raise
        except SidecueError as error:
            failure = str(error)
        for item, results in batch.items():
            if failure and len(batch) > 1:  # Find the one that the index refuses.
                self._send({item: results}, left)
            else:
                self._finish(left.pop(item), failure)

    def _finish(self, lease: Lease, failure: str | None) -> None:
        try:
            if failure:
                self._store.queues.fail(lease, failure)
            else:
                self._store.queues.complete(lease, None)
        except LeaseLost:
            # What was just sent may have landed on top of a newer follower's work.
            self._store.queues.again(lease.item, lease.queue)
