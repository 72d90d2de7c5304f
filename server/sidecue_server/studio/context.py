"""What the studio's handlers share."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from sidecue_core.errors import Warn
from sidecue_server.archive.pool import Pool
from sidecue_server.studio.library import Library
from sidecue_server.studio.records import Show


@dataclass(frozen=True)
class Studio:
    """The library blocks, so it is used from threads. `clerks` run the methods of Clerk."""

    library: Library
    clerks: Pool

    async def show(self, request: Request) -> Show:
        return await asyncio.to_thread(self.library.get, request.path_params["show"])


Handler = Callable[[Studio, Request], Awaitable[Response]]
Routes = list[tuple[str, str, Handler]]
"""The method, the path after `/studio`, and the handler."""


def download(data: bytes, media_type: str, title: str, suffix: str) -> Response:
    name = "-".join(re.findall(r"\w+", title.lower()))[:80] or "show"
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name + suffix)}"}
    return Response(data, media_type=media_type, headers=headers)


def make_clerk(data: Path, warn: Warn) -> object:
    """Imported in the clerk's process alone, since the server has no use for the readers and the knowledge."""
    from sidecue_server.studio.clerk import Clerk

    return Clerk(data, warn)
