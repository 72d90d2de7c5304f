"""Group commit: what arrives while one batch is being stored makes up the next."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from sidecue_server.live.records import UnavailableError

RUSH = 40
RUSH_SECONDS = 0.008

Job = TypeVar("Job")
Result = TypeVar("Result")

log = logging.getLogger("sidecue")


class Batcher(Generic[Job, Result]):
    """Results come back in the order of submission. A batch that fails gives each of its jobs the error.

    In a crowd, batches that are not full begin `every` seconds apart, so that more jobs share the cost of each. In a
    rush, they begin twice as far apart.
    """

    def __init__(self, run: Callable[[list[Job]], Awaitable[Sequence[Result]]], size: int, every: float = 0) -> None:
        self._run = run
        self._size = size
        self._every = every
        self._jobs: list[Job] = []
        self._callbacks: list[Callable[[Result | Exception], None]] = []
        self._submitted = self._finished = 0
        self._flushes: list[tuple[int, asyncio.Future[None]]] = []
        self._task: asyncio.Task[None] | None = None

    def call(self, job: Job, then: Callable[[Result | Exception], None]) -> None:
        """Like `submit`, without the cost of a future."""
        self._jobs.append(job)
        self._callbacks.append(then)
        self._submitted += 1
        if self._task is None:
            self._task = asyncio.create_task(self._work())

    def submit(self, job: Job) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self.call(job, partial(resolve, future))
        return future

    async def submit_all(self, jobs: list[Job]) -> list[Result]:
        """Raises the error of any that failed."""
        results: list[Any] = []
        for job in jobs:
            self.call(job, results.append)
        await self.flush()
        for result in results:
            if isinstance(result, Exception):
                raise result
        return results

    async def flush(self) -> None:
        """Wait until all that was submitted so far has been given its result."""
        if self._finished < self._submitted:
            flushed = asyncio.get_running_loop().create_future()
            self._flushes.append((self._submitted, flushed))
            await flushed

    async def _work(self) -> None:
        while self._jobs:
            jobs, began = self._jobs[: self._size], time.monotonic()
            try:
                self._finish(len(jobs), await self._run(jobs))
            except Exception as error:
                # Nobody waits out a broker's timeout once for every batch ahead of them.
                count = len(self._jobs if isinstance(error, UnavailableError) else jobs)
                self._finish(count, [error] * count)
            if self._every and len(jobs) + len(self._jobs) > 1 and len(self._jobs) < self._size:
                await asyncio.sleep(began + self._every * (2 if len(jobs) >= RUSH else 1) - time.monotonic())
        self._task = None

    def _finish(self, count: int, results: Sequence[Result | Exception]) -> None:
        finished = list(zip(self._callbacks[:count], results, strict=True))
        del self._jobs[:count], self._callbacks[:count]
        for then, result in finished:
            try:
                then(result)
            except Exception:
                log.exception("a result could not be passed on")
        self._finished += count
        while self._flushes and self._flushes[0][0] <= self._finished:
            resolve(self._flushes.pop(0)[1], None)


class Rush:
    """Puts work off for a moment while much of it is coming. Done in one run, it finds the processor's caches warm."""

    def __init__(self) -> None:
        self._waiting: list[Callable[[], object]] = []
        self._ran = 0.0

    def add(self, work: Callable[[], object]) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_later(max(0, self._ran + RUSH_SECONDS - time.monotonic()), self._run)
        self._waiting.append(work)

    def _run(self) -> None:
        waiting, self._waiting, self._ran = self._waiting, [], time.monotonic()
        for work in waiting:
            asyncio.get_running_loop().call_soon(work)


def resolve(future: asyncio.Future[Result], result: Result | Exception) -> None:
    if future.done():
        return
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)
