"""The studio as a part of the server."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from starlette.routing import Route

from sidecue_server.archive.pool import Pool
from sidecue_server.extension import Extension
from sidecue_server.studio import editing, login, publishing, sessions, shows
from sidecue_server.studio.context import Studio, make_clerk
from sidecue_server.studio.generating import Generate
from sidecue_server.studio.library import Library
from sidecue_server.studio.worker import work

CLERKS = 2
CLERK_SECONDS = 300


def extension(data: Path, generate: Generate | None) -> Extension:
    """Without `generate`, shows wait for a worker elsewhere."""
    studio = Studio(Library(data), Pool(partial(make_clerk, data), CLERKS, CLERK_SECONDS))

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        stop = threading.Event()
        worker = threading.Thread(target=work, args=(data, generate, stop), name="studio", daemon=True)
        if generate:
            worker.start()
        try:
            yield
        finally:
            stop.set()
            await studio.clerks.close()
            if generate:
                await asyncio.to_thread(worker.join)
            studio.library.close()

    routes = [
        Route(f"/studio{path}", login.operator_only(partial(handler, studio)), methods=[method], name=handler.__name__)
        for part in (shows, editing, publishing, sessions)
        for method, path, handler in part.ROUTES
    ]
    return Extension([*login.ROUTES, *routes], lifespan)
