"""Fixing a draft as a version."""

import asyncio
import hashlib

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from sidecue_analysis.subtitles import as_webvtt
from sidecue_analysis.transcript import shifted
from sidecue_core.cues import Cue
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB
from sidecue_core.track import MAX_TRACK_BYTES
from sidecue_server.bodies import read_json
from sidecue_server.site import ApiError, site_of
from sidecue_server.studio.context import Endpoint, Studio, who
from sidecue_server.studio.drafts import ON_AIR
from sidecue_server.studio.library import Library, changed_elsewhere, unchanged
from sidecue_server.studio.records import Show
from sidecue_server.studio.strings import _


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
    before, after = None, 0
    for last in (await asyncio.to_thread(studio.library.versions, show.id))[:1]:
        before, after = await hub.broker.show(last.live), last.number
        is_same = last.digest == digest if last.digest else (last.revision, last.cues) == (show.revision, len(cues))
        if is_same and before:
            await asyncio.to_thread(studio.library.confirm_version, show, last.number)
            raise unchanged()
    media = studio.library.path(show, "video") or show.details.media
    live = await hub.shows.add(
        cues, title=show.details.title, media=media, captions=captions, duration=duration, family=show.id
    )
    try:
        if before and before.options:
            await hub.shows.fix_options(live.id, before.options)
        await asyncio.to_thread(studio.library.add_version, show, live.id, len(cues), digest, after, who(request))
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


ROUTES = [Endpoint("POST", "/shows/{show}/versions", publish, "editor", "Publish the draft", None, Publication, 204)]
