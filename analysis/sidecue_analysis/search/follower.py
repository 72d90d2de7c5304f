"""Keeps an index in step with the store. The index is one more queue, so it needs no memory of its own."""

from contextlib import suppress

from sidecue_analysis.search.index import Index
from sidecue_analysis.store import Lease, LeaseLost, NoSuchItem, Queue, Store, Unavailable
from sidecue_analysis.store.results import Results
from sidecue_core.errors import SidecueError

BATCH = 50
BATCH_CHARACTERS = 2_000_000


class Follower:
    """Feeds `index` from the queue `name`. Any number of followers may share that queue."""

    def __init__(self, store: Store, index: Index, name: str, worker: str, lease_seconds: float) -> None:
        self._store, self._index = store, index
        self._name, self._worker, self._seconds = name, worker, lease_seconds

    def _versions(self) -> dict[str, str]:
        """The index's identity is its queue's version, so an index that was emptied is filled again."""
        identity = self._index.identity()
        queue = self._store.queues.declared().get(self._name)
        if queue is None or queue.version != identity:
            self._store.queues.declare([Queue(self._name, identity, follows=True)])
        return {self._name: identity}

    def busy(self, within: float) -> bool:
        return self._store.queues.busy(self._versions(), within)

    def step(self) -> int:
        """Index one batch of changed items, and return how many there were."""
        leases = self._store.queues.claim(self._versions(), self._worker, count=BATCH, seconds=self._seconds)
        left = {lease.item: lease for lease in leases}
        try:
            while left:
                self._send(self._gather(left), left)
        except Unavailable:
            for lease in left.values():
                with suppress(LeaseLost, Unavailable):
                    self._store.queues.release(lease)
            raise
        return len(leases)

    def _gather(self, left: dict[str, Lease]) -> dict[str, Results | None]:
        """The next items to send together. One that has been removed is None."""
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
