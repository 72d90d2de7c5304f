"""The editor's page and what it asks of the server, and the draft as sheets and on paper."""

import asyncio
import re

from starlette.requests import Request
from starlette.responses import Response

from sidecue_core.track import MAX_TRACK_BYTES
from sidecue_server.bodies import json_response, read_json
from sidecue_server.site import ApiError
from sidecue_server.studio.context import Routes, Studio, download
from sidecue_server.studio.drafts import Change
from sidecue_server.studio.login import render
from sidecue_server.studio.uploads import LIMITS, received

MAX_QUERY_LENGTH = 200

_SHEETS = {
    "csv": "text/csv",
    "vtt": "text/vtt",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


async def editor_page(studio: Studio, request: Request) -> Response:
    return await asyncio.to_thread(
        render, request, "studio/editor.html", show=await studio.show(request), limits=LIMITS
    )


async def get_draft(studio: Studio, request: Request) -> Response:
    """The job is read before the entries, so a job that is reported as finished comes with its cues."""
    show, since = await studio.show(request), _number(request, "since")
    revision, entries = await asyncio.to_thread(
        studio.library.drafts.entries, show.id, None if since is None else int(since)
    )
    return json_response({"job": show.job, "analysed": show.analysed, "revision": revision, "entries": entries})


async def change_draft(studio: Studio, request: Request) -> Response:
    changes = await read_json(request, list[Change], limit=MAX_TRACK_BYTES)
    stamps, conflicts = await asyncio.to_thread(studio.library.drafts.apply, request.path_params["show"], changes)
    return json_response({"stamps": stamps, "conflicts": conflicts})


async def get_analysis(studio: Studio, request: Request) -> Response:
    show, jobs = await studio.show(request), studio.library.jobs
    findings, transcript = await asyncio.to_thread(lambda: (jobs.findings(show.id), jobs.transcript(show.id)))
    notes = [*(warning for kept in show.files.values() for warning in kept.warnings), *findings.notes]
    return json_response({"seconds": findings.seconds, "notes": notes, "transcript": transcript})


async def suggest(studio: Studio, request: Request) -> Response:
    show, near, kind = await studio.show(request), _number(request, "near"), request.query_params.get("kind")
    return json_response(await asyncio.to_thread(studio.library.drafts.suggestions, show.id, near or 0, kind))


async def find_entities(studio: Studio, request: Request) -> Response:
    show, typed = await studio.show(request), request.query_params.get("name", "")[:MAX_QUERY_LENGTH]
    return Response(await studio.clerks.call("find_entities", show.id, typed), media_type="application/json")


async def read_sheet(studio: Studio, request: Request) -> Response:
    show = await studio.show(request)
    async with received(request, studio.library, show, "sheet") as (path, name):
        return Response(await studio.clerks.call("read_sheet", show.id, path, name), media_type="application/json")


async def write_sheet(studio: Studio, request: Request) -> Response:
    show, form = await studio.show(request), request.path_params["form"]
    if form not in _SHEETS:
        raise ApiError(404, "not_found", f"expected one of {', '.join(_SHEETS)}")
    data = await studio.clerks.call("write_sheet", show.id, f".{form}")
    return download(data, _SHEETS[form], show.details.title, f".{form}")


async def paper_page(studio: Studio, request: Request) -> Response:
    show, library = await studio.show(request), studio.library

    def page() -> Response:
        questions = [cue for cue in library.drafts.cues(show.id) if cue.kind in ("quiz", "poll")]
        unread = sum(cue.kind in ("quiz", "poll") for cue in library.drafts.cues(show.id, ["open"]))
        spoken = library.jobs.findings(show.id).language
        return render(request, "studio/paper.html", show=show, questions=questions, unread=unread, spoken=spoken)

    return await asyncio.to_thread(page)


def _number(request: Request, name: str) -> float | None:
    text = request.query_params.get(name)
    if text is not None and not re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):
        raise ApiError(400, "bad_request", f"expected `{name}` to be a number")
    return None if text is None else float(text)


ROUTES: Routes = [
    ("GET", "/shows/{show}", editor_page),
    ("GET", "/shows/{show}/draft", get_draft),
    ("POST", "/shows/{show}/draft", change_draft),
    ("GET", "/shows/{show}/analysis", get_analysis),
    ("GET", "/shows/{show}/suggestions", suggest),
    ("GET", "/shows/{show}/entities", find_entities),
    ("POST", "/shows/{show}/sheet", read_sheet),
    ("GET", "/shows/{show}/cues.{form}", write_sheet),
    ("GET", "/shows/{show}/paper", paper_page),
]
