"""A question that has opened, and when it stops taking answers. All times are for a viewer with no lag."""

from dataclasses import dataclass, field

from sidecue_core.timeline import Timeline
from sidecue_server.live import choices
from sidecue_server.live.records import NEVER
from sidecue_server.live.script import Item

GRACE_MS = 2000
STILL_SECONDS = 0.5


@dataclass(slots=True)
class Question:
    item: Item
    opened: float
    pauses: bool = False
    """Whether the video waits for it."""
    untimed: bool = False
    state: str = "open"
    tallies: dict[int, int] = field(default_factory=dict)
    passed: float = NEVER
    """When the position last went past its end, if under an earlier timeline."""
    stepped: float = NEVER
    """When a paused video was moved out of it."""
    has_answers: bool = False
    """Known only once the broker has been asked, which it is before a question that was stepped over is unasked."""
    cut: float = NEVER
    """When the host closed it early."""
    runs_out: float = NEVER
    """When it closes although the position stands still, since the first screen is gone or the video is over."""
    _held: tuple[float, float, float] = (0, 0, 0)  # The time and the position of a hold, and the end as it was then.

    @property
    def is_revealed(self) -> bool:
        return self.state in ("closed", "void")

    @property
    def closing(self) -> float:
        """The deadline that a phone cannot work out from the timeline, if there is one."""
        return min(self.cut, self.runs_out)

    def outcome(self) -> choices.Outcome:
        return choices.outcome(self.item.body, self.tallies)

    def deadline(self, timeline: Timeline) -> float:
        return min(self._end(timeline) + GRACE_MS, self.cut, self.runs_out)

    def is_stranded(self) -> bool:
        """Whether only a moving position would close it."""
        return not self.item.on_clock and self.passed == self.runs_out == NEVER

    def let_run_out(self, position: float, now: float, at_most: float = NEVER) -> None:
        if self.is_stranded():
            self.runs_out = now + min(self._seconds_left(position), at_most) * 1000 + GRACE_MS

    def move(self, old: Timeline, new: Timeline, now: float) -> None:
        item, end = self.item, self._end(old)
        if item.on_clock:
            return
        position = new.position_at(now)
        if position >= item.end or end + GRACE_MS <= now:
            self.passed = min(end, now)
        else:
            self.passed = NEVER
        if position < item.end and (new.rate or position >= item.start):
            self.stepped = NEVER
        elif not (old.rate or new.rate) and item.start <= old.position < item.end:
            self.stepped = now

    def hold(self, timeline: Timeline, now: float) -> None:
        position, end = timeline.position_at(now), self._end(timeline)
        if end == NEVER:
            end = self.item.end if self.item.on_clock else now + self._seconds_left(position) * 1000
        self._held = now, position, end

    def release(self, timeline: Timeline, now: float) -> None:
        """Give back the time of a hold. If the video played on meanwhile, the question moves to the server's clock."""
        (held, position, end), item = self._held, self.item
        pause = now - held
        self.cut, self.runs_out, self.stepped = self.cut + pause, self.runs_out + pause, self.stepped + pause
        if item.on_clock:
            self.item = Item(item.id, item.body, item.start + pause, item.end + pause, on_clock=True)
        elif end <= held or timeline.position_at(now) > position + STILL_SECONDS:
            start = min(now, end + pause - item.seconds * 1000)
            self.item = Item(item.id, item.body, start, end + pause, on_clock=True)
            self.runs_out = self.stepped = NEVER

    def _end(self, timeline: Timeline) -> float:
        if self.item.on_clock:
            return NEVER if self.untimed else self.item.end
        return timeline.time_of(self.item.end) if self.passed == NEVER else self.passed

    def _seconds_left(self, position: float) -> float:
        return self.item.end - max(position, self.item.start)
