"""What a host's message means for a session: an event, nothing, or a refusal. No I/O."""

import secrets
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from sidecue_core.cues import FORMAT_VERSION, MAX_SECONDS, Cue, validate_cue
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB
from sidecue_core.timeline import Timeline
from sidecue_core.track import MAX_CUES, MAX_TRACK_BYTES
from sidecue_server.live import events, messages
from sidecue_server.live.records import RefusedError
from sidecue_server.live.session import Session

DEFAULT_SECONDS = 15
MAX_EVENTS = 500_000
MAX_PRIVATE_EVENTS = 20_000

_Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]


class _Envelope(Struct):
    id: str | None = None
    start: _Seconds | None = None
    end: _Seconds | None = None
    duration: messages.Duration | None = None


def decide(session: Session, command: messages.Command, now: float) -> events.Event | None:
    """Call it only when nothing is `due`, so that it sees every question that has opened."""
    if isinstance(command, messages.End):
        return None if session.ended else events.Switched(now, "ended", True)
    check_room(session)
    match command:
        case messages.Cue():
            return _own_cue(session, command, now)
        case messages.Send():
            return _send(session, command, now)
        case messages.Retract(cue):
            return _retract(session, cue, now)
        case messages.Close(cue) | messages.Void(cue):
            return _settle(session, cue, isinstance(command, messages.Void), now)
        case messages.Hold(on):
            return None if on == session.held else events.Switched(now, "held", on)
        case messages.Lock(on):
            return None if on == session.locked else events.Switched(now, "locked", on)
        case messages.Approve(on):
            return None if on == session.approve else events.Switched(now, "approve", on)
        case messages.SetDelay(seconds):
            return None if seconds == session.delay else events.Delayed(now, seconds)
        case messages.Remove(viewer):
            return None if viewer in session.removed else events.Removed(now, viewer)


def move(session: Session, host: str, timeline: Timeline, now: float) -> events.Event | None:
    if host != session.driver or session.ended:
        return None
    check_room(session)
    return events.Moved(now, timeline)


def check_room(session: Session) -> None:
    limit = MAX_PRIVATE_EVENTS if session.record.private else MAX_EVENTS
    if session.seq >= limit:
        raise RefusedError("limit", f"the session has reached its limit of {limit:,} changes")


def _own_cue(session: Session, command: messages.Cue, now: float) -> events.Event | None:
    _check_may_send(session)
    body = {"v": FORMAT_VERSION} | {k: v for k, v in command.cue.items() if k not in _Envelope.__struct_fields__}
    try:
        envelope = msgspec.convert(command.cue, _Envelope)
        cue = f"cue-{secrets.token_hex(6)}" if envelope.id is None else envelope.id
        duration = envelope.duration or command.duration or DEFAULT_SECONDS
        start = envelope.start or 0
        end = start + duration if envelope.start is None or envelope.end is None else envelope.end
        validate_cue(Cue(cue, start, end, body))
    except (msgspec.ValidationError, SidecueError) as error:
        raise RefusedError("bad_cue", str(error)[:200]) from error

    if question := session.questions.get(cue):
        item = question.item
        if item.body == body and (item.on_clock or (item.start, item.end) == (start, end)):
            return None
        raise RefusedError("already_open", "a question cannot change once it has opened")
    if isinstance(command, messages.Propose) and session.approve:
        return events.Proposed(now, cue, body, duration)
    if envelope.start is None:
        return _now(session, cue, body, duration, now)
    known = session.item(cue)
    if known and cue not in session.withdrawn and (known.body, known.start, known.end) == (body, start, end):
        return None
    return events.Added(now, cue, body, start, end, on_clock=False)


def _send(session: Session, command: messages.Send, now: float) -> events.Event:
    _check_may_send(session)
    if command.cue in session.questions:
        raise RefusedError("already_open", "a question is asked once in a session")
    if proposal := session.proposals.get(command.cue):
        return _now(session, command.cue, proposal.body, command.duration or proposal.duration, now)
    if item := session.item(command.cue):
        return _now(session, item.id, item.body, command.duration or item.seconds, now)
    raise RefusedError("unknown_cue", "the session has no such cue")


def _now(session: Session, cue: str, body: dict[str, Any], seconds: float, now: float) -> events.Event:
    if session.held:
        raise RefusedError("held", "the session is held")
    start = now + session.delay * 1000
    return events.Added(now, cue, body, start, start + seconds * 1000, on_clock=True)


def _check_may_send(session: Session) -> None:
    if session.record.private:
        raise RefusedError("forbidden", "a private session plays the show's own cues only")
    if session.ended:
        raise RefusedError("ended", "the show has ended")
    if session.own_cues >= MAX_CUES or session.own_bytes >= MAX_TRACK_BYTES:
        raise RefusedError("limit", f"a host may send {MAX_CUES:,} cues, of {MAX_TRACK_BYTES // MIB} MiB in all")


def _retract(session: Session, cue: str, now: float) -> events.Event | None:
    if cue in session.proposals:
        return events.Withdrawn(now, cue)
    if cue in session.withdrawn:
        return None
    if question := session.questions.get(cue):
        return events.Settled(now, cue, "retracted", -1 if question.state == "closed" else 0)
    if session.item(cue) is None:
        raise RefusedError("unknown_cue", "the session has no such cue")
    return events.Withdrawn(now, cue)


def _settle(session: Session, cue: str, void: bool, now: float) -> events.Event | None:
    question = session.questions.get(cue)
    if question is None:
        raise RefusedError("not_open", "no such question has opened")
    if question.state == "open":
        return events.Settled(now, cue, "void", 0) if void else events.Settled(now, cue, "closed", 1)
    return events.Settled(now, cue, "void", -1) if void and question.state == "closed" else None
