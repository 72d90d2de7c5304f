"""How our processes yield to live sessions, and how they stop."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


def lower_priority(steps: int) -> None:
    """Let live sessions come first when the cores are busy, where the system can."""
    if hasattr(os, "nice"):
        os.nice(steps)


def when_parent_ends(stop: Callable[[], object]) -> None:
    """Call `stop` from a thread once the process that started this one is gone, even if it was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            stop()

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def stopping_on_signals(stop: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """Meanwhile, `stop` handles SIGINT and SIGTERM."""
    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
