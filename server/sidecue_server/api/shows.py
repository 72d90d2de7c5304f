"""Routes for shows and their media."""

import asyncio
import re
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from starlette.requests import Request
from starlette.responses import Response

from sidecue_core.track import MAX_TRACK_BYTES, read_track
from sidecue_server.api import on_demand, replies, streams
from sidecue_server.api.operation import Operation
from sidecue_server.bodies import json_response, read_body, read_json
from sidecue_server.live import MAX_TITLE_LENGTH, Options
from sidecue_server.media import MediaResponse
from sidecue_server.site import ApiError, bearer, site_of

MAX_URL_LENGTH = 2000


class ShowChange(Struct):
    open: bool | None = None
    options: dict[str, Any] | None = None


class NewPrivateSession(Struct):
    options: Options = field(default_factory=Options)


async def add_show(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    title, media, subtitles = request.query_params.get("title", ""), _url(request, "media"), _url(request, "subtitles")
    if len(title) > MAX_TITLE_LENGTH:
        raise ApiError(400, "bad_request", f"expected a `title` of at most {MAX_TITLE_LENGTH} characters")
    cues = await asyncio.to_thread(read_track, await read_body(request, MAX_TRACK_BYTES))
    show = await site.hub.shows.add(cues, title=title, media=media, subtitles=subtitles)
    return json_response(site.describe_show(request, show), 201)


async def list_shows(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    shows = sorted(await site.hub.broker.shows(), key=lambda show: -show.created)
    return json_response({"shows": [site.describe_show(request, show) for show in shows]})


async def get_show(request: Request) -> Response:
    site = site_of(request)
    find = site.hub.shows.get if bearer(request) and site.is_operator(request) else site.open_show
    return json_response(site.describe_show(request, await find(request.path_params["show"])))


async def change_show(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    asked, show = await read_json(request, ShowChange), await site.hub.shows.get(request.path_params["show"])
    if asked.open is None and asked.options is None:
        raise ApiError(400, "bad_request", "expected `open`, `options` or both")
    if asked.options is not None:
        show = await site.hub.shows.fix_options(show.id, asked.options)
    if asked.open is not None:
        show = await site.hub.shows.set_open(show.id, asked.open)
    return json_response(site.describe_show(request, show))


async def delete_show(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    show = await site.hub.shows.get(request.path_params["show"])
    if not await site.hub.broker.delete_show(show.id):
        raise ApiError(409, "in_use", "a session uses this show; delete its sessions first")
    return Response(status_code=204)


async def start_private_session(request: Request) -> Response:
    options = (await read_json(request, NewPrivateSession)).options
    started = await site_of(request).start_private_session(request, request.path_params["show"], options)
    return json_response(started, 201)


async def get_players(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    show = await site.hub.shows.get(request.path_params["show"])
    return await streams.respond(streams.as_json({}, on_demand.players(site.hub, show.id)))


async def get_players_csv(request: Request) -> Response:
    site = site_of(request)
    site.require_operator(request)
    show = await site.hub.shows.get(request.path_params["show"])
    return await streams.respond(on_demand.players_csv(site.hub, show.id), "on-demand-viewers")


async def get_video(request: Request) -> Response:
    file = (await site_of(request).hub.shows.get(request.path_params["show"])).media_file
    if file is None or not await asyncio.to_thread(Path(file).is_file):
        raise ApiError(404, "not_found", "the show has no media file on this server")
    return MediaResponse(file)


async def get_subtitles(request: Request) -> Response:
    hub = site_of(request).hub
    captions = await hub.broker.show_part((await hub.shows.get(request.path_params["show"])).id, "captions")
    if captions is None:
        raise ApiError(404, "not_found", "the show has no subtitles on this server")
    return Response(captions, media_type="text/vtt")


def _url(request: Request, name: str) -> str | None:
    url = request.query_params.get(name)
    if url and (len(url) > MAX_URL_LENGTH or not re.fullmatch(r"(?i)https?://\S+", url)):
        expected = f"an http or https URL of at most {MAX_URL_LENGTH:,} characters"
        raise ApiError(400, "bad_request", f"expected `{name}` to be {expected}")
    return url or None


_ONE = "/api/shows/{show}"
_DETAILS = ("title", "media", "subtitles")
OPERATIONS = [
    Operation("POST", "/api/shows", add_show, "operator", "Add a show", replies.Show, "text/vtt", 201, _DETAILS),
    Operation("GET", "/api/shows", list_shows, "operator", "List the shows", replies.Shows),
    Operation("GET", _ONE, get_show, "operator", "A show. An open one needs no key", replies.Show),
    Operation("PATCH", _ONE, change_show, "operator", "Set a show's on-demand play", replies.Show, ShowChange),
    Operation("DELETE", _ONE, delete_show, "operator", "Delete a show", status=204),
    Operation(
        "POST",
        f"{_ONE}/sessions",
        start_private_session,
        None,
        "Start a private session on an open show",
        replies.Started,
        NewPrivateSession,
        201,
    ),
    Operation("GET", f"{_ONE}/results", get_players, "operator", "All who played it on demand", replies.Players),
    Operation("GET", f"{_ONE}/viewers.csv", get_players_csv, "operator", "The same as a table", "text/csv"),
    Operation("GET", "/media/{show}/video", get_video, None, "A show's media file", "video/*"),
    Operation("GET", "/media/{show}/subtitles.vtt", get_subtitles, None, "A show's subtitles", "text/vtt"),
]
