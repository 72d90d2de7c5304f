"""A session's page: how to put it on screen and, afterwards, how it went."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.json import decode
from starlette.requests import Request
from starlette.responses import Response

from sidecue_core.cues import MAX_SECONDS, Cue
from sidecue_server.api import results, streams
from sidecue_server.live import MAX_BREAKS, MAX_LAG, Broker, RefusedError, Room, SessionRecord
from sidecue_server.site import site_of
from sidecue_server.studio.context import CSV, PAGE, Endpoint, Studio, download
from sidecue_server.studio.login import FORM
from sidecue_server.studio.rendering import redirect, render
from sidecue_server.studio.session_form import as_typed, replanned_options
from sidecue_server.studio.strings import _

LISTED_SESSIONS = 200
CHART_STEPS = 240

_TOO_LATE = {
    "lag_in_use": _("the show or a question has started, so the lag cannot change any more"),
    "break_passed": _("the show is under way, so only the breaks that are still to come can change"),
}


@dataclass(frozen=True)
class Chart:
    """`levels` are the most viewers in each of equal steps from `first` to `last`. `top` is a round number."""

    first: int
    last: int
    levels: list[int]
    top: int


def audience_chart(points: list[tuple[int, int]]) -> Chart | None:
    """From when the first viewer came until the last one left. Each count holds until the next."""
    attended = [index for index, (_, viewers) in enumerate(points) if viewers]
    if not attended:
        return None
    points = points[attended[0] : attended[-1] + 2]
    first, last = points[0][0], points[-1][0] + (10_000 if points[-1][1] or len(points) == 1 else 0)
    levels, scale = [0] * CHART_STEPS, CHART_STEPS / max(last - first, 1)
    for (at, viewers), until in zip(points, [*(point[0] for point in points[1:]), last], strict=True):
        begin = min(int((at - first) * scale), CHART_STEPS - 1)
        for step in range(begin, min(max(math.ceil((until - first) * scale), begin + 1), CHART_STEPS)):
            levels[step] = max(levels[step], viewers)
    return Chart(first, last, levels, round_top(max(levels)))


def round_top(highest: int) -> int:
    """The top of a chart's scale: a round number whose half is whole."""
    unit: int = 2 * 10 ** max(len(str(highest)) - 2, 0)
    return math.ceil(highest / unit) * unit


async def listed_sessions(broker: Broker, wanted: Callable[[SessionRecord], bool], most: int) -> list[SessionRecord]:
    """Hosted sessions come first, since an open show's viewers start thousands of their own."""
    hosted = await broker.find_sessions(lambda one: wanted(one) and not one.private, most)
    return hosted + await broker.find_sessions(lambda one: wanted(one) and one.private, most - len(hosted))


async def live_guessable(studio: Studio, request: Request, show: str) -> bool:
    """Whether a show on the server has quizzes that the order of their options gives away."""
    stored = await site_of(request).hub.broker.show_part(show, "cues") or b""
    cues = await asyncio.to_thread(lambda: [decode(line, type=Cue) for line in stored.splitlines()])
    return bool(await studio.guessable(cues))


async def sessions_page(studio: Studio, request: Request) -> Response:
    broker = site_of(request).hub.broker
    sessions = await listed_sessions(broker, lambda one: True, LISTED_SESSIONS)
    shows = {id: await broker.show(id) for id in {one.show for one in sessions} if id}
    titles = {id: show.title for id, show in shows.items() if show}
    return await asyncio.to_thread(
        render, request, "studio/sessions.html", sessions=sessions, titles=titles, most=LISTED_SESSIONS
    )


async def session_page(studio: Studio, request: Request) -> Response:
    room, site = await _room(request), site_of(request)
    broker, record = site.hub.broker, room.record
    show = await broker.show(record.show) if record.show else None
    key, points = site.hub.keys.issue(record, request.state.login.account.id), await broker.audience(record.uid)
    questions, leaders = results.questions(room), room.audience.leaderboard()
    guessable = bool(show) and await live_guessable(studio, request, record.show or "")

    def page() -> Response:
        return render(
            request,
            "studio/session.html",
            session=record,
            title=show.title if show else "",
            is_open=show and show.open and not record.private,
            guessable=guessable,
            key=key,
            chart=audience_chart(points),
            questions=questions,
            leaders=leaders,
            series=room.series,
            schedule=room.session.schedule,
            options=room.session.options,
            ended=room.session.ended,
            started=room.session.playhead.started is not None,
            limits={"lag": MAX_LAG, "breaks": MAX_BREAKS},
            as_typed=as_typed,
        )

    return await asyncio.to_thread(page)


async def replan_session(studio: Studio, request: Request) -> Response:
    room = await _room(request)
    options = replanned_options(
        request.state.form, room.show.duration if room.show else MAX_SECONDS, room.session.options
    )
    try:
        await room.replan(options.breaks, options.max_lag)
    except RefusedError as error:
        raise RefusedError(error.code, _TOO_LATE.get(error.code, error.message)) from error
    return redirect(request, f"studio/sessions/{room.record.code}")


async def download_viewers(studio: Studio, request: Request) -> Response:
    room = await _room(request)
    return await streams.respond(results.viewers_csv(site_of(request).hub.broker, room), f"{room.record.code}-viewers")


async def download_questions(studio: Studio, request: Request) -> Response:
    room = await _room(request)
    return download(results.questions_csv(room), "text/csv", room.record.code, "-questions.csv")


async def delete_studio_session(studio: Studio, request: Request) -> Response:
    await site_of(request).hub.delete_session((await _room(request)).record)
    return redirect(request, "studio/sessions")


async def _room(request: Request) -> Room:
    if not (room := await site_of(request).hub.room(request.path_params["session"])):
        raise RefusedError("unknown_session", _("there is no such session; it may have been deleted"))
    await room.catch_up()
    return room


ROUTES = [
    Endpoint("GET", "/sessions", sessions_page, "host", "The sessions", PAGE),
    Endpoint("GET", "/sessions/{session}", session_page, "host", "A session's screens and results", PAGE),
    Endpoint("POST", "/sessions/{session}/schedule", replan_session, "host", "Change breaks and lag", None, FORM, 303),
    Endpoint("GET", "/sessions/{session}/viewers.csv", download_viewers, "host", "Its viewers", CSV),
    Endpoint("GET", "/sessions/{session}/questions.csv", download_questions, "host", "Its questions", CSV),
    Endpoint("POST", "/sessions/{session}/delete", delete_studio_session, "editor", "Delete it", status=303),
]
