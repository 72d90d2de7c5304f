"""The desk's routes. Drafts are read in threads, and everything else in child processes."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sidecue_core.cues import Cue, validate_body
from sidecue_core.files import MIB
from sidecue_server.archive.pool import Pool
from sidecue_server.bodies import MAX_JSON_BYTES, json_response, read_body, read_json
from sidecue_server.desk.drafts import MAX_TEXT, Draft, Drafts, check_length
from sidecue_server.desk.researcher import Researcher, Sources
from sidecue_server.extension import Extension
from sidecue_server.media import MediaResponse
from sidecue_server.site import ApiError
from sidecue_server.studio.library import Library
from sidecue_server.studio.login import operator_only
from sidecue_server.studio.rendering import render

MAX_BODY_BYTES = 2 * MIB
CALL_SECONDS = 60


class _Text(Struct):
    text: str


class _NewCue(Struct):
    start: float
    end: float
    body: dict[str, Any]


class _Desk:
    """A long draft's analysis never holds up a search, since each has a process of its own."""

    def __init__(self, sources: Sources) -> None:
        self._drafts, self._library = Drafts(sources.data), Library(sources.data)
        self._reader, self._searcher = (Pool(partial(Researcher, sources), 1, CALL_SECONDS) for _ in range(2))
        self._land: bytes | None = None

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            await self._reader.close()
            await self._searcher.close()
            self._drafts.close()
            self._library.close()

    async def page(self, request: Request) -> Response:
        return render(request, "desk/desk.html")

    async def drafts(self, request: Request) -> Response:
        return json_response(await asyncio.to_thread(self._drafts.listed))

    async def draft(self, request: Request) -> Response:
        return json_response(await asyncio.to_thread(self._drafts.get, request.path_params["draft"]))

    async def save(self, request: Request) -> Response:
        draft = await read_json(request, Draft, limit=MAX_BODY_BYTES)
        revision = await asyncio.to_thread(self._drafts.save, request.path_params["draft"], draft)
        return json_response({"revision": revision})

    async def delete(self, request: Request) -> Response:
        seen = await read_json(request, Draft)
        await asyncio.to_thread(self._drafts.delete, request.path_params["draft"], seen.revision)
        return Response(status_code=204)

    async def suggest(self, request: Request) -> Response:
        text = (await read_json(request, _Text, limit=MAX_BODY_BYTES)).text
        check_length("characters", len(text), MAX_TEXT)
        return _json(await self._reader.call("suggest", text))

    async def search(self, request: Request) -> Response:
        return _json(await self._searcher.call("search", await read_body(request, MAX_JSON_BYTES)))

    async def land(self, request: Request) -> Response:
        self._land = self._land or await self._searcher.call("land")
        return _json(self._land)

    async def text(self, request: Request) -> Response:
        if found := await self._searcher.call("text", request.path_params["item"]):
            return _json(found)
        raise ApiError(404, "not_found", "the archive no longer has this item")

    async def media(self, request: Request) -> Response:
        if path := await self._searcher.call("media", request.path_params["item"]):
            return MediaResponse(path)
        raise ApiError(404, "not_found", "the server cannot find the item's media")

    async def shows(self, request: Request) -> Response:
        shows = await asyncio.to_thread(self._library.shows)
        return json_response([{"id": show.id, "title": show.details.title} for show in shows])

    async def add_cue(self, request: Request) -> Response:
        """The id comes from the content and the start, so a second click adds no second cue."""
        asked = await read_json(request, _NewCue, limit=MAX_BODY_BYTES)
        validate_body(asked.body)
        id = "desk-" + hashlib.sha256(msgspec.json.encode([asked.start, asked.body])).hexdigest()[:12]
        cue = Cue(id, asked.start, asked.end, asked.body)
        await asyncio.to_thread(self._library.add_cue, request.path_params["show"], cue)
        return json_response({"id": id}, 201)


def _json(encoded: bytes | None) -> Response:
    return Response(encoded, media_type="application/json")


def extension(sources: Sources) -> Extension:
    """It needs the studio's extension beside it, for the login."""
    desk = _Desk(sources)
    routes = [
        ("GET", "", desk.page),
        ("GET", "/drafts", desk.drafts),
        ("GET", "/drafts/{draft}", desk.draft),
        ("PUT", "/drafts/{draft}", desk.save),
        ("DELETE", "/drafts/{draft}", desk.delete),
        ("POST", "/suggestions", desk.suggest),
        ("POST", "/search", desk.search),
        ("GET", "/land", desk.land),
        ("GET", "/items/{item}", desk.text),
        ("GET", "/items/{item}/media", desk.media),
        ("GET", "/shows", desk.shows),
        ("POST", "/shows/{show}/cues", desk.add_cue),
    ]
    return Extension(
        [Route(f"/desk{path}", operator_only(handler), methods=[method]) for method, path, handler in routes],
        desk.lifespan,
    )
