"""A request's body, streamed to disk."""

import asyncio
import os
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import BinaryIO

from starlette.requests import Request

from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB
from sidecue_server.bodies import BODY_SILENCE_SECONDS
from sidecue_server.site import ApiError
from sidecue_server.studio.staging import Staging, Upload

GIB = 1024 * MIB
LIMITS = {"video": 20 * GIB, "subtitles": 32 * MIB, "glossary": 64 * MIB, "sheet": 64 * MIB}
RESERVE_BYTES = 256 * MIB
"""What an upload must leave free, since live sessions store their answers on the same disk."""


def size_in_words(size: int) -> str:
    unit, name = next(pair for pair in ((GIB, "GiB"), (MIB, "MiB"), (1024, "KiB"), (1, "bytes")) if size >= pair[0])
    return f"{round(size / unit, 1):g} {name}"


@asynccontextmanager
async def received(request: Request, staging: Staging, kind: str) -> AsyncIterator[tuple[Upload, str]]:
    """The upload, and the name that the operator knows it by. Unless it is made ready, it is deleted afterwards."""
    typed = re.split(r"[/\\]", request.query_params.get("name", "")[-200:])[-1]
    name = "".join(filter(str.isprintable, typed)).strip() or f"the {kind}"
    too_large = ApiError(413, "too_large", f"{name}: larger than the limit of {size_in_words(LIMITS[kind])}")
    if (announced := int(request.headers.get("content-length", 0))) > LIMITS[kind]:
        raise too_large
    # A backup would take a file with one of these endings for the server's own, and leave it out.
    suffix = re.search(r"\.(?!(?:lock|partial|sqlite)$)[a-z0-9]{1,8}$", name.lower())
    upload = None
    try:
        upload = await asyncio.to_thread(staging.begin, suffix[0] if suffix and kind != "glossary" else "")
        with await asyncio.to_thread(upload.path.open, "xb") as file:
            await asyncio.to_thread(_write, file, b"", announced)
            size, pending = 0, bytearray()
            async with asyncio.timeout(BODY_SILENCE_SECONDS) as silence:
                async for chunk in request.stream():
                    if (size := size + len(chunk)) > LIMITS[kind]:
                        raise too_large
                    pending += chunk
                    if len(pending) >= MIB:
                        await asyncio.to_thread(_write, file, pending)
                        pending.clear()
                    silence.reschedule(asyncio.get_running_loop().time() + BODY_SILENCE_SECONDS)
            await asyncio.to_thread(_write, file, pending)
            await asyncio.to_thread(os.fsync, file.fileno())
        if not size:
            raise SidecueError("the file is empty", file=name)
        yield upload, name
    except TimeoutError:
        raise ApiError(408, "timeout", f"{name}: nothing came for {BODY_SILENCE_SECONDS} s") from None
    except OSError as error:
        raise ApiError(507, "not_stored", f"{name}: cannot be stored: {error.strerror}") from error
    finally:
        if upload:
            await asyncio.to_thread(upload.close)


def _write(file: BinaryIO, data: bytes | bytearray, to_come: int = 0) -> None:
    if shutil.disk_usage(file.name).free - len(data) - to_come < RESERVE_BYTES:
        raise OSError(0, "the server's disk has no room for it")
    file.write(data)
    file.flush()
