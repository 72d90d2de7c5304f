"""What time alone brings about in a session, and when. No I/O."""

from sidecue_server.live import events
from sidecue_server.live.question import GRACE_MS, Question
from sidecue_server.live.records import NEVER
from sidecue_server.live.script import Item
from sidecue_server.live.session import AHEAD_MS, Session

PROPOSAL_MS = 60_000
MAX_PROPOSALS = 20
RELOAD_MS = 1000


def due(session: Session, now: float, *, storing: bool = True) -> events.Event | None:
    """The next event. Without `storing`, only one that can run ahead of the disk.

    A schedule's turns keep their own times, so a node that loads the session late arrives at the same state.
    """
    schedule = session.schedule
    if schedule and not session.ended:
        if (timeline := schedule.timeline(session.since)) != session.timeline:
            return events.Moved(session.since, timeline)
        if (turn := schedule.next_turn(session.since)) <= now:
            return _due(session, turn, storing) or events.Moved(turn, schedule.timeline(turn))
        if storing and not session.ending and schedule.is_over(session.since):
            return events.Ending(session.since, final=False)
    return _due(session, now, storing)


def wake_at(session: Session, now: float) -> float:
    """When `due` or the session's window can next change without an event."""
    timeline, clock, ahead = session.timeline, session.cues.clock, session.ahead
    position = timeline.position_at(now)
    times = [clock.next_start(now), clock.next_start(now + AHEAD_MS) - AHEAD_MS, _abandoned_at(session)]
    for script in session.cues.show, session.cues.own:
        times.append(timeline.time_of(script.next_start(position)))
        times.append(timeline.time_of(script.next_start(position + ahead) - ahead))
    for question in session.open.values():
        times += _settled_at(session, question), _unasked_at(session, question)
    times += (proposal.at + PROPOSAL_MS for proposal in session.proposals.values())
    if session.schedule and not session.ended:
        times.append(session.schedule.next_turn(session.since))
        if not session.ending and session.schedule.is_over(session.since):
            times.append(session.since)
    return min(*times, _ends_at(session, now))


def _due(session: Session, now: float, storing: bool) -> events.Event | None:
    if session.lets_cues_out and (event := _entering(session, now)):
        return event
    for cue, question in session.open.items():
        if _unasked_at(session, question) <= now:
            return events.Unasked(now, cue)
        if storing and _settled_at(session, question) <= now:
            return events.Settled(now, cue, "retracted", 0) if session.barred else events.Settled(now, cue, "closed", 1)
    if _abandoned_at(session) <= now:
        return events.Abandoned(now)
    for cue, proposal in session.proposals.items() if storing else ():
        if proposal.at + PROPOSAL_MS <= now or len(session.proposals) > MAX_PROPOSALS:
            return events.Withdrawn(now, cue)
    return events.Switched(now, "ended", True) if storing and _ends_at(session, now) <= now else None


def _entering(session: Session, now: float) -> events.Event | None:
    swept = [item for item in session.showing(session.since, now) if _is_new(session, item)]
    if swept:
        early = [item.id for item in swept if session.cursor(item, now) < item.end and session.spoils(item, swept)]
        if entered := [item.id for item in swept if item.id not in early]:
            return events.Entered(now, entered)
        return events.Deferred(now, early)
    for item in session.deferred.values():
        if not session.spoils(item, []):
            return events.Added(now, item.id, item.body, now, now + item.seconds * 1000, on_clock=True)
    return None


def _is_new(session: Session, item: Item) -> bool:
    aired = session.aired.get(item.id)
    if (aired and aired.item is item) or item.id in session.deferred:
        return False
    return session.timeline.rate > 0 or not session.pauses_for(item)


def _settled_at(session: Session, question: Question) -> float:
    """When a question has closed for the greatest lag."""
    if session.ended:
        return 0
    return (question.cut if session.frozen else question.deadline(session.timeline)) + session.max_lag_ms


def _unasked_at(session: Session, question: Question) -> float:
    if question.has_answers or session.frozen or question.stepped == NEVER:
        return NEVER
    return 0 if session.ended else question.stepped + GRACE_MS + session.max_lag_ms


def _abandoned_at(session: Session) -> float:
    if session.hostless_since == NEVER or session.frozen:
        return NEVER
    return session.hostless_since + RELOAD_MS if any(one.is_stranded() for one in session.open.values()) else NEVER


def _ends_at(session: Session, now: float) -> float:
    if session.ending is None or session.ended or session.open:
        return NEVER
    if session.lets_cues_out and session.cues.clock.next_start(now) != NEVER:
        return NEVER  # A cue that was sent with a delay has yet to show.
    return session.ending.time
