"""What every route can reach: the settings, the sessions, and the checks on keys."""

import hmac
from dataclasses import dataclass, field
from typing import Any

from starlette.requests import HTTPConnection

from sidecue_core.errors import SidecueError, Unavailable
from sidecue_server.fingerprints import Fingerprints
from sidecue_server.live import (
    HOSTED_ONLY,
    AddressLimit,
    Hub,
    Lifetimes,
    Options,
    RefusedError,
    Room,
    RunningOrder,
    SessionRecord,
    Show,
    digest,
    with_options,
)
from sidecue_server.theme import Theme

MIN_KEY_LENGTH = 16
WRONG_KEY_BURST, WRONG_KEYS_A_SECOND = 100, 1
PRIVATE_SESSION_BURST, PRIVATE_SESSIONS_A_SECOND = 5000, 1
PRIVATE_REQUEST_BURST, PRIVATE_REQUESTS_A_SECOND = 60, 2
OPEN_SHOW_WARNING = (
    "This show is open, so anyone can have played it through and seen its answers. "
    "Nobody can play it on demand until this session has ended."
)

STATUSES = {
    "bad_key": 401,
    "unknown_token": 401,
    "forbidden": 403,
    "removed": 403,
    "unknown_series": 404,
    "unknown_viewer": 404,
    "unknown_team": 404,
    "off_air": 404,
    "unknown_session": 404,
    "unknown_show": 404,
    "taken": 409,
    "unchanged": 409,
    "in_use": 409,
    "already_open": 409,
    "held": 409,
    "lag_in_use": 409,
    "break_passed": 409,
    "ended": 409,
    "limit": 409,
    "full": 409,
    "on_air": 409,
    "rate_limited": 429,
    "not_stored": 503,
}


class ApiError(Exception):
    """Becomes `{"code", "message"}`. So do RefusedError and SidecueError, as `refusal_of` says."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code, self.message = status, code, message


@dataclass(frozen=True)
class Settings:
    """`public_url` is where viewers reach the server, with its path prefix if it has one.

    Processes with the same `group` are one server's workers, and each one's `/metrics` covers them all.
    """

    operator_key: str = field(repr=False)
    public_url: str | None = None
    theme: Theme = field(default_factory=Theme)
    lifetimes: Lifetimes = field(default_factory=Lifetimes)
    group: str | None = None

    def __post_init__(self) -> None:
        if len(self.operator_key) < MIN_KEY_LENGTH:
            raise SidecueError(f"expected a key of at least {MIN_KEY_LENGTH} characters", place="operator_key")


class Site:
    def __init__(self, settings: Settings, hub: Hub) -> None:
        self.settings = settings
        self.hub = hub
        self.fingerprints = Fingerprints(hub.broker)
        self._operator_digest = digest(settings.operator_key)
        self._wrong_keys = AddressLimit(WRONG_KEY_BURST, WRONG_KEYS_A_SECOND)
        self._private_sessions = AddressLimit(PRIVATE_SESSION_BURST, PRIVATE_SESSIONS_A_SECOND)
        self._private_requests = AddressLimit(PRIVATE_REQUEST_BURST, PRIVATE_REQUESTS_A_SECOND)  # By session or viewer.

    def url(self, request: HTTPConnection, path: str) -> str:
        return f"{(self.settings.public_url or str(request.base_url)).rstrip('/')}/{path}"

    def is_operator(self, request: HTTPConnection, key: str | None = None) -> bool:
        """Whether `key`, or else the request's bearer key, is the operator's. A wrong one is counted.

        The right key always passes, so nobody at the operator's address can lock them out. Its length is what keeps
        it from being guessed.
        """
        key = bearer(request) if key is None else key
        if hmac.compare_digest(digest(key), self._operator_digest):
            return True
        if key:
            self._wrong_keys.take(address_of(request))
        return False

    def require_operator(self, request: HTTPConnection, key: str | None = None) -> None:
        had_room = self._wrong_keys.has_room(address_of(request))
        if self.is_operator(request, key):
            return
        if not had_room:
            raise ApiError(429, "rate_limited", "too many wrong keys from this address; wait a little")
        raise ApiError(401, "bad_key", "expected the operator's key in `Authorization: Bearer`")

    def count_request(self, owner: str) -> None:
        """Limit the requests made with a key or a token that anyone can get."""
        if not self._private_requests.take(owner):
            raise ApiError(429, "rate_limited", "too many requests with this key; wait a little")

    async def require_host(self, request: HTTPConnection) -> Room:
        """The session named by the path parameter `session`, for its host or the operator."""
        code, key = request.path_params["session"], bearer(request)
        if not key:
            raise ApiError(401, "bad_key", "expected the session's host key in `Authorization: Bearer`")
        room = await self.hub.room(code)
        if room and await self.hub.keys.opens(room.record, key):
            self.hub.guesses.hit(address_of(request), code)
            if room.record.private:
                self.count_request(room.record.uid)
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
        return await self._started(request, *await self.hub.start_session(show, code, options))

    async def start_private_session(self, request: HTTPConnection, show: str, options: Options) -> dict[str, Any]:
        found = await self._allow_private_session(request, show)
        if unfit := sorted(name for name in HOSTED_ONLY if getattr(options, name) not in (None, (), False)):
            raise RefusedError("forbidden", f"`{unfit[0]}` is for hosted sessions only")
        started = await self.hub.start_session(show, None, with_options(options, found.options), private=True)
        return await self._started(request, *started)

    async def play_again(self, request: HTTPConnection, room: Room) -> dict[str, Any]:
        """The request carries the room's host key."""
        options = room.session.options
        if room.record.private and room.record.show:
            options = with_options(options, (await self._allow_private_session(request, room.record.show)).options)
        return await self._started(request, await self.hub.play_again(room, options), bearer(request))

    async def require_on_demand(self, show: str) -> None:
        if not await self.hub.is_on_demand(show, fresh=True):
            raise RefusedError("on_air", "this show cannot be played on demand just now; try again later")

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
            "options": show.options,
        }

    async def warnings(self, record: SessionRecord) -> list[str]:
        """What whoever starts a session should know."""
        is_open = record.show is not None and not record.private and (await self.hub.shows.get(record.show)).open
        left_out = await self._left_out(record)
        cut = [
            f"This question does not fit inside the clip, and will not be asked: {question}" for question in left_out
        ]
        return [OPEN_SHOW_WARNING] * is_open + cut

    async def _left_out(self, record: SessionRecord) -> list[str]:
        if not (record.show and record.options.clip):
            return []
        cues = RunningOrder(await self.hub.shows.script(record.show), record.options)
        return [item.body["question"] for item in cues.left_out()]

    async def _allow_private_session(self, request: HTTPConnection, show: str) -> Show:
        found = await self.open_show(show)
        await self.require_on_demand(show)
        if not self._private_sessions.take(address_of(request)):
            raise ApiError(429, "rate_limited", "too many new sessions from this address; wait a little")
        return found

    async def _started(self, request: HTTPConnection, record: SessionRecord, key: str) -> dict[str, Any]:
        code = record.code
        self.hub.guesses.hit(address_of(request), code)
        return {
            "session": code,
            "host_key": key,
            "join_url": self.url(request, f"join/{code}"),
            "player_url": self.url(request, f"player/{code}#key={key}"),
            "console_url": self.url(request, f"console/{code}#key={key}"),
            "warnings": await self.warnings(record),
            "left_out": len(await self._left_out(record)),
        }


def refusal_of(error: Exception) -> tuple[int, str, str]:
    """The status, code and message for an error that the caller is to be told of."""
    if isinstance(error, ApiError):
        return error.status, error.code, error.message
    if isinstance(error, RefusedError):
        return STATUSES.get(error.code, 400), error.code, error.message
    if isinstance(error, Unavailable):
        return 503, "not_stored", f"the server cannot use its storage ({error.cause}); try again"
    return 400, "bad_request", str(error)


def site_of(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


def bearer(request: HTTPConnection) -> str:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def address_of(request: HTTPConnection) -> str:
    return request.client.host if request.client else ""
