"""Child processes that answer requests, so that no such work holds up the event loop of live sessions."""

import asyncio
import logging
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Generic, TypeVar

from sidecue_analysis.workers import CallFailed, Child
from sidecue_core.errors import Warn
from sidecue_core.processes import lower_priority
from sidecue_server.site import ApiError

MAX_WAITING = 32

Served = TypeVar("Served")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class Pool(Generic[Served]):
    """A process starts only when a request finds the others busy."""

    def __init__(self, make: Callable[[Warn], Served], size: int, seconds: float) -> None:
        self._children = [Child(partial(_politely, make), _log.warning) for _ in range(size)]
        self._free: queue.LifoQueue[Child[Served]] = queue.LifoQueue()
        for child in self._children:
            self._free.put(child)
        self._threads = ThreadPoolExecutor(size)
        self._seconds = seconds
        self._waiting = 0
        self._closing = False

    async def call(self, ask: Callable[[Served], Result]) -> Result:
        """As `Child.call`."""
        if self._waiting >= MAX_WAITING:
            raise ApiError(429, "busy", f"{MAX_WAITING} requests are waiting already: try again shortly")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, self._call, ask)
        except CallFailed as error:
            raise ApiError(503, "unavailable", str(error)) from error
        finally:
            self._waiting -= 1

    def _call(self, ask: Callable[[Served], Result]) -> Result:
        child = self._free.get()
        try:
            return child.call(ask, self._seconds, self._check_open)
        finally:
            self._free.put(child)

    def _check_open(self) -> None:
        if self._closing:
            raise CallFailed("the server is stopping")

    async def close(self) -> None:
        self._closing = True
        await asyncio.to_thread(self._threads.shutdown, cancel_futures=True)
        for child in self._children:
            child.close()


def _politely(make: Callable[[Warn], Served], warn: Warn) -> Served:
    lower_priority(5)
    return make(warn)
