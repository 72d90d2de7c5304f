"""What an episode tells its operator. The figures name no viewer, so they can outlast the episode."""

from bisect import bisect_left, bisect_right

from msgspec import Struct

from sidecue_server.live.broker import AUDIENCE_STEP_MS, Broker
from sidecue_server.live.session import Session

MINUTE_MS = 60_000
MAX_MINUTES = 600


class QuestionFigures(Struct):
    session: str
    id: str
    question: str
    answered: int
    right: int


class EpisodeFigures(Struct):
    """`viewers` joined, and `returning` of them had joined the series before. `peak` were connected at once.

    `retention` has the most who were connected in each minute of the show. `started` is null until it starts.
    """

    session: str
    title: str
    starts: int
    started: int | None
    ended: bool
    viewers: int
    returning: int
    return_rate: float
    peak: int
    retention: list[int]
    questions: list[QuestionFigures]


async def episode_figures(broker: Broker, session: Session, title: str) -> EpisodeFigures:
    record, started = session.record, session.playhead.started
    viewers, returning = (await broker.leaders(record.uid)).players, await broker.returning(record.uid)
    points, questions = await broker.audience(record.uid), []
    for item in session.asked():
        outcome = session.questions[item.id].outcome()
        counts = outcome["answered"], outcome["right"] or 0
        questions.append(QuestionFigures(record.code, item.id, item.body["question"], *counts))
    last = session.ended_at or (broker.now() if session.timeline.rate else session.since)
    return EpisodeFigures(
        session=record.code,
        title=title,
        starts=round(starts(session)),
        started=None if started is None else round(started),
        ended=session.ended,
        viewers=viewers,
        returning=returning,
        return_rate=round(returning / viewers, 4) if viewers else 0,
        peak=max((count for _, count in points), default=0),
        retention=[] if started is None else by_minute(points, started, last),
        questions=questions,
    )


def starts(session: Session) -> float:
    """When a session started or is to start, or failing that when it was made."""
    return session.schedule.origin if session.schedule else session.playhead.started or session.record.created


def by_minute(points: list[tuple[int, int]], first: float, last: float) -> list[int]:
    """Each point holds until the next, and stands for the end of its step."""
    times, minutes = [at for at, _ in points], min(int((last - first) // MINUTE_MS) + 1, MAX_MINUTES)
    found = []
    for begins in (first + minute * MINUTE_MS for minute in range(minutes)):
        low, high = max(0, bisect_right(times, begins - AUDIENCE_STEP_MS) - 1), bisect_left(times, begins + MINUTE_MS)
        found.append(max((count for _, count in points[low:high]), default=0))
    return found
