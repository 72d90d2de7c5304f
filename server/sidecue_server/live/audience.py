"""The clients that one node has in a session, and what they are told."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from itertools import islice
from typing import Any, Protocol, TypeVar

from sidecue_server.live import events
from sidecue_server.live.frames import Write, encode, frame, message
from sidecue_server.live.metrics import Counters
from sidecue_server.live.records import Answer, Pulse, RefusedError, ViewerRecord
from sidecue_server.live.script import Item, sealed
from sidecue_server.live.session import PROPOSAL_MS, Question, Session

MAX_RECENT = 20
MAX_RECENT_BYTES = 128 * 1024
MAX_CONNECTIONS_A_VIEWER = 4
SEEK_SECONDS = 0.5

Shared = TypeVar("Shared", str, Answer)


class Member(Protocol):
    write: Write

    def refuse(self, error: RefusedError) -> None:
        """Send the error, and close the connection."""


class Viewer:
    """Held only while connected. The broker has the truth."""

    __slots__ = ("answers", "id", "members", "name", "score")

    def __init__(self, record: ViewerRecord, score: int) -> None:
        self.id, self.name, self.score = record.id, record.name, score
        self.answers: dict[str, Answer] = {}
        self.members: list[Member] = []

    def keep(self, cue: str, answer: Answer) -> None:
        """Viewers share one copy of each id and each answer, so a question adds only a dictionary entry to each."""
        self.answers[_one_copy(cue)] = _one_copy(answer)


class Audience:
    """Every member holds each cue in `_sent`, from its welcome or from a `cue` message."""

    def __init__(self, session: Session, title: str, counters: Counters) -> None:
        self.viewers: dict[str, Viewer] = {}
        self.screens: dict[Member, str | None] = {}  # Hosts with their ids, and consoles.
        self._phones: dict[Member, Write] = {}
        self._session = session
        self._title = title
        self._counters = counters
        self._sent: dict[str, Item] = {}
        self._pulse = Pulse()
        self._statuses: dict[Member, dict[str, Any]] = {}
        self._shared: bytes | None = None
        self._reveals: dict[str, bytes] = {}
        for cue, question in session.questions.items():
            self._keep_reveal(cue, question)

    def members(self) -> list[Member]:
        return [*self._phones, *self.screens]

    def add_phone(self, member: Member, record: ViewerRecord, token: str, now: float) -> Viewer:
        viewer = self.viewers.get(record.id)
        if viewer is None:
            viewer = self.viewers[record.id] = Viewer(record, self._session.score(record.answers))
        for cue, answer in record.answers.items():
            viewer.keep(cue, answer)
        viewer.members.append(member)
        self._phones[member] = member.write
        own: dict[str, Any] = {"viewer": viewer.id, "token": token, "name": viewer.name, "score": viewer.score}
        own["rank"] = self._session.ranks.of(viewer.score)
        own["answers"] = {cue: answer[0] for cue, answer in viewer.answers.items()}
        if self._session.ended:
            own["leaderboard"] = self._session.ranks.leaderboard()
        member.write(self._welcome(own, viewer, now))
        if len(viewer.members) > MAX_CONNECTIONS_A_VIEWER:
            viewer.members[0].refuse(RefusedError("replaced", "this viewer has connected again elsewhere"))
        return viewer

    def add_screen(self, member: Member, host: str | None, now: float) -> None:
        self.screens[member] = host
        own: dict[str, Any] = dict.fromkeys(("viewer", "token", "name", "score", "rank"))
        own["answers"] = {}
        if host:  # The first screen runs ahead of the phones by the delay.
            own["timeline"] = {**self._timeline(), "at": self._session.timeline.at - self._session.delay * 1000}
        own["status"] = self._statuses[member] = self._status(host)
        own["leaderboard"] = self._session.ranks.leaderboard()
        own["proposals"] = [_proposal(proposal) for proposal in self._session.proposals.values()]
        member.write(self._welcome(own, None, now))

    def remove(self, member: Member, viewer: Viewer | None) -> None:
        self._phones.pop(member, None)
        self.screens.pop(member, None)
        self._statuses.pop(member, None)
        if viewer:
            viewer.members.remove(member)
            if not viewer.members:
                del self.viewers[viewer.id]

    def apply(self, entry: events.Entry, now: float) -> None:
        """Apply an entry to the session, and tell everyone what it changed."""
        session, event = self._session, entry.event
        state, timeline, proposals = session.state(), self._timeline(), list(session.proposals)
        position = session.timeline.position_at(event.at)
        was_open = isinstance(event, events.Settled) and event.cue in session.open
        session.apply(entry)
        self._shared = None

        if self._timeline() != timeline:
            self._to_all(message("timeline", **self._timeline()))
            if abs(session.timeline.position_at(event.at) - position) > SEEK_SECONDS:
                self._sent = {cue: item for cue, item in self._sent.items() if item.on_clock}
        for cue in proposals:
            if cue not in session.proposals:
                self._to_screens(message("proposal_closed", cue=cue))
        match event:
            case events.Added(cue=cue) if not session.held and (item := session.item(cue)):
                self._send(item)
            case events.Proposed():
                self._to_screens(message("proposal", **_proposal(event)))
            case events.Withdrawn(cue=cue) if cue not in proposals:
                self._retract(cue)
            case events.Switched(switch="held", on=True):
                self._take_back(now)
            case events.Settled():
                self._settled(event, was_open)
            case events.Removed():
                self._removed(event.viewer)
        self.refresh(now)
        if session.state() != state:
            self._to_all(message("state", **session.state()))
        if self.is_over:
            self._to_phones(message("leaderboard", top=session.ranks.leaderboard()))
            for member in list(self._phones):
                member.refuse(RefusedError("ended", "the show has ended"))

    @property
    def is_over(self) -> bool:
        return self._session.ended and not self._session.open

    def refresh(self, now: float) -> None:
        """Send the cues that have come into the window."""
        window = self._session.window(now)
        for item in window:
            if self._sent.get(item.id) is not item:
                self._send(item)
        if len(window) != len(self._sent):
            self._sent = {item.id: item for item in window}
            self._shared = None

    def pulsed(self, pulse: Pulse) -> None:
        self._pulse = pulse
        for member, host in self.screens.items():
            status = self._status(host)
            if status != self._statuses[member]:
                self._statuses[member] = status
                member.write(message("status", **status))

    def _status(self, host: str | None) -> dict[str, Any]:
        answered = {cue: self._pulse.answered.get(cue, 0) for cue in self._session.open}
        driving = host is not None and host == self._session.driver
        return {"viewers": self._pulse.viewers, "answered": answered, "driving": driving}

    def _timeline(self) -> dict[str, Any]:
        line = self._session.timeline
        return {"position": line.position, "rate": line.rate, "at": line.at, "host": bool(self._session.hosts)}

    def _cue(self, item: Item) -> dict[str, Any]:
        return item.on_wire(revealed=item.id in self._reveals)

    def _send(self, item: Item) -> None:
        self._sent[item.id] = item
        self._shared = None
        self._to_all(message("cue", cue=self._cue(item)))

    def _retract(self, cue: str) -> None:
        self._sent.pop(cue, None)
        self._to_all(message("retract", cue=cue))

    def _take_back(self, now: float) -> None:
        """On a hold, even a phone that knows nothing of holds must not show the cues that it was sent ahead."""
        for cue, item in self._sent.items():
            if cue not in self._session.questions and self._session.cursor(item, now) < item.end:
                self._to_phones(message("retract", cue=cue))

    def _settled(self, event: events.Settled, was_open: bool) -> None:
        cue, ranks = event.cue, self._session.ranks
        self._keep_reveal(cue, self._session.questions[cue])
        if event.sign:
            for viewer in self.viewers.values():
                if answer := viewer.answers.get(cue):
                    viewer.score += event.sign * answer[1]
        if event.state == "retracted":
            self._retract(cue)
        elif was_open:
            self._to_each(lambda viewer: (viewer.answers.get(cue), viewer.score), lambda v: frame(self._reveal(cue, v)))
            self._to_screens(frame(self._reveal(cue, None)))
        else:
            self._to_all(message("void", cue=cue))
        if event.sign < 0:
            self._scores()
        if event.sign:
            self._to_screens(message("leaderboard", top=ranks.leaderboard()))

    def _removed(self, removed: str) -> None:
        if viewer := self.viewers.get(removed):
            for member in list(viewer.members):
                member.refuse(RefusedError("removed", "the host has removed this viewer"))
        self._scores()
        self._to_screens(message("leaderboard", top=self._session.ranks.leaderboard()))

    def _scores(self) -> None:
        rank = self._session.ranks.of
        self._to_each(lambda viewer: viewer.score, lambda v: message("score", score=v.score, rank=rank(v.score)))

    def _keep_reveal(self, cue: str, question: Question) -> None:
        """Keep the part of a reveal that is the same for everyone, without its closing brace."""
        if question.state not in ("closed", "void"):
            self._reveals.pop(cue, None)
            return
        body = question.item.body
        reveal = {"type": "reveal", "cue": cue, "answer": question.item.answer, "counts": question.counts}
        reveal |= {"explanation": body.get("explanation"), "evidence": body.get("evidence")}
        self._reveals[cue] = encode({**reveal, "void": question.state == "void"})[:-1]

    def _reveal(self, cue: str, viewer: Viewer | None) -> bytes:
        if viewer is None:
            return self._reveals[cue] + b',"choice":null,"points":null,"score":null,"rank":null}'
        answer: Answer | None = viewer.answers.get(cue)
        choice = b"%d" % answer[0] if answer else b"null"
        own = choice, self._session.points(cue, answer), viewer.score, self._session.ranks.of(viewer.score)
        return self._reveals[cue] + b',"choice":%b,"points":%d,"score":%d,"rank":%d}' % own

    def _welcome(self, own: dict[str, Any], viewer: Viewer | None, now: float) -> bytes:
        if self._shared is None:
            session = self._session
            shared = {"session": session.record.code, "title": self._title, "options": session.record.options}
            cues = [self._cue(item) for item in self._recent(now) + list(self._sent.values())]
            self._shared = encode({**shared, "state": session.state(), "cues": cues})
        reveals = b",".join([self._reveal(cue, viewer) for cue in self._reveals])
        head = encode({"type": "welcome", "timeline": self._timeline(), **own, "ts": round(now, 1)})
        return frame(b'%b,"reveals":[%b],%b' % (head[:-1], reveals, self._shared[1:]))

    def _recent(self, now: float) -> list[Item]:
        session, room = self._session, MAX_RECENT_BYTES
        aired = (aired.item for aired in reversed(session.aired.values()))
        unsent = (item for item in aired if item.id not in self._sent and item.id not in session.withdrawn)
        recent = []
        for item in islice((item for item in unsent if item.end <= session.cursor(item, now)), MAX_RECENT):
            room -= len(encode(item.body))
            if room < 0:
                break
            recent.append(item)
        return recent[::-1]

    def _to_all(self, data: bytes) -> None:
        self._to_screens(data)
        self._to_phones(data)

    def _to_screens(self, data: bytes) -> None:
        for member in self.screens:
            member.write(data)

    def _to_phones(self, data: bytes) -> None:
        for write in self._phones.values():
            write(data)
        self._counters.deliveries += len(self._phones)

    def _to_each(self, key: Callable[[Viewer], Hashable], build: Callable[[Viewer], bytes]) -> None:
        """Send each phone its own message. Viewers with the same key share a frame."""
        frames: dict[Hashable, bytes] = {}
        for viewer in self.viewers.values():
            shared = key(viewer)
            data = frames.get(shared) or frames.setdefault(shared, build(viewer))
            for member in viewer.members:
                member.write(data)
        self._counters.deliveries += len(self._phones)


@lru_cache(4096)
def _one_copy(value: Shared) -> Shared:
    return value


def _proposal(proposal: events.Proposed) -> dict[str, Any]:
    cue = {"id": proposal.cue, "duration": proposal.duration, **sealed(proposal.body)}
    return {"cue": cue, "until": round(proposal.at + PROPOSAL_MS)}
