"""The timeline of a broadcast that runs on the server's clock."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sidecue_core.timeline import Timeline
from sidecue_server.live.records import NEVER, Break


@dataclass(frozen=True, slots=True)
class Schedule:
    """Plays from position `first` at the time `origin` to position `last`, and stands still for each break.

    `changed` is when it was made or last changed. While `waiting_since` is set, its clock is stopped.
    """

    origin: float
    first: float
    last: float
    breaks: tuple[Break, ...]
    changed: float
    waiting_since: float | None = None

    def timeline(self, time: float) -> Timeline:
        """The same value for any time between two turns, so that a session can tell whether it is in step."""
        if self.waiting_since is not None:
            return Timeline(self._stretch(time).position_at(self.waiting_since), 0, self.changed)
        stretch = self._stretch(time)
        at = max(stretch.at, self.changed)
        return Timeline(stretch.position_at(at), stretch.rate, at)

    def next_turn(self, after: float) -> float:
        """When it next starts or stops."""
        if self.waiting_since is not None:
            return NEVER
        return next((turn.at for turn in self._turns() if turn.at > after), NEVER)

    def has_started(self, time: float) -> bool:
        return self.origin <= (time if self.waiting_since is None else self.waiting_since)

    def is_over(self, time: float) -> bool:
        return self._stretch(time).position >= self.last

    def describe(self, time: float) -> dict[str, object]:
        """As `state.schedule` on the wire."""
        waiting, started = self.waiting_since is not None, self.has_started(time)
        resumes = self.next_turn(time) if started and not self._stretch(time).rate else NEVER
        return {
            "starts_at": None if waiting and not started else round(self.origin),
            "waiting": waiting,
            "break_until": None if resumes == NEVER else round(resumes),
        }

    def nudged(self, seconds: float) -> "Schedule":
        """Further on in the programme by `seconds`."""
        return replace(self, origin=self.origin - seconds * 1000)

    def waiting(self, on: bool, now: float) -> "Schedule":
        if on == (self.waiting_since is not None):
            return self
        if self.waiting_since is None:
            return replace(self, waiting_since=now)
        origin = self.origin + now - self.waiting_since if self.has_started(now) else max(self.origin, now)
        return replace(self, origin=origin, waiting_since=None)

    def started(self, now: float) -> "Schedule":
        """Playing from now, whether it was yet to start, waiting or in a break."""
        running = self.waiting(False, now)
        if running.timeline(now).rate or (turn := running.next_turn(now)) == NEVER:
            return running
        return replace(running, origin=running.origin - (turn - now))

    def _stretch(self, time: float) -> Timeline:
        time = time if self.waiting_since is None else self.waiting_since
        return [Timeline(self.first, 0, 0), *(turn for turn in self._turns() if turn.at <= time)][-1]

    def _turns(self) -> Iterator[Timeline]:
        playing = Timeline(self.first, 1, self.origin)
        yield playing
        for position, seconds in sorted(self.breaks):
            if self.first <= position < self.last:
                stops = playing.time_of(position)
                yield Timeline(position, 0, stops)
                yield (playing := Timeline(position, 1, stops + seconds * 1000))
        if self.last != NEVER:
            yield Timeline(self.last, 0, playing.time_of(self.last))
