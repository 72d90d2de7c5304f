"""A series' standings and figures, for its operator."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from sidecue_core.tables import write_csv
from sidecue_server.api import streams
from sidecue_server.api.on_demand import in_utc
from sidecue_server.api.replies import Figures, Standing
from sidecue_server.live import VIEWER_PAGE, Hub, QuestionFigures, SessionRecord

HARDEST = 10


async def standings(hub: Hub, series: SessionRecord) -> list[Standing]:
    """Every viewer of the series, the best first."""
    _, ranks = await hub.series.table(series.uid)
    by_score: dict[int, list[Standing]] = {}
    async for page in hub.broker.viewers(series.uid):
        for one in page:
            row = Standing(viewer=one.id, name=one.name, score=one.score, rank=ranks.of(one.score))
            by_score.setdefault(one.score, []).append(row)
    return [row for score in sorted(by_score, reverse=True) for row in by_score[score]]


async def standings_pages(hub: Hub, series: SessionRecord) -> AsyncIterator[list[Standing]]:
    rows = await standings(hub, series)
    for start in range(0, len(rows), VIEWER_PAGE):
        yield rows[start : start + VIEWER_PAGE]
        await asyncio.sleep(0)


def standings_csv(hub: Hub, series: SessionRecord) -> AsyncIterator[bytes]:
    return streams.as_csv(
        ("viewer", "name", "score", "rank"), standings_pages(hub, series), lambda row: [*row.values()]
    )


async def figures(hub: Hub, series: SessionRecord) -> Figures:
    episodes = await hub.series.figures(series)
    asked = [question for episode in episodes for question in episode.questions if question.answered]
    return Figures(
        series=series.code,
        title=series.series_title or "",
        viewers=(await hub.broker.leaders(series.uid)).players,
        episodes=episodes,
        hardest=sorted(asked, key=_ease)[:HARDEST],
    )


def episodes_csv(found: Figures) -> bytes:
    """A row for each episode. Its last columns have the audience in each minute."""
    minutes = max((len(one.retention) for one in found["episodes"]), default=0)
    rows: list[list[Any]] = [["session", "title", "starts", "viewers", "returning", "return rate", "peak"]]
    rows[0] += [f"minute {minute}" for minute in range(1, minutes + 1)]
    for one in found["episodes"]:
        row = [one.session, one.title, in_utc(one.starts), one.viewers, one.returning, one.return_rate, one.peak]
        rows.append([*row, *one.retention, *[""] * (minutes - len(one.retention))])
    return write_csv(rows)


def questions_csv(found: Figures) -> bytes:
    """Every question that was answered, the hardest first."""
    asked = sorted((one for episode in found["episodes"] for one in episode.questions if one.answered), key=_ease)
    rows = [[one.session, one.id, one.question, one.answered, one.right, round(_ease(one)[0], 4)] for one in asked]
    return write_csv([["session", "id", "question", "answered", "right", "share right"], *rows])


def _ease(question: QuestionFigures) -> tuple[float, int]:
    return question.right / question.answered, -question.answered
