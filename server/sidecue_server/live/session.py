"""A session's state. It does no I/O and reads no clock: it takes events and the time, and says what is due."""

from dataclasses import dataclass
from typing import Any

import msgspec

from sidecue_core.timeline import Timeline
from sidecue_server.live import events
from sidecue_server.live.ranks import Ranks
from sidecue_server.live.records import Answer, RefusedError, SessionRecord, Standings
from sidecue_server.live.script import Item, Script

AHEAD_MS = 3500
GRACE_MS = 2000
PROPOSAL_MS = 60_000
MAX_PROPOSALS = 20
NEVER = float("inf")


@dataclass(slots=True)
class Question:
    """One that has opened. `passed` is when the position last went past its end, if under an earlier timeline."""

    item: Item
    pauses: bool = False
    state: str = "open"
    passed: float = NEVER
    counts: list[int] | None = None


@dataclass(frozen=True, slots=True)
class Aired:
    """A cue that went out. `position` is where the media was, if it was playing."""

    item: Item
    at: float
    position: float | None


class Session:
    """Everything up to `since` has been accounted for: each cue that showed by then has an `Entered` in the log, or
    an `Added` that started it at once.
    """

    def __init__(self, record: SessionRecord, show: Script) -> None:
        self.record = record
        self.seq = 0
        self.since: float = record.created
        self.timeline = Timeline(record.options.clip[0] if record.options.clip else 0, 0, record.created)
        self.hosts: dict[str, events.HostJoined] = {}
        self.held = self.locked = self.ended = False
        self.approve = record.options.approve
        self.delay = record.options.delay
        self.questions: dict[str, Question] = {}
        self.open: dict[str, Question] = {}
        self.aired: dict[str, Aired] = {}
        self.proposals: dict[str, events.Proposed] = {}
        self.withdrawn: set[str] = set()
        self.removed: set[str] = set()
        self.ranks = Ranks(Standings())
        self.own_cues = self.own_bytes = 0
        self.show = show  # Shared with other sessions, and never changed.
        self._own = Script()
        self._clock = Script(usual=120_000)

    @property
    def driver(self) -> str | None:
        return next(reversed(self.hosts), None)

    @property
    def asking(self) -> str | None:
        """The question that the video is paused for."""
        return next((cue for cue, question in self.open.items() if question.pauses), None)

    def item(self, cue: str) -> Item | None:
        """The cue with this id, even if it was withdrawn."""
        return self._clock.items.get(cue) or self._own.items.get(cue) or self.show.items.get(cue)

    def items(self) -> list[Item]:
        merged = {**self.show.items, **self._own.items, **self._clock.items}
        return sorted(filter(self.fits_clip, merged.values()), key=lambda item: (item.on_clock, item.start))

    def fits_clip(self, item: Item) -> bool:
        clip = self.record.options.clip
        if clip is None or item.on_clock:
            return True
        return clip[0] <= item.start and (item.end if item.is_question else item.start) <= clip[1]

    def state_of(self, cue: str) -> str:
        if cue in self.withdrawn:
            return "retracted"
        if cue in self.questions:
            return self.questions[cue].state
        return "shown" if cue in self.aired else "pending"

    def cursor(self, item: Item, now: float) -> float:
        """The time or the position, whichever `item` is measured in."""
        return now if item.on_clock else self.timeline.position_at(now)

    def window(self, now: float) -> list[Item]:
        """The cues that phones should hold: those showing and those about to."""
        position = self.timeline.position_at(now)
        items = self._between(position, position + self._ahead, now, now + AHEAD_MS)
        return [item for item in items if item.id in self.questions] if self.held or self.ended else items

    def due(self, now: float, *, closing: bool = True) -> events.Event | None:
        """The next event that time alone has brought about."""
        if not (self.held or self.ended):
            swept = self.timeline.position_at(self.since), self.timeline.position_at(now), self.since, now
            if entered := [item.id for item in self._between(*swept) if self._enters(item)]:
                return events.Entered(now, entered)
        for cue, question in self.open.items() if closing else ():
            if self._deadline(question) <= now:
                return events.Settled(now, cue, "closed", 1)
        for cue, proposal in self.proposals.items():
            if proposal.at + PROPOSAL_MS <= now or len(self.proposals) > MAX_PROPOSALS:
                return events.Withdrawn(now, cue)
        return None

    def wake_at(self, now: float) -> float:
        """When `due` or `window` can next change without an event."""
        position = self.timeline.position_at(now)
        times = [self._clock.next_start(now), self._clock.next_start(now + AHEAD_MS) - AHEAD_MS]
        for script in self.show, self._own:
            times.append(self.timeline.time_of(script.next_start(position)))
            times.append(self.timeline.time_of(script.next_start(position + self._ahead) - self._ahead))
        times += map(self._deadline, self.open.values())
        times += (proposal.at + PROPOSAL_MS for proposal in self.proposals.values())
        return min(times)

    def mark(self, cue: str, choice: int, now: float) -> int:
        """The points that an answer given now will earn. Raises RefusedError if the question cannot take it."""
        if question := self.questions.get(cue):
            item = question.item
            if question.state != "open" or self._deadline(question) <= now:
                raise RefusedError("closed", "the question has closed")
            cursor = self.cursor(item, now)
        elif (pending := self.item(cue)) and pending.is_question and self._is_entering(pending, now):
            item, cursor = pending, self.cursor(pending, now)
        else:
            raise RefusedError("not_open", "the question is not open")
        if self.held or cursor < item.start:
            raise RefusedError("not_open", "the question is suspended")
        if item.body["kind"] in ("estimate", "multi"):
            raise RefusedError("bad_choice", "this kind of question takes no index")
        if not 0 <= choice < len(item.body["options"]):
            raise RefusedError("bad_choice", f"expected a choice from 0 to {len(item.body['options']) - 1}")
        if choice != item.answer:
            return 0
        if not self.record.options.speed_points:
            return 1
        # Steps of ten keep the histogram of scores small.
        return 1000 - 10 * round(50 * min(1, (cursor - item.start) / (item.end - item.start)))

    def points(self, cue: str, answer: Answer | None) -> int:
        """What an answer counts for at present."""
        question = self.questions.get(cue)
        return answer[1] if answer and question and question.state == "closed" else 0

    def score(self, answers: dict[str, Answer]) -> int:
        return sum(self.points(cue, answer) for cue, answer in answers.items())

    def went_out(self) -> list[Aired]:
        """The cues shown so far that may be repeated in full: no open, void or retracted ones."""
        return [aired for cue, aired in self.aired.items() if self.state_of(cue) in ("shown", "closed")]

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("held", "locked", "ended", "asking", "delay", "approve")}

    def apply(self, entry: events.Entry) -> None:
        match event := entry.event:
            case events.Moved():
                self._move(event.timeline, event.at)
            case events.HostJoined():
                self.hosts[event.host] = event
            case events.HostLeft():
                if event.host == self.driver:
                    self._move(self.timeline.paused_at(event.at), event.at)
                del self.hosts[event.host]
            case events.Added():
                self._count(event.body)
                self._add(item := Item(event.cue, event.body, event.start, event.end, event.on_clock))
                if item.on_clock and item.start <= event.at:
                    self._enter(item, event.at)
            case events.Proposed():
                self._count(event.body)
                self.proposals[event.cue] = event
            case events.Entered():
                for item in filter(None, map(self.item, event.cues)):
                    self._enter(item, event.at)
            case events.Withdrawn():
                if self.proposals.pop(event.cue, None) is None:
                    self.withdrawn.add(event.cue)
            case events.Switched():
                setattr(self, event.switch, event.on)
                if self.ended:
                    self._move(self.timeline.paused_at(event.at), event.at)
            case events.Delayed():
                self.delay = event.seconds
            case events.Settled():
                self._settle(event, entry.standings or Standings())
            case events.Removed():
                self.removed.add(event.viewer)
        if entry.standings is not None:
            self.ranks = Ranks(entry.standings)
        self.seq, self.since = entry.seq, event.at

    @property
    def _ahead(self) -> float:
        return AHEAD_MS / 1000 * (self.timeline.rate or 1)

    def _between(self, start: float, end: float, since: float, until: float) -> list[Item]:
        own, clock, withdrawn = self._own.items, self._clock.items, self.withdrawn
        items = [item for item in self.show.overlapping(start, end) if item.id not in own and item.id not in clock]
        items = [item for item in items + self._own.overlapping(start, end) if self.fits_clip(item)]
        items += self._clock.overlapping(since, until)
        return [item for item in items if item.id not in withdrawn] if withdrawn else items

    def _pauses(self, item: Item) -> bool:
        return self.record.options.pause_for_questions and item.is_question and not item.on_clock

    def _enters(self, item: Item) -> bool:
        aired = self.aired.get(item.id)
        return (aired is None or aired.item is not item) and (self.timeline.rate > 0 or not self._pauses(item))

    def _is_entering(self, item: Item, now: float) -> bool:
        """Whether a question is showing whose `Entered` is still on its way to the log."""
        usable = not (self.ended or item.id in self.withdrawn or self._pauses(item)) and self.fits_clip(item)
        return usable and item.start <= self.cursor(item, now) < item.end

    def _passed(self, question: Question) -> float:
        item = question.item
        if item.on_clock:
            return item.end
        return self.timeline.time_of(item.end) if question.passed == NEVER else question.passed

    def _deadline(self, question: Question) -> float:
        if self.ended:
            return 0
        return NEVER if self.held else self._passed(question) + GRACE_MS

    def _move(self, timeline: Timeline, now: float) -> None:
        position = timeline.position_at(now)
        for question in self.open.values():
            question.passed = min(self._passed(question), now) if position >= question.item.end else NEVER
        self.timeline = timeline

    def _count(self, body: dict[str, Any]) -> None:
        self.own_cues += 1
        self.own_bytes += len(msgspec.json.encode(body))

    def _add(self, item: Item) -> None:
        (self._own if item.on_clock else self._clock).discard(item.id)
        (self._clock if item.on_clock else self._own).add(item)
        self.withdrawn.discard(item.id)
        self.proposals.pop(item.id, None)
        self.aired.pop(item.id, None)

    def _enter(self, item: Item, now: float) -> None:
        if pauses := self._pauses(item):
            item = Item(item.id, item.body, now, now + item.seconds * 1000, on_clock=True)
            self._add(item)
        self.aired[item.id] = Aired(item, now, self.timeline.position_at(now) if self.timeline.rate else None)
        if item.is_question:
            self.questions[item.id] = self.open[item.id] = Question(item, pauses)

    def _settle(self, event: events.Settled, standings: Standings) -> None:
        question = self.questions[event.cue]
        question.state = event.state
        if event.state == "retracted":
            self.withdrawn.add(event.cue)
        else:
            question.counts = [
                standings.counts.get(choice, 0) for choice in range(len(question.item.body.get("options", ())))
            ]
        self.open.pop(event.cue, None)
