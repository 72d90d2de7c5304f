"""Tells the operator how far a long run is, and how long it still needs."""

import time
from collections.abc import Callable

from sidecue_core.errors import Warn

EVERY_SECONDS = 5.0


class Meter:
    """Call it with the media time that has been reached. A run of a few seconds says nothing."""

    def __init__(
        self, doing: str, duration: float | None, say: Warn, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._doing, self._duration, self._say, self._clock = doing, duration, say, clock
        self._began = self._told = clock()
        self._skipped, self._timed = 0.0, False

    def skip_to(self, position: float) -> None:
        """An earlier run got this far, which says nothing of our speed."""
        self._skipped, self._began = position, self._clock()

    def __call__(self, position: float) -> None:
        if not self._timed:  # The first step includes loading a model, and says nothing of our speed either.
            self._timed = True
            self.skip_to(position)
        now = self._clock()
        spent = now - self._began
        if now - self._told < max(EVERY_SECONDS, spent / 10):
            return
        if self._duration and abs(position - self._duration) < 2:
            return
        self._told = now
        if not self._duration or position > self._duration:
            self._say(f"{self._doing}: {_length(position)} done")
            return
        message = f"{self._doing}: {position / self._duration:.0%}"
        if position > self._skipped:
            message += f", about {_length(spent * (self._duration - position) / (position - self._skipped))} left"
        self._say(message)


def _length(seconds: float) -> str:
    return f"{max(round(seconds), 1)} s" if seconds < 90 else f"{round(seconds / 60)} min"
