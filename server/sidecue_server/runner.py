"""Runs the application on uvicorn, with WebSockets on the fast path."""

import asyncio
import contextlib
import gc
import logging
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any, cast

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from sidecue_core.processes import stopping_on_signals
from sidecue_server.live.raw_socket import Socket
from sidecue_server.site import Site

BACKLOG = 8192
STOPPING_SECONDS = 3

Ready = Callable[[Site], Awaitable[None]]

log = logging.getLogger("sidecue")


def run(app: Starlette, listener: socket.socket, trusted_proxies: str, ready: Ready | None = None) -> None:
    """Serve until SIGINT or SIGTERM. `ready` is awaited once sessions can be used, before any request is read."""
    site: Site = app.state.site
    proxies = ProxyHeadersMiddleware(cast(Any, app), trusted_proxies).trusted_hosts

    def address_of(peer: str, forwarded: str) -> str:
        return (proxies.get_trusted_client_address(forwarded)[0] if forwarded and peer in proxies else "") or peer

    config = uvicorn.Config(
        app,
        http=cast(Any, partial(Socket, site.hub, address_of, True)),
        ws=cast(Any, partial(Socket, site.hub, address_of, False)),
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        forwarded_allow_ips=trusted_proxies,
        backlog=BACKLOG,
        timeout_graceful_shutdown=STOPPING_SECONDS,
    )
    server = _Server(config)

    async def serve() -> None:
        # The lifespan is entered here, since uvicorn would turn a SidecueError from it into a traceback.
        with stopping_on_signals(server.handle_exit):
            async with app.router.lifespan_context(app):
                if ready:
                    await ready(site)
                await _shorten_stalls()
                log.info("ready", extra={"node": site.hub.broker.node, "port": listener.getsockname()[1]})
                await server.serve([listener])
        log.info("stopped")

    _raise_file_limit()
    with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(serve())


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn's own would raise the signal again, before the sessions have been stored."""
        yield


async def _shorten_stalls() -> None:
    # Starlette imports AnyIO's back end on first use, which would otherwise be a download in the middle of a show.
    await run_in_threadpool(lambda: None)
    gc.collect()
    gc.freeze()  # Full collections need not walk the modules, the routes or the pages again.
    gc.set_threshold(10_000, 2, 50)  # Nor should a wave of joins or answers set one off.
    # While a thread computes, the loop waits this long for Python's lock before each message that it reads.
    sys.setswitchinterval(0.0002)


def _raise_file_limit() -> None:
    """Each phone takes a descriptor, and the usual soft limit is 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard, 10_240):  # macOS refuses its own hard limit.
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return
