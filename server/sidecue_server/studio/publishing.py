"""Fixing a draft as a version, and putting a version on air."""

import asyncio
import hashlib
from functools import partial

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from sidecue_analysis.subtitles.writer import as_webvtt
from sidecue_core.cues import Cue
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB
from sidecue_core.track import MAX_TRACK_BYTES
from sidecue_server.bodies import read_json
from sidecue_server.live.records import MAX_DELAY, Options
from sidecue_server.site import ApiError, site_of
from sidecue_server.studio.context import PAGE, Endpoint, Studio, who
from sidecue_server.studio.drafts import ON_AIR
from sidecue_server.studio.library import Library, changed_elsewhere
from sidecue_server.studio.login import FORM, host_key
from sidecue_server.studio.records import Show, Version, shifted
from sidecue_server.studio.rendering import redirect, render
from sidecue_server.studio.sessions import listed_sessions, live_guessable
from sidecue_server.studio.strings import _

LISTED_SESSIONS = 50

_SWITCHES = ("speed_points", "nicknames", "pause_for_questions", "projector")


class Publication(Struct):
    """`revision` is the draft that the operator saw. `unread` also airs the cues that nobody has reviewed."""

    revision: int
    unread: bool = False


async def publish(studio: Studio, request: Request) -> Response:
    asked, show, hub = await read_json(request, Publication), await studio.show(request), site_of(request).hub
    if show.job.busy:
        raise ApiError(409, "busy", _("cues are being generated; publish when they are ready"))
    if show.revision != asked.revision:
        raise changed_elsewhere()
    cues, captions, duration = await asyncio.to_thread(_contents, studio.library, show, asked.unread)
    digest = await asyncio.to_thread(_digest, show, cues, captions)
    for last in (await asyncio.to_thread(studio.library.versions, show.id))[:1]:
        is_same = last.digest == digest if last.digest else (last.revision, last.cues) == (show.revision, len(cues))
        if is_same and await hub.broker.show(last.live):
            await asyncio.to_thread(studio.library.confirm_version, show, last.number)
            raise ApiError(409, "unchanged", _("the last version is just like this, so there is nothing to publish"))
    media = studio.library.path(show, "video") or show.details.media
    live = await hub.shows.add(
        cues, title=show.details.title, media=media, captions=captions, duration=duration, family=show.id
    )
    try:
        await asyncio.to_thread(studio.library.add_version, show, live.id, len(cues), digest, who(request))
    except Exception:
        await hub.broker.delete_show(live.id)
        raise
    site_of(request).fingerprints.prepare(live)
    return Response(status_code=204)


def _contents(library: Library, show: Show, unread: bool) -> tuple[list[Cue], bytes | None, float]:
    cues = library.drafts.cues(show.id, ON_AIR if unread else ["accepted"])
    if not cues:
        raise SidecueError(_("there is no cue to publish; accept or add some first"))
    if sum(len(msgspec.json.encode(cue)) for cue in cues) > MAX_TRACK_BYTES:
        raise SidecueError(f"the cues are larger than the limit of {MAX_TRACK_BYTES // MIB} MiB; remove some pictures")
    captions = shifted(library.jobs.captions(show.id), library.drafts.shift(show.id))
    known = show.files["video"].duration if "video" in show.files else None
    duration = known or max([*(cue.end for cue in cues), *(one.end for one in captions)])
    return cues, as_webvtt(captions) if captions else None, duration


def _digest(show: Show, cues: list[Cue], captions: bytes | None) -> str:
    video = show.files["video"].file if "video" in show.files else show.details.media
    digest = hashlib.sha256(msgspec.json.encode([show.details.title, video, captions]))
    for cue in cues:
        digest.update(msgspec.json.encode(cue, order="sorted"))
    return digest.hexdigest()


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
        guessable={
            one.live for one in versions if one.live in live and await live_guessable(studio, request, one.live)
        },
        most=LISTED_SESSIONS,
        max_delay=MAX_DELAY,
    )


async def start_version(studio: Studio, request: Request) -> Response:
    form, version = request.state.form, await _version(studio, request)
    chosen = {name: name in form for name in _SWITCHES}
    try:
        options = msgspec.convert({**chosen, "delay": form.get("delay") or "0"}, Options, strict=False)
    except msgspec.ValidationError as error:
        raise SidecueError(f"expected a delay of 0 to {MAX_DELAY} seconds") from error
    code, hub = form.get("code", "").strip() or None, site_of(request).hub
    record, _ = await hub.start_session(version.live, code, options, key_for=partial(host_key, request))
    return redirect(request, f"studio/sessions/{record.code}")


async def open_version(studio: Studio, request: Request) -> Response:
    await site_of(request).hub.shows.set_open((await _version(studio, request)).live, "open" in request.state.form)
    return redirect(request, f"studio/shows/{request.path_params['show']}/air")


async def _version(studio: Studio, request: Request) -> Version:
    for version in await asyncio.to_thread(studio.library.versions, request.path_params["show"]):
        if str(version.number) == request.path_params["number"]:
            return version
    raise ApiError(404, "not_found", "there is no such version")


ROUTES = [
    Endpoint("POST", "/shows/{show}/versions", publish, "editor", "Publish the draft", None, Publication, 204),
    Endpoint("GET", "/shows/{show}/air", air_page, "host", "A show's versions and sessions", PAGE),
    Endpoint(
        "POST", "/shows/{show}/versions/{number}/sessions", start_version, "host", "Start a session", None, FORM, 303
    ),
    Endpoint(
        "POST",
        "/shows/{show}/versions/{number}/open",
        open_version,
        "editor",
        "Open a version on demand, or close it",
        None,
        FORM,
        303,
    ),
]
