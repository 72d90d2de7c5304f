"""Has the archive analysed while the server runs, by a process that lives only while there is work."""

from __future__ import annotations

import logging
import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sidecue_core.errors import SidecueError, Warn
from sidecue_core.processes import lower_priority, when_parent_ends
from sidecue_server.monitoring import log_as_json

if TYPE_CHECKING:
    from sidecue_analysis.store import Store
    from sidecue_analysis.workers import Runner

POLL_SECONDS = 1
RETRY_SECONDS = 60
STOP_SECONDS = 5

_log = logging.getLogger("sidecue")


@dataclass(frozen=True)
class Work:
    """An archive in SQLite, and what makes its analysers. It must pickle."""

    store: Path
    index: str | Path
    index_queue: str
    make_runner: Callable[[Warn], Runner]


class Backlog(NamedTuple):
    """`items` is the longest queue. `tasks` has what is due in each, which changes as long as any worker gets on."""

    items: int
    is_due: bool
    tasks: tuple[int, ...] = ()


def backlog(store: Store, index_queue: str) -> Backlog:
    """The work for Sidecue's own analysers and for this index."""
    declared = store.queues.declared()
    own = {
        name: one.version for name, one in declared.items() if name == index_queue or not (one.outside or one.follows)
    }
    if index_queue not in own or len(own) == 1:  # No worker has seen the archive.
        return Backlog(size := store.size(), size > 0)
    counts = [queue.counts for queue in store.queues.status(0) if queue.name in own]
    tasks = tuple(count[state] for count in counts for state in ("pending", "running", "done"))
    return Backlog(max(count["pending"] + count["running"] for count in counts), store.queues.busy(own, 0), tasks)


def keep_analysed(work: Work, stop: threading.Event) -> None:
    """Blocks until `stop` is set. Work that another worker is getting on with is left to it."""
    from_last_poll = None
    with ExitStack() as stack:
        store = None
        while not stop.wait(POLL_SECONDS):
            try:
                if store is None and work.store.exists():
                    from sidecue_analysis.store import open_store

                    store = stack.enter_context(open_store(work.store))
                now = store and backlog(store, work.index_queue)
            except SidecueError as error:
                _log.warning("the archive cannot be read: %s", error)
                stop.wait(RETRY_SECONDS)
                continue
            if now and now.is_due and now == from_last_poll and not _run(work, stop):
                stop.wait(RETRY_SECONDS)
            from_last_poll = now


def _run(work: Work, stop: threading.Event) -> bool:
    process = multiprocessing.get_context("spawn").Process(target=_work, args=(work,))
    process.start()
    while process.is_alive() and not stop.is_set():
        process.join(0.1)
    process.terminate()
    process.join(STOP_SECONDS)
    process.kill()
    process.join()
    return process.exitcode == 0


def _work(work: Work) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lower_priority(10)  # Below journalists' requests too.
    log_as_json("warning")
    from sidecue_analysis.search import Follower, open_index
    from sidecue_analysis.store import open_store
    from sidecue_analysis.workers import Worker, WorkerOptions

    try:
        with open_store(work.store) as store, closing(open_index(work.index)) as index:
            follower = Follower(store, index, work.index_queue, _log.warning)
            worker = Worker(store, follower, work.make_runner, WorkerOptions(until_idle=True), _log.warning)
            signal.signal(signal.SIGTERM, lambda *_: worker.stop())
            when_parent_ends(worker.stop)
            worker.run()
            index.identity()  # An index that is out of reach would have this started again at once.
    except SidecueError as error:
        _log.warning("the archive cannot be analysed: %s", error)
        raise SystemExit(1) from None
