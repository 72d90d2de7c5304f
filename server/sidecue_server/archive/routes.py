"""Checks the key, and passes the request to a child process. Nothing here opens the archive or reads a layer."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, compile_path

from sidecue_core.errors import Warn
from sidecue_core.files import MIB
from sidecue_server.archive.pool import Pool
from sidecue_server.bodies import read_body, read_json
from sidecue_server.extension import Extension
from sidecue_server.site import ApiError, bearer, site_of

MAX_RESULT_BYTES = 16 * MIB
MAX_BODY_BYTES = 64 << 10
MAX_ANNOTATE_CHARACTERS = 100_000
CALL_SECONDS = 60


class _Call(NamedTuple):
    """A route that `Calls` answers. Either kind of key reads, and only an analyser's key works on its queue."""

    method: Literal["GET", "PUT", "POST"]
    path: str
    name: str
    summary: str


_CALLS = [
    _Call("GET", "/api/search", "search", "Search the archive's items or segments"),
    _Call("GET", "/api/items/{item}", "item", "An item's metadata, the names of its layers, and its tasks"),
    _Call("GET", "/api/items/{item}/document", "document", "An item's views and layers"),
    _Call("GET", "/api/items/{item}/layers/{layer}", "layer", "One layer"),
    _Call("GET", "/api/items/{item}/results", "results", "An item's entities, keyphrases and segments, flattened"),
    _Call("GET", "/api/items/{item}/similar", "similar", "Items like this one"),
    _Call("GET", "/api/items/{item}/media", "media", "An item's video or sound"),
    _Call("GET", "/api/queues", "status", "Each queue's counts and failures"),
    _Call("PUT", "/api/queues/{queue}", "declare", "Declare an outside analyser's version and the layers it needs"),
    _Call("POST", "/api/queues/{queue}/claim", "claim", "Lease a batch of due items"),
    _Call("POST", "/api/leases/{lease}/renew", "renew", "Keep a lease for longer"),
    _Call("POST", "/api/leases/{lease}/result", "result", "Store a layer"),
    _Call("POST", "/api/leases/{lease}/failure", "failure", "Report that an item could not be analysed"),
]
_WITH_QUERY = ("search", "similar", "document")


class _Text(Struct):
    text: Annotated[str, Meta(max_length=MAX_ANNOTATE_CHARACTERS)]
    language: Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})?$")] | None = None
    want: Annotated[list[str], Meta(max_length=50)] = []


def extension(store: str | Path, index: str | Path, index_queue: str, runner: Callable[[Warn], object]) -> Extension:
    """The routes of the archive at these locations. `runner` makes the analysers, in a child process."""
    archive = Pool(partial(_make_calls, store, index, index_queue), 2, CALL_SECONDS)
    analysers = Pool(runner, 1, CALL_SECONDS)

    async def annotate(request: Request) -> Response:
        await _caller(request, archive)
        asked = await read_json(request, _Text, limit=12 * MAX_ANNOTATE_CHARACTERS + MAX_BODY_BYTES)
        reply = await analysers.call("annotate", asked.text, asked.language, asked.want)
        return Response(reply, media_type="application/json")

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        try:
            yield
        finally:
            await archive.close()
            await analysers.close()

    routes = [Route(call.path, _endpoint(call, archive), methods=[call.method]) for call in _CALLS]
    described = [*_CALLS, _Call("POST", "/api/annotate", "annotate", "Analyse a text")]
    return Extension(
        routes=[*routes, Route("/api/annotate", annotate, methods=["POST"])],
        lifespan=lifespan,
        openapi={call.path: {call.method.lower(): _operation(call)} for call in described},
    )


def _make_calls(store: str | Path, index: str | Path, index_queue: str, warn: Warn) -> object:
    from sidecue_server.archive.calls import Calls

    return Calls(store, index, index_queue, warn)


async def _caller(request: Request, archive: Pool) -> str | None:
    """The queue that the caller's key opens, or None for the operator."""
    if (key := bearer(request)) and key.startswith("analyser-"):
        status, reply = await archive.call("answer", "queue_of", {"key": key})
        if status != 200:
            raise ApiError(503, "unavailable", "the archive cannot be reached")
        if queue := msgspec.json.decode(reply):
            return str(queue)
    site_of(request).require_operator(request)
    return None


def _endpoint(call: _Call, archive: Pool) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        queue = await _caller(request, archive)
        arguments: dict[str, Any] = dict(request.path_params)
        if call.name in _WITH_QUERY:
            arguments["query"] = request.url.query
        if call.method != "GET":
            if queue is None or arguments.setdefault("queue", queue) != queue:
                raise ApiError(403, "forbidden", "this needs the analyser's own key, from `sidecue keys add NAME`")
            arguments["body"] = await read_body(request, MAX_RESULT_BYTES if call.name == "result" else MAX_BODY_BYTES)
        status, reply = await archive.call("answer", call.name, arguments)
        if call.name == "media" and status == 200:
            return FileResponse(msgspec.json.decode(reply))
        return Response(reply, status, media_type="application/json")

    return endpoint


def _operation(call: _Call) -> dict[str, Any]:
    names, reads = compile_path(call.path)[2], call.method == "GET" or call.name == "annotate"
    return {
        "summary": call.summary,
        "description": "Needs an analyser's key" + (", or the operator's." if reads else "."),
        "parameters": [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in names],
        "responses": {"200": {"description": "Done"}},
    }
