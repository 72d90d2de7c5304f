"""What happens to every request: its path prefix, the headers of its response, and its line in the log."""

import logging
import time
from collections import Counter
from collections.abc import Sequence

from starlette.datastructures import MutableHeaders
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DEFAULT_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
# These take keys, never cookies, so another origin can do nothing there that it could not do by itself.
_ANY_ORIGIN = ("/api/", "/media/", "/openapi.json")

log = logging.getLogger("sidecue")


class Edge:
    """A proxy may pass `prefix` on or take it off, and both work."""

    def __init__(self, app: ASGIApp, prefix: str, routes: Sequence[BaseRoute], responses: Counter[str]) -> None:
        self._app = app
        self._shared = CORSMiddleware(
            app, ["*"], ["*"], ["Authorization", "Content-Type", "Range"], expose_headers=["Content-Disposition"]
        )
        self._prefix = prefix
        self._metrics = f"{prefix}/metrics"
        self._routes = routes
        self._responses = responses

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and self._has_prefix(scope):
            scope["root_path"] = self._prefix
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        path, started = scope["path"].removeprefix(scope.get("root_path", "")), time.monotonic()

        async def respond(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
                self._responses[str(message["status"])] += 1
                _log(scope, path, message["status"], started)
            await send(message)

        await (self._shared if path.startswith(_ANY_ORIGIN) else self._app)(scope, receive, respond)

    def _has_prefix(self, scope: Scope) -> bool:
        """Under the prefix `/join`, the path `/join/ABC` may have lost it already. Then it is a route as it stands.

        `/metrics` is never found under the prefix, or `/quiz/quiz/metrics` would get round a proxy's rule against it.
        """
        if not self._prefix or not scope["path"].startswith(f"{self._prefix}/") or scope["path"] == self._metrics:
            return False
        prefixed = {**scope, "root_path": self._prefix}
        return any(route.matches(prefixed)[0] != Match.NONE for route in self._routes)


def _log(scope: Scope, path: str, status: int, started: float) -> None:
    """The route's pattern stands for the path, which may hold a show's id or a lease."""
    level = logging.INFO if path.startswith("/api/") else logging.DEBUG
    if log.isEnabledFor(level):
        about = {"method": scope["method"], "route": getattr(scope.get("route"), "path", None), "status": status}
        log.log(level, "request", extra={**about, "ms": round((time.monotonic() - started) * 1000, 1)})
