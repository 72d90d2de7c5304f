"""The OpenAPI description of the routes that browsers load, and of the WebSocket."""

from collections.abc import Iterable
from typing import Any

from starlette.routing import BaseRoute, Route

from sidecue_server.api.operation import Operation, extension_of

_PAGE = "text/html"
_ABOUT = {
    "/": ("The form that asks for a code", _PAGE),
    "/join": ("Redirects to the phone's page for `code`", None),
    "/join/{session}": ("The phone's page, for a session or a series", _PAGE),
    "/player/{session}": ("The first screen", _PAGE),
    "/console/{session}": ("The host's console", _PAGE),
    "/watch/{show}": ("Plays an open show on demand", _PAGE),
    "/qr/{session}.svg": ("A QR code of the phone's page", "image/svg+xml"),
    "/static/{path}": ("The pages' scripts, styles and images", "*/*"),
    "/embed.js": ("The module for a broadcaster's own page", "text/javascript"),
    "/embed.d.ts": ("Its type declarations", "text/plain"),
    "/strings.json": ("The wording of its custom element", "application/json"),
    "/theme.css": ("The brand's colours", "text/css"),
    "/logo": ("The brand's logo", "image/*"),
    "/openapi.json": ("This description", "application/json"),
}
_SOCKET = {
    "operationId": "connect",
    "summary": "The WebSocket of phones, first screens and consoles",
    "security": [],
    "parameters": [{"name": "session", "in": "path", "required": True, "schema": {"type": "string"}}],
    "responses": {"101": {"description": "The connection speaks Sidecue's WebSocket protocol from here on"}},
}


def describe_pages(routes: Iterable[BaseRoute]) -> dict[str, Any]:
    """A path item for each of these routes, which need no key."""
    paths = {"/ws/{session}": {"get": _SOCKET}}
    for route in routes:
        if isinstance(route, Route):
            path = route.path_format
            summary, reply = _ABOUT.get(path, ("A file that the pages load", "*/*"))
            status, query = (200, ()) if reply else (303, ("code",))
            operation = Operation("GET", path, route.endpoint, None, summary, reply, status=status, query=query)
            paths |= extension_of([operation]).openapi
            paths[path]["get"]["operationId"] = f"get {path}"
    return paths
