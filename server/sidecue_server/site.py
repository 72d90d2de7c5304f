"""What every route can reach: the settings, the sessions, and the checks on keys."""

import hmac
from dataclasses import dataclass, field
from typing import Any

from starlette.requests import HTTPConnection

from sidecue_server.live.guards import AddressLimit
from sidecue_server.live.hub import Hub, Lifetimes
from sidecue_server.live.records import Options, RefusedError, Show, digest
from sidecue_server.live.room import Room
from sidecue_server.theme import Theme

WRONG_KEY_BURST, WRONG_KEYS_A_SECOND = 100, 1
PRIVATE_SESSION_BURST, PRIVATE_SESSIONS_A_SECOND = 60, 0.1
PRIVATE_REQUEST_BURST, PRIVATE_REQUESTS_A_SECOND = 60, 2
OPEN_SHOW_WARNING = "This show is open, so anyone can have played it through and seen its answers."

STATUSES = {
    "bad_key": 401,
    "forbidden": 403,
    "unknown_session": 404,
    "unknown_show": 404,
    "taken": 409,
    "in_use": 409,
    "already_open": 409,
    "held": 409,
    "ended": 409,
    "limit": 409,
    "rate_limited": 429,
    "not_stored": 503,
}


class ApiError(Exception):
    """Becomes `{"code", "message"}`. So do RefusedError, with its status from STATUSES, and SidecueError, with 400."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


@dataclass(frozen=True)
class Settings:
    """`public_url` is where viewers reach the server, with its path prefix if it has one."""

    operator_key: str = field(repr=False)
    public_url: str | None = None
    theme: Theme = field(default_factory=Theme)
    lifetimes: Lifetimes = field(default_factory=Lifetimes)


class Site:
    def __init__(self, settings: Settings, hub: Hub) -> None:
        self.settings = settings
        self.hub = hub
        self._operator_digest = digest(settings.operator_key)
        self._wrong_keys = AddressLimit(WRONG_KEY_BURST, WRONG_KEYS_A_SECOND)
        self._private_sessions = AddressLimit(PRIVATE_SESSION_BURST, PRIVATE_SESSIONS_A_SECOND)
        self._private_requests = AddressLimit(PRIVATE_REQUEST_BURST, PRIVATE_REQUESTS_A_SECOND)  # By session.

    def url(self, request: HTTPConnection, path: str) -> str:
        return f"{(self.settings.public_url or str(request.base_url)).rstrip('/')}/{path}"

    def is_operator(self, request: HTTPConnection, key: str | None = None) -> bool:
        """Whether `key`, or else the request's bearer key, is the operator's. Wrong keys are rate-limited."""
        key = bearer(request) if key is None else key
        if key and self._wrong_keys.has_room(address_of(request)):
            if hmac.compare_digest(digest(key), self._operator_digest):
                return True
            self._wrong_keys.take(address_of(request))
        return False

    def require_operator(self, request: HTTPConnection, key: str | None = None) -> None:
        if not self._wrong_keys.has_room(address_of(request)):
            raise ApiError(429, "rate_limited", "too many wrong keys from this address; wait a little")
        if not self.is_operator(request, key):
            raise ApiError(401, "bad_key", "expected the operator's key in `Authorization: Bearer`")

    async def require_host(self, request: HTTPConnection) -> Room:
        """The session named by the path parameter `session`, for its host or the operator."""
        code, key = request.path_params["session"], bearer(request)
        if not key:
            raise ApiError(401, "bad_key", "expected the session's host key in `Authorization: Bearer`")
        room = await self.hub.room(code)
        if room and room.record.has_key(key):
            self.hub.guesses.hit(address_of(request), code)
            if room.record.private and not self._private_requests.take(room.record.uid):
                raise ApiError(429, "rate_limited", "too many requests for this session; wait a little")
        elif not self.is_operator(request):
            error = RefusedError("bad_key", "wrong host key") if room else None
            raise self.hub.wrong_guess(address_of(request), code, error)
        if room is None:
            raise RefusedError("unknown_session", "there is no such session")
        return room

    async def start_session(
        self, request: HTTPConnection, show: str | None, code: str | None = None, options: Options | None = None
    ) -> dict[str, Any]:
        """Start a hosted session, and describe it as `POST /api/sessions` does. The caller checks who asks."""
        is_open = show is not None and (await self.hub.shows.get(show)).open
        record, key = await self.hub.start_session(show, code, options)
        return self._started(request, record.code, key, [OPEN_SHOW_WARNING] * is_open)

    async def start_private_session(self, request: HTTPConnection, show: str, options: Options) -> dict[str, Any]:
        await self.open_show(show)
        if not self._private_sessions.take(address_of(request)):
            raise ApiError(429, "rate_limited", "too many new sessions from this address; wait a little")
        record, key = await self.hub.start_session(show, None, options, private=True)
        return self._started(request, record.code, key, [])

    async def open_show(self, show: str) -> Show:
        found = await self.hub.shows.get(show)
        if not found.open:
            raise RefusedError("unknown_show", "there is no such show")
        return found

    def describe_show(self, request: HTTPConnection, show: Show) -> dict[str, Any]:
        return {
            "id": show.id,
            "title": show.title,
            "open": show.open,
            "duration": show.duration,
            "media": f"media/{show.id}/video" if show.media_file else show.media,
            "subtitles": f"media/{show.id}/subtitles.vtt" if show.has_captions else show.subtitles,
            "watch_url": self.url(request, f"watch/{show.id}") if show.open else None,
        }

    def _started(self, request: HTTPConnection, code: str, key: str, warnings: list[str]) -> dict[str, Any]:
        self.hub.guesses.hit(address_of(request), code)
        return {
            "session": code,
            "host_key": key,
            "join_url": self.url(request, f"join/{code}"),
            "player_url": self.url(request, f"player/{code}#key={key}"),
            "console_url": self.url(request, f"console/{code}#key={key}"),
            "warnings": warnings,
        }


def refusal_of(error: Exception) -> tuple[int, str, str]:
    """The status, code and message for an error that the caller is to be told of."""
    if isinstance(error, ApiError):
        return error.status, error.code, error.message
    if isinstance(error, RefusedError):
        return STATUSES.get(error.code, 400), error.code, error.message
    return 400, "bad_request", str(error)


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


def bearer(request: HTTPConnection) -> str:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def address_of(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
