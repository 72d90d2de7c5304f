"""Putting a version on air: in a session, on a schedule or on demand."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.live import MAX_BREAKS, MAX_DELAY, MAX_LAG, Script, Show, asked_afterwards, guesses
from sidecue_server.site import ApiError, site_of
from sidecue_server.studio.context import PAGE, Endpoint, Studio
from sidecue_server.studio.login import FORM
from sidecue_server.studio.rendering import redirect, render
from sidecue_server.studio.session_form import as_typed, fixed_options, hosted_options
from sidecue_server.studio.sessions import listed_sessions, live_guessable

LISTED_SESSIONS = 50


async def air_page(studio: Studio, request: Request) -> Response:
    show, site = await studio.show(request), site_of(request)
    versions = await asyncio.to_thread(studio.library.versions, show.id)
    live = {one.live: found for one in versions if (found := await site.hub.broker.show(one.live))}
    return await asyncio.to_thread(
        render,
        request,
        "studio/air.html",
        show=show,
        versions=versions,
        live={id: site.describe_show(request, one) for id, one in live.items()},
        sessions=await listed_sessions(site.hub.broker, lambda one: one.show in live, LISTED_SESSIONS),
        all_series=await site.hub.series.all(),
        guessable={id for id in live if await live_guessable(studio, request, id)},
        guesses={id: await asyncio.to_thread(_guesses, await site.hub.shows.script(id), live[id]) for id in live},
        most=LISTED_SESSIONS,
        limits={"delay": MAX_DELAY, "lag": MAX_LAG, "breaks": MAX_BREAKS},
        as_typed=as_typed,
    )


async def start_version(studio: Studio, request: Request) -> Response:
    form, show, hub = request.state.form, await _version(studio, request), site_of(request).hub
    code, options = form.get("code", "").strip() or None, hosted_options(form, show.duration, hub.broker.now())
    record, _key = await hub.start_session(show.id, code, options, derived=True)
    return redirect(request, f"studio/sessions/{record.code}")


async def open_version(studio: Studio, request: Request) -> Response:
    await site_of(request).hub.shows.set_open((await _version(studio, request)).id, "open" in request.state.form)
    return redirect(request, f"studio/shows/{request.path_params['show']}/air")


async def fix_version_options(studio: Studio, request: Request) -> Response:
    show = await _version(studio, request)
    options = fixed_options(request.state.form, show.duration, show.options)
    await site_of(request).hub.shows.fix_options(show.id, options)
    return redirect(request, f"studio/shows/{request.path_params['show']}/air")


def _guesses(script: Script, show: Show) -> tuple[int, int]:
    """How many guesses can be asked after their line, and how many cannot."""
    left = len(guesses(asked_afterwards(script, last=show.duration)))
    return len(guesses(script)) - left, left


async def _version(studio: Studio, request: Request) -> Show:
    for version in await asyncio.to_thread(studio.library.versions, request.path_params["show"]):
        if str(version.number) == request.path_params["number"]:
            return await site_of(request).hub.shows.get(version.live)
    raise ApiError(404, "not_found", "there is no such version")


_ONE = "/shows/{show}/versions/{number}"
ROUTES = [
    Endpoint("GET", "/shows/{show}/air", air_page, "host", "A show's versions and sessions", PAGE),
    Endpoint("POST", f"{_ONE}/sessions", start_version, "host", "Start or schedule a session", None, FORM, 303),
    Endpoint("POST", f"{_ONE}/open", open_version, "editor", "Open a version on demand, or close it", None, FORM, 303),
    Endpoint("POST", f"{_ONE}/options", fix_version_options, "editor", "Fix its options on demand", None, FORM, 303),
]
