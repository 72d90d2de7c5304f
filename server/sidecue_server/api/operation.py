"""One table gives both the routes and their OpenAPI description."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sidecue_server.extension import Extension

JSON = "application/json"
SCHEMES = {
    "operator": "The operator's key",
    "host": "A session's host key",
    "viewer": "A viewer's token",
    "analyser": "An outside analyser's key, from `sidecue keys add`",
}
LOGIN_SCHEME = {
    "type": "apiKey",
    "in": "cookie",
    "name": "sidecue_operator",
    "description": "A login to the studio. A change also needs the `X-CSRF-Token` header that each reply carries",
}

Key = Literal["operator", "login", "login alone", "host", "viewer", "archive", "analyser"]

_OPENED_BY: dict[Key, tuple[str, ...]] = {
    "operator": ("operator",),
    "login": ("login", "operator"),
    "login alone": ("login",),
    "host": ("host", "operator"),
    "viewer": ("viewer",),
    "archive": ("analyser", "operator"),
    "analyser": ("analyser",),
}


@dataclass(frozen=True)
class Operation:
    """`body` and `reply` are each a type that is sent as JSON, or a media type. The handler checks the key."""

    method: str
    path: str
    handler: Callable[[Request], Awaitable[Response]]
    key: Key | None
    summary: str
    reply: type | str | None = None
    body: type | str | None = None
    status: int = 200
    query: Sequence[str] = ()


class Error(msgspec.Struct):
    code: str
    message: str


def extension_of(operations: Sequence[Operation]) -> Extension:
    paths: dict[str, dict[str, Any]] = {}
    for operation in operations:
        paths.setdefault(operation.path, {})[operation.method.lower()] = _describe(operation)
    return Extension([Route(one.path, one.handler, methods=[one.method]) for one in operations], openapi=paths)


def _describe(operation: Operation) -> dict[str, Any]:
    places = [(name, "path") for name in re.findall(r"{(\w+)}", operation.path)]
    places += [(name, "query") for name in operation.query]
    described = {
        "operationId": operation.handler.__name__,
        "summary": operation.summary,
        "security": [{name: []} for name in _OPENED_BY[operation.key]] if operation.key else [],
        "parameters": [
            {"name": name, "in": place, "required": place == "path", "schema": {"type": "string"}}
            for name, place in places
        ],
        "responses": {
            str(operation.status): {"description": "Done", **_content(operation.reply)},
            "default": {"description": "Refused", **_content(Error)},
        },
    }
    return described | ({"requestBody": _content(operation.body)} if operation.body else {})


def _content(kind: type | str | None) -> dict[str, Any]:
    if kind is None:
        return {}
    if isinstance(kind, str):
        return {"content": {kind: {}}}
    (schema,), definitions = msgspec.json.schema_components([kind], ref_template="{name}")
    return {"content": {JSON: {"schema": _inline(schema, definitions)}}}


def _inline(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inline(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return _inline(definitions[schema["$ref"]], definitions)
    return {name: _inline(part, definitions) for name, part in schema.items()}
