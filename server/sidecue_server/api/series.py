"""Routes for series."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.api import figures, replies, streams
from sidecue_server.api.operation import Operation
from sidecue_server.bodies import json_response, read_json
from sidecue_server.live import Hub, RefusedError, SessionRecord
from sidecue_server.site import site_of


class NewSeries(Struct):
    series: str | None = None
    title: str = ""


async def add_series(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    asked = await read_json(request, NewSeries)
    return json_response(await _describe(request, await site.hub.series.add(asked.series, asked.title)), 201)


async def list_series(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    return json_response({"series": [await _describe(request, one) for one in await site.hub.series.all()]})


async def get_series(request: Request) -> Response:
    _, series = await _asked_for(request)
    return json_response(await _describe(request, series))


async def delete_series(request: Request) -> Response:
    hub, series = await _asked_for(request)
    await hub.delete_session(series)
    return Response(status_code=204)


async def get_standings(request: Request) -> Response:
    return await streams.respond(streams.as_json({}, figures.standings_pages(*await _asked_for(request))))


async def get_standings_csv(request: Request) -> Response:
    hub, series = await _asked_for(request)
    return await streams.respond(figures.standings_csv(hub, series), f"{series.code}-standings")


async def remove_from_series(request: Request) -> Response:
    (hub, series), viewer = await _asked_for(request), request.path_params["viewer"]
    if await hub.broker.find_viewer(series.uid, viewer) is None:
        raise RefusedError("unknown_viewer", "the series has no such viewer")
    await hub.roster.ban(series, viewer)
    return Response(status_code=204)


async def get_figures(request: Request) -> Response:
    return json_response(await figures.figures(*await _asked_for(request)))


async def get_figures_csv(request: Request) -> Response:
    found = await figures.figures(*await _asked_for(request))
    return Response(figures.episodes_csv(found), 200, streams.attachment(f"{found['series']}-figures"), "text/csv")


async def get_series_questions_csv(request: Request) -> Response:
    found = await figures.figures(*await _asked_for(request))
    return Response(figures.questions_csv(found), 200, streams.attachment(f"{found['series']}-questions"), "text/csv")


async def _asked_for(request: Request) -> tuple[Hub, SessionRecord]:
    site = site_of(request)
    site.require_operator(request)
    return site.hub, await site.hub.series.get(request.path_params["code"])


async def _describe(request: Request, series: SessionRecord) -> replies.Series:
    site = site_of(request)
    return replies.Series(
        series=series.code,
        title=series.series_title or "",
        join_url=site.url(request, f"join/{series.code}"),
        created=series.created,
        active=series.active,
        episodes=[episode.code for episode in await site.hub.series.episodes(series)],
    )


_ONE = "/api/series/{code}"
OPERATIONS = [
    Operation("POST", "/api/series", add_series, "operator", "Start a series", replies.Series, NewSeries, 201),
    Operation("GET", "/api/series", list_series, "operator", "List the series", replies.SeriesList),
    Operation("GET", _ONE, get_series, "operator", "A series and its episodes", replies.Series),
    Operation("DELETE", _ONE, delete_series, "operator", "Delete a series and its episodes", status=204),
    Operation("GET", f"{_ONE}/standings", get_standings, "operator", "Scores over all episodes", replies.Standings),
    Operation("GET", f"{_ONE}/standings.csv", get_standings_csv, "operator", "The standings as a table", "text/csv"),
    Operation("DELETE", f"{_ONE}/viewers/{{viewer}}", remove_from_series, "operator", "Remove a viewer", status=204),
    Operation("GET", f"{_ONE}/figures", get_figures, "operator", "Audience and hardest questions", replies.Figures),
    Operation("GET", f"{_ONE}/figures.csv", get_figures_csv, "operator", "Figures, a row an episode", "text/csv"),
    Operation("GET", f"{_ONE}/questions.csv", get_series_questions_csv, "operator", "Hardest first", "text/csv"),
]
