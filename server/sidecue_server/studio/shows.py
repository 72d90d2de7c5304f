"""The library's pages: adding a show, its files and settings, and the corrections kept for later shows."""

import asyncio
from typing import cast, get_args

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.bodies import json_response, read_json
from sidecue_server.live.broker import SESSION_PAGE
from sidecue_server.media import MediaResponse
from sidecue_server.site import ApiError, site_of
from sidecue_server.studio.context import Routes, Studio, download
from sidecue_server.studio.login import redirect, render
from sidecue_server.studio.records import Details, Role
from sidecue_server.studio.uploads import LIMITS, received, size_in_words

ON_AIR_MS = 120_000

_FORM = {"limits": LIMITS, "size_in_words": size_in_words}


class Revision(Struct):
    details: Details
    revised: int


async def library_page(studio: Studio, request: Request) -> Response:
    def page() -> Response:
        shows, counts = studio.library.shows(), studio.library.drafts.counts()
        latest = {show.id: next(iter(studio.library.versions(show.id)), None) for show in shows}
        return render(request, "studio/library.html", shows=shows, counts=counts, latest=latest, **_FORM)

    return await asyncio.to_thread(page)


async def list_jobs(studio: Studio, request: Request) -> Response:
    return json_response({show.id: show.job for show in await asyncio.to_thread(studio.library.shows) if show.job.busy})


async def add_show(studio: Studio, request: Request) -> Response:
    show = await asyncio.to_thread(studio.library.create, await read_json(request, Details))
    return json_response({"id": show}, 201)


async def settings_page(studio: Studio, request: Request) -> Response:
    show = await studio.show(request)
    findings = await asyncio.to_thread(studio.library.jobs.findings, show.id)
    return await asyncio.to_thread(render, request, "studio/settings.html", show=show, findings=findings, **_FORM)


async def revise(studio: Studio, request: Request) -> Response:
    asked, show = await read_json(request, Revision), await studio.show(request)
    await asyncio.to_thread(studio.library.revise, show.id, asked.details, asked.revised)
    return json_response({"revised": (await studio.show(request)).revised})


async def attach(studio: Studio, request: Request) -> Response:
    role, show = _role(request), await studio.show(request)
    async with received(request, studio.library, show, role) as (path, name):
        attachment = await studio.clerks.call("inspect", role, path, name)
        await asyncio.to_thread(studio.library.attach, show.id, role, attachment)
    return Response(status_code=204)


async def detach(studio: Studio, request: Request) -> Response:
    await asyncio.to_thread(studio.library.attach, request.path_params["show"], _role(request), None)
    return Response(status_code=204)


async def generate(studio: Studio, request: Request) -> Response:
    await asyncio.to_thread(studio.library.jobs.enqueue, (await studio.show(request)).id)
    return Response(status_code=204)


async def video(studio: Studio, request: Request) -> Response:
    path = studio.library.path(await studio.show(request), "video")
    if path is None or not await asyncio.to_thread(path.is_file):
        raise ApiError(404, "not_found", "the show has no video on this server")
    return MediaResponse(path)


async def glossary_template(studio: Studio, request: Request) -> Response:
    show = await studio.show(request)
    data = await studio.clerks.call("glossary_template", show.id)
    return download(data, "text/csv", show.details.title, "-glossary.csv")


async def delete_show(studio: Studio, request: Request) -> Response:
    show, hub = await studio.show(request), site_of(request).hub
    versions = await asyncio.to_thread(studio.library.versions, show.id)
    live = {version.live for version in versions}
    while sessions := await hub.broker.find_sessions(lambda one: one.show in live, SESSION_PAGE):
        if any(session.active > hub.broker.now() - ON_AIR_MS for session in sessions):
            raise ApiError(409, "in_use", "this show was on air in the last two minutes; wait, or delete its session")
        for session in sessions:
            await hub.delete_session(session)
    for version in versions:
        if await hub.broker.show(version.live) and not await hub.broker.delete_show(version.live):
            raise ApiError(409, "in_use", "a session has just been started on this show")
    await asyncio.to_thread(studio.library.delete, show.id)
    return redirect(request, "studio")


async def corrections_page(studio: Studio, request: Request) -> Response:
    kept = await asyncio.to_thread(studio.library.kept_corrections)
    return await asyncio.to_thread(render, request, "studio/corrections.html", corrections=kept)


async def forget_correction(studio: Studio, request: Request) -> Response:
    await asyncio.to_thread(studio.library.forget_correction, request.state.form.get("entity", ""))
    return redirect(request, "studio/corrections")


def _role(request: Request) -> Role:
    if request.path_params["role"] not in get_args(Role):
        raise ApiError(404, "not_found", f"expected one of {', '.join(get_args(Role))}")
    return cast(Role, request.path_params["role"])


ROUTES: Routes = [
    ("GET", "", library_page),
    ("GET", "/jobs", list_jobs),
    ("POST", "/shows", add_show),
    ("GET", "/shows/{show}/settings", settings_page),
    ("POST", "/shows/{show}/settings", revise),
    ("POST", "/shows/{show}/files/{role}", attach),
    ("DELETE", "/shows/{show}/files/{role}", detach),
    ("POST", "/shows/{show}/generate", generate),
    ("GET", "/shows/{show}/video", video),
    ("GET", "/shows/{show}/glossary.csv", glossary_template),
    ("POST", "/shows/{show}/delete", delete_show),
    ("GET", "/corrections", corrections_page),
    ("POST", "/corrections/forget", forget_correction),
]
