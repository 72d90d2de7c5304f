"""Where the show is at any time, from one report of the first screen."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Timeline:
    """The media was at `position` seconds at `at`, in Unix milliseconds, and moves at `rate`. Rate 0 is paused."""

    position: float
    rate: float
    at: float

    def position_at(self, time: float) -> float:
        return self.position + (time - self.at) / 1000 * self.rate

    def time_of(self, position: float) -> float:
        """When the media reaches `position`. While paused, that is never: infinity."""
        return self.at + (position - self.position) * 1000 / self.rate if self.rate else float("inf")

    def paused_at(self, time: float) -> "Timeline":
        return Timeline(max(0.0, self.position_at(time)), 0, time)
