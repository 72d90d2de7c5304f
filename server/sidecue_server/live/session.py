"""A session's state, as its log has made it. It does no I/O and reads no clock: `due.py` says what time brings."""

from dataclasses import dataclass, replace
from typing import Any

import msgspec

from sidecue_core.timeline import Timeline
from sidecue_server.live import choices, events
from sidecue_server.live.afterwards import asked_afterwards
from sidecue_server.live.lag import NO_LAG, Lag
from sidecue_server.live.playhead import Playhead
from sidecue_server.live.question import STILL_SECONDS, Question
from sidecue_server.live.ranks import Ranks
from sidecue_server.live.records import NEVER, Answer, RefusedError, SessionRecord, Standings
from sidecue_server.live.running_order import RunningOrder
from sidecue_server.live.schedule import Schedule
from sidecue_server.live.script import Item, Script
from sidecue_server.live.spoilers import gives_away

AHEAD_MS = 3500
EARLY_MS = 250
SPARE_MEMORY_MS = 10_000
LAST_QUESTION_SECONDS = 20
LAST_REVEAL_MS = 3000


@dataclass(frozen=True, slots=True)
class Aired:
    """A cue that went out. `position` is where the media was, if it was playing."""

    item: Item
    at: float
    position: float | None


@dataclass(frozen=True, slots=True)
class Ending:
    """The show ends at `time`, or when its last question is settled. `position` is where the media stopped."""

    time: float
    position: float
    final: bool


class Session:
    """Everything up to `since` has been accounted for: each cue that showed by then has an `Entered` or a `Deferred`
    in the log, or an `Added` that started it at once.

    A private session is `barred`, which acts as a hold, while its show's answers must stay secret. The record has the
    options that the session began with, and `options` has the present ones.
    """

    def __init__(self, record: SessionRecord, show: Script, duration: float = 0) -> None:
        options = self.options = record.options
        first, last = options.clip or (0, NEVER)
        self.record = record
        self.seq = self.erasures = 0
        self.since: float = record.created
        self.max_lag_ms = options.max_lag * 1000
        self.playhead = Playhead(Timeline(first, 0, record.created))
        self.schedule: Schedule | None = None
        if options.starts_at is not None:
            origin, last = options.starts_at + options.delay * 1000, max(first, min(last, duration or NEVER))
            self.schedule = Schedule(origin, first, last, options.breaks, record.created)
        self.hosts: dict[str, events.HostJoined] = {}
        self.hostless_since = NEVER
        self.held = self.barred = self.locked = self.ended = False
        self.approve = options.approve
        self.delay = options.delay
        self.ending: Ending | None = None
        self.ended_at: float | None = None
        self.finished = False  # It ended while it was being played, and not after everyone had left.
        self.next: str | None = None
        self._published, self._span = show, (first, min(last, duration or NEVER))
        self.cues = RunningOrder(self._script(), options)
        self.questions: dict[str, Question] = {}
        self.open: dict[str, Question] = {}
        self.aired: dict[str, Aired] = {}
        self.deferred: dict[str, Item] = {}
        self.proposals: dict[str, events.Proposed] = {}
        self.ranks = Ranks({})
        self.own_cues = self.own_bytes = 0
        self._frozen_since = 0.0

    @property
    def timeline(self) -> Timeline:
        return self.playhead.timeline

    @property
    def driver(self) -> str | None:
        """The host whose reports count."""
        return None if self.schedule else next(reversed(self.hosts), None)

    @property
    def asking(self) -> str | None:
        """The question that the video is paused for."""
        return next((cue for cue, question in self.open.items() if question.pauses), None)

    @property
    def frozen(self) -> bool:
        """Whether every question's clock is stopped."""
        return self.held or self.barred

    @property
    def lets_cues_out(self) -> bool:
        return not (self.held or self.barred or self.ended or (self.ending and self.ending.final))

    @property
    def ahead(self) -> float:
        """How far ahead cues are sent, in media seconds."""
        return AHEAD_MS / 1000 * (self.timeline.rate or 1)

    def state(self) -> dict[str, Any]:
        """The fields of the `state` message."""
        closing = {cue: round(one.closing) for cue, one in self.open.items() if one.closing != NEVER}
        return {
            "held": self.frozen,
            "locked": self.locked,
            "ended": self.ended,
            "asking": self.asking,
            "delay": self.delay,
            "approve": self.approve,
            "started": self.playhead.started is not None,
            "ending": self.ending is not None and not self.ended,
            "barred": self.barred,
            "closing": closing,
            "next": self.next,
            "schedule": self.schedule and self.schedule.describe(self.since),
        }

    def state_of(self, cue: str) -> str:
        if cue in self.cues.withdrawn:
            return "retracted"
        if cue in self.questions:
            return self.questions[cue].state
        return "shown" if cue in self.aired else "pending"

    def cursor(self, item: Item, now: float) -> float:
        """The time or the position, whichever `item` is measured in."""
        return now if item.on_clock else self.timeline.position_at(now)

    def showing(self, since: float, until: float, ahead: float = 0) -> list[Item]:
        """The cues that show between two times, or within `ahead` media seconds after that."""
        start, end = self.timeline.position_at(since), self.timeline.position_at(until) + ahead
        items = self.cues.between(start, end, since, until + (ahead and AHEAD_MS))
        if self.schedule and not self.schedule.has_started(self.since):
            return [item for item in items if item.on_clock]
        return items

    def window(self, now: float) -> list[Item]:
        """The cues that phones should hold: those showing and those about to."""
        items = self.showing(now, now, self.ahead)
        if self.max_lag_ms and ((near := [item for item in items if item.is_scored]) or self.open or self.deferred):
            items = [item for item in items if item.id not in self.deferred and not self.spoils(item, near)]
        if not self.lets_cues_out:
            items = [item for item in items if item.id in self.questions]
        return items + [one.item for one in self.open.values() if one.item.on_clock and one.item not in items]

    def spoils(self, item: Item, near: list[Item]) -> bool:
        """Whether a cue gives away an earlier question that is open, or is among `near` and about to be."""
        if not self.max_lag_ms or item.id in self.questions:
            return False
        aired = self.aired.get(item.id)
        earlier = [one.item for one in self.open.values() if aired is None or aired.at >= one.opened]
        for other in near:
            if other.id not in self.questions and other.on_clock == item.on_clock and other.start < item.start:
                earlier.append(other)
        return any(question.is_scored and gives_away(item, question) for question in earlier)

    def went_out(self) -> list[Aired]:
        """The cues shown so far that may be repeated in full: no open, void or retracted ones."""
        return [aired for cue, aired in self.aired.items() if self.state_of(cue) in ("shown", "closed")]

    def has_secrets(self) -> bool:
        """Whether an answer in the show has yet to be revealed."""
        unrevealed = (item for item in self.cues.all() if self.state_of(item.id) in ("pending", "open"))
        return any(item.is_scored for item in unrevealed) and not (self.ended and not self.open)

    def pauses_for(self, item: Item) -> bool:
        return self.record.options.pause_for_questions and item.is_question and not item.on_clock

    def mark(self, cue: str, choice: choices.Choice, now: float, lag: Lag = NO_LAG) -> Answer:
        """An answer given now, as it is to be stored. Raises RefusedError if the question cannot take it."""
        question = self.questions.get(cue) or self._entering(cue, now)
        item, behind = question.item, lag.since(question.opened) * 1000
        then, stopped = now - behind, self.held or self.barred
        if question.state != "open" or self.ended or (not stopped and question.deadline(self.timeline) <= then):
            raise RefusedError("closed", "the question has closed")
        cursor = then if item.on_clock else self.playhead.position_at(then)
        if stopped or cursor < item.start or then < question.opened - EARLY_MS:
            raise RefusedError("not_open", "the question is suspended, or has yet to reach this viewer")
        packed = choices.pack(item.body, choice)
        if not choices.is_right(item.body, packed) or (self.max_lag_ms and item.body.get("guess")):
            return packed, 0
        if not self.record.options.speed_points:
            return packed, 1
        # Steps of ten keep the histogram of scores small.
        return packed, 1000 - 10 * round(50 * min(1, (cursor - item.start) / (item.end - item.start)))

    def marks_alike_until(self, cue: str, then: float) -> float:
        """Until when, short of an event, `mark` gives what it gave at `then`. Both are less the lag. 0 if unknown."""
        question = self.open.get(cue)
        if question is None or self.options.speed_points or not self.timeline.at <= then < NEVER:
            return 0
        return question.deadline(self.timeline)

    def points(self, cue: str, answer: Answer | None) -> int:
        """What an answer counts for at present."""
        question = self.questions.get(cue)
        return answer[1] if answer and question and question.state == "closed" else 0

    def score(self, answers: dict[str, Answer]) -> int:
        return sum(self.points(cue, answer) for cue, answer in answers.items()) if answers else 0

    def asked(self) -> list[Item]:
        """The questions with a right answer that have been revealed, and still count."""
        return [one.item for one in self.questions.values() if one.state == "closed" and one.item.is_scored]

    def right(self, answers: dict[str, Answer]) -> int:
        """How many of `asked` a viewer got right, whether or not they earned points."""
        closed = ((self.questions.get(cue), packed) for cue, (packed, _) in answers.items())
        return sum(
            one.state == "closed" and bool(choices.is_right(one.item.body, packed)) for one, packed in closed if one
        )

    def choices_of(self, answers: dict[str, Answer]) -> dict[str, choices.Choice]:
        """Stored answers as their phone sent them."""
        items = ((self.cues.get(cue), packed) for cue, (packed, _) in answers.items())
        return {item.id: choices.unpack(item.body, packed) for item, packed in items if item and item.is_question}

    def apply(self, entry: events.Entry) -> None:
        match event := entry.event:
            case events.Moved():
                self._move(event.timeline, event.at)
            case events.HostJoined() | events.HostLeft() | events.Abandoned():
                self._change_hosts(event)
            case events.Switched():
                self._switch(event)
            case events.Delayed():
                if self.schedule:
                    self.schedule = replace(self.schedule.nudged(self.delay - event.seconds), changed=event.at)
                self.delay = event.seconds
            case events.Rescheduled() if self.schedule:
                self.schedule = replace(
                    self.schedule, origin=event.origin, waiting_since=event.waiting_since, changed=event.at
                )
            case events.Replanned() if self.schedule:
                self.options = msgspec.structs.replace(self.options, breaks=event.breaks, max_lag=event.max_lag)
                self.schedule = replace(self.schedule, breaks=event.breaks, changed=event.at)
                had_lag, self.max_lag_ms = bool(self.max_lag_ms), event.max_lag * 1000
                if had_lag != bool(self.max_lag_ms):
                    self.cues.show = self._script()
            case events.Ending():
                self._begin_ending(event)
            case events.Continued():
                self.next = event.code
            case events.Settled():
                self._settle(event, entry.standings or Standings())
            case events.Erased():
                self._erase(entry.standings or Standings())
            case _:
                self._change_cues(event)
        if entry.standings is not None:
            self.ranks = Ranks(entry.standings.histogram)
        self.seq, self.since = entry.seq, event.at

    def _script(self) -> Script:
        """The show's cues as this session asks them."""
        moves_guesses = self.options.ask_afterwards and self.options.max_lag
        return asked_afterwards(self._published, *self._span) if moves_guesses else self._published

    def _change_cues(self, event: events.Event) -> None:
        match event:
            case events.Added():
                if self.deferred.pop(event.cue, None) is None:
                    self._count(event.body)
                self._add(item := Item(event.cue, event.body, event.start, event.end, event.on_clock))
                if item.on_clock and item.start <= event.at and not self.spoils(item, []):
                    self._enter(item, event.at)
            case events.Proposed():
                self._count(event.body)
                self.proposals[event.cue] = event
            case events.Entered():
                for item in filter(None, map(self.cues.get, event.cues)):
                    self._enter(item, event.at)
            case events.Deferred():
                self.deferred |= {item.id: item for item in map(self.cues.get, event.cues) if item}
            case events.Unasked():
                del self.questions[event.cue], self.open[event.cue], self.aired[event.cue]
            case events.Cut():
                self.open[event.cue].cut = event.at
            case events.Withdrawn():
                self.deferred.pop(event.cue, None)
                if self.proposals.pop(event.cue, None) is None:
                    self.cues.withdrawn.add(event.cue)
            case events.Restored():
                self.cues.withdrawn.discard(event.cue)

    def _change_hosts(self, event: events.HostJoined | events.HostLeft | events.Abandoned) -> None:
        if isinstance(event, events.HostJoined):
            self.hosts[event.host], self.hostless_since = event, NEVER
            if not self.ending:
                self._stop_running_out(event.at)
        elif isinstance(event, events.HostLeft):
            if event.host == self.driver:
                self._move(self.timeline.paused_at(event.at), event.at)
            del self.hosts[event.host]
            if not (self.hosts or self.schedule):
                self.hostless_since = event.at
        else:
            for question in self.open.values():
                question.let_run_out(self.timeline.position, event.at)

    def _stop_running_out(self, now: float) -> None:
        for question in self.open.values():
            if question.runs_out > now:
                question.runs_out = NEVER

    def _move(self, timeline: Timeline, now: float) -> None:
        for question in self.open.values():
            question.move(self.timeline, timeline, now)
        if self.ending and not self.ending.final and timeline.position < self.ending.position - STILL_SECONDS:
            self.ending = None
            self._stop_running_out(now)
        self.playhead.move(timeline, now, self.max_lag_ms and self.max_lag_ms + SPARE_MEMORY_MS)

    def _switch(self, event: events.Switched) -> None:
        was_frozen = self.frozen
        setattr(self, event.switch, event.on)
        if event.switch == "ended":
            self.ended_at, self.finished = event.at, bool(self.ending or self.hosts)
            self._move(self.timeline.paused_at(event.at), event.at)
        elif self.frozen and not was_frozen:
            self._frozen_since = event.at
            for question in self.open.values():
                question.hold(self.timeline, event.at)
        elif was_frozen and not self.frozen:
            self._release(event.at)

    def _release(self, now: float) -> None:
        pause = now - self._frozen_since
        for item in self.cues.clock.overlapping(self._frozen_since, NEVER):
            if item.id not in self.aired:
                self.cues.put(replace(item, start=item.start + pause, end=item.end + pause))
        for cue, question in self.open.items():
            question.release(self.timeline, now)
            if question.item.on_clock:
                self.cues.put(question.item)
                self.aired[cue] = replace(self.aired[cue], item=question.item)

    def _begin_ending(self, event: events.Ending) -> None:
        position = self.timeline.position_at(event.at)
        self.ending = Ending(event.at + (0 if event.final else self.max_lag_ms), position, event.final)
        for question in self.open.values():
            if event.final:
                question.cut = min(question.cut, event.at)
            else:
                question.let_run_out(position, event.at, LAST_QUESTION_SECONDS)

    def _entering(self, cue: str, now: float) -> Question:
        """A question that is showing, and whose `Entered` is still on its way to the log."""
        near = self.showing(now, now) if self.lets_cues_out else []
        for item in near:
            waits = self.pauses_for(item) or item.id in self.deferred
            if item.id == cue and item.is_question and not waits and not self.spoils(item, near):
                return Question(item, now)
        raise RefusedError("not_open", "the question is not open")

    def _count(self, body: dict[str, Any]) -> None:
        self.own_cues += 1
        self.own_bytes += len(msgspec.json.encode(body))

    def _add(self, item: Item) -> None:
        self.cues.put(item)
        self.cues.withdrawn.discard(item.id)
        self.proposals.pop(item.id, None)
        self.aired.pop(item.id, None)

    def _enter(self, item: Item, now: float) -> None:
        if pauses := self.pauses_for(item):
            item = Item(item.id, item.body, now, now + item.seconds * 1000, on_clock=True)
            self._add(item)
        self.aired[item.id] = Aired(item, now, self.timeline.position_at(now) if self.timeline.rate else None)
        if item.is_question:
            # A node that was away enters a question late, but viewers who lag may have all of it before them.
            reached = item.start if item.on_clock else max(self.since, self.timeline.time_of(item.start))
            opened = min(now, reached)
            question = Question(item, opened, pauses, untimed=pauses and self.record.options.self_paced)
            self.questions[item.id] = self.open[item.id] = question
            if self.ending:
                question.let_run_out(self.ending.position, now, LAST_QUESTION_SECONDS)

    def _settle(self, event: events.Settled, standings: Standings) -> None:
        question = self.questions[event.cue]
        question.state, question.tallies = event.state, dict(standings.counts)
        if event.state == "retracted":
            self.cues.withdrawn.add(event.cue)
        if self.open.pop(event.cue, None) and self.ending and not self.ending.final:
            self.ending = replace(self.ending, time=max(self.ending.time, event.at + LAST_REVEAL_MS))

    def _erase(self, standings: Standings) -> None:
        self.erasures += 1
        for cue, tallies in standings.taken.items():
            counted = self.questions[cue].tallies if cue in self.questions else {}
            for tally in tallies.keys() & counted.keys():
                counted[tally] -= tallies[tally]
