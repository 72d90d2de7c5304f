"""What a session's clients on one node are told: a welcome, and then each change."""

from itertools import islice
from typing import Any

from sidecue_server.live import events
from sidecue_server.live.due import PROPOSAL_MS, wake_at
from sidecue_server.live.frames import encode, frame, message
from sidecue_server.live.members import Member, Members, Viewer
from sidecue_server.live.metrics import Counters
from sidecue_server.live.ranks import Ranks, in_order, leaderboard
from sidecue_server.live.records import Leaders, Pulse, RefusedError, ViewerRecord
from sidecue_server.live.reveals import Reveals
from sidecue_server.live.script import Item, sealed
from sidecue_server.live.session import Session

MAX_RECENT = 20
MAX_RECENT_BYTES = 128 * 1024
MAX_CONNECTIONS_A_VIEWER = 4
SEEK_SECONDS = 0.5
SHARED_MS = 250


class Audience(Members):
    """Every member holds each cue in `_sent`, from its welcome or from a `cue` message.

    `about` has the fields of a welcome that describe the show.
    """

    def __init__(self, session: Session, about: dict[str, Any], counters: Counters) -> None:
        super().__init__(counters)
        self.leaders = Leaders()
        self.steady_until = 0.0
        """Until then, time alone brings no cue into the window, and makes nothing due."""
        self._session = session
        self._about = {"session": session.record.code, **about}
        self._sent: dict[str, Item] = {}
        self._pulse = Pulse()
        self._statuses: dict[Member, dict[str, Any]] = {}
        self._shared: bytes | None = None
        self._shared_until = 0.0
        self._reveals = Reveals(session)

    @property
    def is_over(self) -> bool:
        return self._session.ended and not self._session.open

    def leaderboard(self) -> list[dict[str, Any]]:
        return leaderboard(self.leaders.top)

    def welcome_phone(self, member: Member, record: ViewerRecord, token: str, refused: bool, now: float) -> Viewer:
        """`refused` says that the name which the viewer asked for was not allowed."""
        session = self._session
        viewer = self.add_phone(member, record, session.score(record.answers))
        own: dict[str, Any] = {
            "type": "welcome",
            "viewer": viewer.id,
            "token": token,
            "name": viewer.name,
            "name_refused": refused,
            "score": viewer.score,
            "rank": session.ranks.of(viewer.score),
            "lag": viewer.lag.seconds,
            "answers": viewer.answers and session.choices_of(viewer.answers),
        }
        if session.ended:
            own |= self._standings("leaderboard")
        member.write(self._welcome(own, viewer, now))
        if len(viewer.members) > MAX_CONNECTIONS_A_VIEWER:
            viewer.members[0].refuse(RefusedError("replaced", "this viewer has connected again elsewhere"))
        return viewer

    def welcome_screen(self, member: Member, host: str | None, now: float) -> None:
        session = self._session
        self.screens[member] = host
        own: dict[str, Any] = {"type": "welcome", **dict.fromkeys(("viewer", "token", "name", "score", "rank"))}
        if host:  # The first screen runs ahead of the phones by the delay.
            own["timeline"] = {**self._timeline(), "at": session.timeline.at - session.delay * 1000}
        own["status"] = self._statuses[member] = self._status(host)
        own |= {"answers": {}, "furthest": session.playhead.furthest(now), "arrivals": self._arrivals()}
        own["proposals"] = [_proposal(proposal) for proposal in session.proposals.values()]
        member.write(self._welcome(own | self._standings("leaderboard"), None, now))

    def remove(self, member: Member, viewer: Viewer | None) -> None:
        self._statuses.pop(member, None)
        super().remove(member, viewer)

    def apply(self, entry: events.Entry, now: float) -> None:
        """Apply an entry to the session, and tell everyone what it changed. `leaders` must be up to date."""
        session, event = self._session, entry.event
        state, timeline, proposals = session.state(), self._timeline(), list(session.proposals)
        position, ranks, was_frozen = session.timeline.position_at(event.at), session.ranks, session.frozen
        if isinstance(event, events.Replanned) and event.max_lag != session.options.max_lag:
            for member in self.all():  # Options are told only in a welcome.
                member.refuse(RefusedError("options_changed", "the session's options have changed; connect again"))
        was_open = isinstance(event, events.Settled) and event.cue in session.open
        session.apply(entry)
        self._shared = None

        if self._timeline() != timeline:
            self.to_all(message("timeline", **self._timeline()))
            if abs(session.timeline.position_at(event.at) - position) > SEEK_SECONDS:
                self._sent = {cue: item for cue, item in self._sent.items() if item.on_clock}
        for cue in proposals:
            if cue not in session.proposals:
                self.to_screens(message("proposal_closed", cue=cue))
        if session.frozen and not was_frozen:
            self._take_back(now)
        if isinstance(event, events.Settled):
            self._settled(event, was_open)
        elif isinstance(event, events.Erased):
            self._erased(entry, ranks)
        elif not (isinstance(event, events.Withdrawn) and event.cue in proposals):
            self._tell_of_cue(event)
        self._send_window(now)
        if session.state() != state:
            self.to_all(message("state", **session.state()))
        self.flush()
        if self.is_over:
            self.show_out()

    def refresh(self, now: float) -> None:
        """Send the cues that have come into the window."""
        if now >= self.steady_until:
            self._send_window(now)
            self.flush()

    def pulsed(self, pulse: Pulse) -> None:
        arrivals, self._pulse = self._arrivals(), pulse
        if self._arrivals() != arrivals:
            self.to_screens(message("arrivals", **self._arrivals()))
        for member, host in self.screens.items():
            status = self._status(host)
            if status != self._statuses[member]:
                self._statuses[member] = status
                member.write(message("status", **status))

    def tell_leaders(self) -> None:
        self.to_screens(message("leaderboard", **self._standings("top")))

    def show_out(self) -> None:
        """Give the phones the final standings and their own recap, and close their connections."""
        session, standings = self._session, self._standings("top")
        self.to_phones(message("leaderboard", **standings))
        self.to_each(
            lambda v: (v.score, session.right(v.answers)), lambda v: self._reveals.recap(v, standings["players"])
        )
        for member in list(self.phones):
            member.refuse(RefusedError("ended", "the show has ended"))

    def _standings(self, rows: str) -> dict[str, Any]:
        leaders = [viewer for viewer, _, _ in in_order(self.leaders.top)]
        players = self.leaders.players if self._session.ended else max(self.leaders.players, self._pulse.players)
        return {rows: self.leaderboard(), "leaders": leaders, "players": players}

    def _arrivals(self) -> dict[str, Any]:
        return {"names": self._pulse.arrivals, "players": self._pulse.players}

    def _status(self, host: str | None) -> dict[str, Any]:
        answered = {cue: self._pulse.answered.get(cue, 0) for cue in self._session.open}
        driving = host is not None and host == self._session.driver
        return {"viewers": self._pulse.viewers, "answered": answered, "driving": driving}

    def _timeline(self) -> dict[str, Any]:
        session, line = self._session, self._session.timeline
        return {
            "position": line.position,
            "rate": line.rate,
            "at": line.at,
            "host": bool(session.hosts or session.schedule),
        }

    def _cue(self, item: Item) -> dict[str, Any]:
        return item.on_wire(revealed=item.id in self._reveals)

    def _send(self, item: Item) -> None:
        self._sent[item.id] = item
        self._shared = None
        self.to_all(message("cue", cue=self._cue(item)))

    def _send_window(self, now: float) -> None:
        window, self.steady_until = self._session.window(now), wake_at(self._session, now)
        for item in window:
            if self._sent.get(item.id) is not item:
                self._send(item)
        if len(window) != len(self._sent):
            self._sent = {item.id: item for item in window}
            self._shared = None

    def _retract(self, cue: str) -> None:
        self._sent.pop(cue, None)
        self.to_all(message("retract", cue=cue))

    def _tell_of_cue(self, event: events.Event) -> None:
        session = self._session
        match event:
            case events.Added(cue=cue) if not session.frozen and (item := session.cues.get(cue)):
                if cue in session.aired or not session.max_lag_ms:  # Otherwise the window decides when it is safe.
                    self._send(item)
            case events.Proposed():
                self.to_screens(message("proposal", **_proposal(event)))
            case events.Withdrawn(cue=cue):
                self._retract(cue)
            case events.Restored(cue=cue):
                self.to_screens(message("restore", cue=cue))
            case events.Unasked(cue=cue):
                self._sent.pop(cue, None)
                self.to_phones(message("retract", cue=cue))
                self.to_screens(message("pending", cue=cue))

    def _take_back(self, now: float) -> None:
        """On a hold, even a phone that knows nothing of holds must not show the cues that it was sent ahead."""
        for cue, item in self._sent.items():
            if cue not in self._session.questions and self._session.cursor(item, now) < item.end:
                self.to_phones(message("retract", cue=cue))

    def _settled(self, event: events.Settled, was_open: bool) -> None:
        cue, reveals = event.cue, self._reveals
        reveals.update(cue)
        if event.sign:
            for viewer in self.viewers.values():
                if answer := viewer.answers.get(cue):
                    viewer.score += event.sign * answer[1]
        if event.state == "retracted":
            self._retract(cue)
        elif was_open:
            self.to_each(lambda viewer: (viewer.answers.get(cue), viewer.score), lambda v: frame(reveals.one(cue, v)))
            self.to_screens(frame(reveals.one(cue, None)))
        else:
            self.to_all(message("void", cue=cue))
        if event.sign < 0:
            self.to_each(lambda viewer: viewer.score, self._score)
        if event.sign:
            self.tell_leaders()

    def _erased(self, entry: events.Entry, before: Ranks) -> None:
        session = self._session
        for cue in entry.standings.taken if entry.standings else ():
            if cue in self._reveals:
                self._reveals.update(cue)
                self.to_screens(message("counts", cue=cue, **session.questions[cue].outcome()))
        if session.ranks is not before:
            rank = session.ranks.of
            self.to_each(lambda v: v.score, lambda v: b"" if rank(v.score) == before.of(v.score) else self._score(v))
        self._pulse = Pulse(self._pulse.viewers, self._pulse.answered, self.leaders.players, self._pulse.arrivals)
        self.tell_leaders()

    def _score(self, viewer: Viewer) -> bytes:
        return message("score", score=viewer.score, rank=self._session.ranks.of(viewer.score))

    def _welcome(self, own: dict[str, Any], viewer: Viewer | None, now: float) -> bytes:
        session = self._session
        if self._shared is None or now > self._shared_until:
            window = {item.id for item in session.window(now)}  # Nothing else notices that a cue has ended.
            self._sent = {cue: item for cue, item in self._sent.items() if cue in window}
            cues = [self._cue(item) for item in self._recent(now) + list(self._sent.values())]
            earlier = session.playhead.since(now - session.max_lag_ms)[:-1]
            present = {"options": session.options, "state": session.state()}
            self._shared = encode({**self._about, **present, "timelines": earlier, "cues": cues})[1:]
            self._shared_until = now + SHARED_MS
        own.setdefault("timeline", self._timeline())
        own["ts"] = round(now, 1)
        return frame(b'%b,"reveals":[%b],%b' % (encode(own)[:-1], self._reveals.all(viewer), self._shared))

    def _recent(self, now: float) -> list[Item]:
        """What has gone out and is over. An open question is among it whatever its size, since a viewer may lag."""
        session, room = self._session, MAX_RECENT_BYTES
        aired = (aired.item for aired in reversed(session.aired.values()))
        unsent = (item for item in aired if item.id not in self._sent and item.id not in session.cues.withdrawn)
        past = (item for item in unsent if item.end <= session.cursor(item, now) and not session.spoils(item, []))
        recent = []
        for item in islice(past, MAX_RECENT):
            room -= len(encode(item.body))
            if room < 0:
                break
            recent.append(item)
        lagging = (one.item for one in session.open.values()) if session.max_lag_ms else ()
        return [item for item in lagging if item.id not in self._sent and item not in recent] + recent[::-1]


def _proposal(proposal: events.Proposed) -> dict[str, Any]:
    cue = {"id": proposal.cue, "duration": proposal.duration, **sealed(proposal.body)}
    return {"cue": cue, "until": round(proposal.at + PROPOSAL_MS)}
