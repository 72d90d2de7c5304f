"""Group commit: what arrives while one batch is being stored makes up the next."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from sidecue_server.live.records import UnavailableError

Job = TypeVar("Job")
Result = TypeVar("Result")


class Batcher(Generic[Job, Result]):
    """Results come back in the order of submission. A batch that fails gives each of its jobs the error."""

    def __init__(self, run: Callable[[list[Job]], Awaitable[Sequence[Result]]], size: int) -> None:
        self._run = run
        self._size = size
        self._waiting: deque[tuple[Job, asyncio.Future[Result]]] = deque()
        self._newest: asyncio.Future[Result] | None = None
        self._task: asyncio.Task[None] | None = None

    def submit(self, job: Job) -> asyncio.Future[Result]:
        future = self._newest = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        self._task = self._task or asyncio.create_task(self._work())
        return future

    async def flush(self) -> None:
        """Wait until all that was submitted so far has its result, and has run its callbacks."""
        if self._newest is not None:
            await asyncio.wait([self._newest])

    async def _work(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(self._size, len(self._waiting)))]
            try:
                results = await self._run([job for job, _ in batch])
            except UnavailableError as error:
                # Nobody waits out a broker's timeout once for every batch ahead of them.
                self._fail([*batch, *self._waiting], error)
                self._waiting.clear()
            except Exception as error:
                self._fail(batch, error)
            else:
                for (_, future), result in zip(batch, results, strict=True):
                    if not future.done():
                        future.set_result(result)
        self._task = self._newest = None

    def _fail(self, batch: list[tuple[Job, asyncio.Future[Result]]], error: Exception) -> None:
        for _, future in batch:
            if not future.done():
                future.set_exception(error)
