"""The pages of a series: its permanent code, its standings, and how its episodes did."""

import asyncio
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.api import figures, streams
from sidecue_server.live import MAX_TITLE_LENGTH, Hub, RefusedError, SessionRecord, in_order, leaderboard
from sidecue_server.site import site_of
from sidecue_server.studio.context import CSV, PAGE, Endpoint, Studio, download
from sidecue_server.studio.login import FORM
from sidecue_server.studio.rendering import redirect, render
from sidecue_server.studio.sessions import round_top
from sidecue_server.studio.strings import _

CHARTED_EPISODES = 5


async def all_series_page(studio: Studio, request: Request) -> Response:
    hub = site_of(request).hub
    listed = [(series, len(await hub.series.episodes(series))) for series in await hub.series.all()]
    return await asyncio.to_thread(render, request, "studio/all_series.html", listed=listed, max_title=MAX_TITLE_LENGTH)


async def add_studio_series(studio: Studio, request: Request) -> Response:
    code, title = (request.state.form.get(name, "").strip() for name in ("code", "title"))
    series = await site_of(request).hub.series.add(code or None, title)
    return redirect(request, f"studio/series/{series.code}")


async def series_page(studio: Studio, request: Request) -> Response:
    hub, series = await _asked_for(request)
    found, top = await figures.figures(hub, series), (await hub.broker.leaders(series.uid)).top
    charted = [episode for episode in found["episodes"] if any(episode.retention)][-CHARTED_EPISODES:]
    base = site_of(request).url(request, "")
    return await asyncio.to_thread(
        render,
        request,
        "studio/series.html",
        series=found,
        stored={episode.code for episode in await hub.series.episodes(series)},
        leaders=[{"viewer": one[0], **row} for one, row in zip(in_order(top), leaderboard(top), strict=True)],
        charted=charted,
        top=round_top(max((max(episode.retention) for episode in charted), default=1)),
        base=base,
        is_local=urlsplit(base).hostname in ("localhost", "127.0.0.1", "::1"),
    )


async def download_standings(studio: Studio, request: Request) -> Response:
    hub, series = await _asked_for(request)
    return await streams.respond(figures.standings_csv(hub, series), f"{series.code}-standings")


async def download_episodes(studio: Studio, request: Request) -> Response:
    found = await figures.figures(*await _asked_for(request))
    return download(figures.episodes_csv(found), CSV, found["series"], "-figures.csv")


async def download_series_questions(studio: Studio, request: Request) -> Response:
    found = await figures.figures(*await _asked_for(request))
    return download(figures.questions_csv(found), CSV, found["series"], "-questions.csv")


async def remove_series_viewer(studio: Studio, request: Request) -> Response:
    (hub, series), viewer = await _asked_for(request), request.state.form.get("viewer", "")
    if await hub.broker.find_viewer(series.uid, viewer) is None:
        raise RefusedError("unknown_viewer", _("that viewer has left the series"))
    await hub.roster.ban(series, viewer)
    return redirect(request, f"studio/series/{series.code}")


async def delete_studio_series(studio: Studio, request: Request) -> Response:
    hub, series = await _asked_for(request)
    await hub.delete_session(series)
    return redirect(request, "studio/series")


async def _asked_for(request: Request) -> tuple[Hub, SessionRecord]:
    hub = site_of(request).hub
    return hub, await hub.series.get(request.path_params["code"])


_ONE = "/series/{code}"
ROUTES = [
    Endpoint("GET", "/series", all_series_page, "host", "The series", PAGE),
    Endpoint("POST", "/series", add_studio_series, "editor", "Start a series with `title` and `code`", None, FORM, 303),
    Endpoint("GET", _ONE, series_page, "host", "A series' code, standings and figures", PAGE),
    Endpoint("GET", f"{_ONE}/standings.csv", download_standings, "host", "Its standings", CSV),
    Endpoint("GET", f"{_ONE}/figures.csv", download_episodes, "host", "Its episodes' figures", CSV),
    Endpoint("GET", f"{_ONE}/questions.csv", download_series_questions, "host", "Its questions, hardest first", CSV),
    Endpoint("POST", f"{_ONE}/remove", remove_series_viewer, "host", "Remove `viewer` from it", None, FORM, 303),
    Endpoint("POST", f"{_ONE}/delete", delete_studio_series, "editor", "Delete it with its episodes", status=303),
]
