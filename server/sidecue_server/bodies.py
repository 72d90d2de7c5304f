"""Reading requests within a limit, and writing JSON."""

import asyncio
from typing import TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.site import ApiError

MAX_JSON_BYTES = 64 * 1024
BODY_SILENCE_SECONDS = 30

Body = TypeVar("Body")


async def read_body(request: Request, limit: int) -> bytes:
    too_large = ApiError(413, "too_large", f"the body may have at most {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SILENCE_SECONDS) as silence:
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
                silence.reschedule(asyncio.get_running_loop().time() + BODY_SILENCE_SECONDS)
    except TimeoutError:
        raise ApiError(408, "timeout", f"nothing of the body came for {BODY_SILENCE_SECONDS} s") from None
    return bytes(body)


async def read_json(request: Request, kind: type[Body], *, limit: int = MAX_JSON_BYTES) -> Body:
    """An empty body counts as `{}`."""
    try:
        return msgspec.json.decode(await read_body(request, limit) or b"{}", type=kind)
    except RecursionError as error:
        raise ApiError(400, "bad_request", "the JSON is nested too deeply") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ApiError(400, "bad_request", str(error)[:300]) from error


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")
