"""Polite, bounded requests to the services that the operator named."""

import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from importlib.metadata import metadata
from typing import TYPE_CHECKING, Any

import msgspec

from sidecue_core.errors import Warn
from sidecue_core.files import MIB

if TYPE_CHECKING:
    import httpx

MAX_REPLY_BYTES = 64 * MIB
MAX_TRIES = 4
MAX_WAIT_SECONDS = 120
MAX_WAIT_SECONDS_AN_HOUR = 600
TIMEOUT_SECONDS = 30

_BUSY = (429, 502, 503, 504)
_DEFAULT_WAIT_SECONDS = 5


class ServiceDown(Exception):
    """A service gave no usable reply. The text says why."""


class Refused(ServiceDown):
    """A service is up, but turned this one request down. `reply` is its JSON error, if it sent one."""

    def __init__(self, cause: str, reply: Mapping[str, Any] | None = None) -> None:
        super().__init__(cause)
        self.reply = reply or {}


class Web:
    """One request at a time. `contact` is how a service can reach the operator, and `say` hears of each wait."""

    def __init__(self, contact: str | None = None, say: Warn = lambda message: None) -> None:
        import httpx  # It is slow to load, and an offline run needs only the errors above.

        self.say = say
        self._has_contact = bool(contact)
        self._waits: dict[str, list[tuple[float, float]]] = {}
        self._client = httpx.Client(
            headers={"User-Agent": f"{_identity(contact)} httpx/{httpx.__version__}"},
            timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=5),
            follow_redirects=True,
            max_redirects=5,
        )

    def json(
        self,
        url: str,
        *,
        params: Mapping[str, str] | None = None,
        form: Mapping[str, str] | None = None,
        accept: str = "application/json",
    ) -> Any:
        """GET, or POST if there is a `form`."""
        try:
            reply = msgspec.json.decode(self._fetch(url, params, form, accept, MAX_REPLY_BYTES))
        except (ValueError, RecursionError) as error:
            raise ServiceDown("its reply is not JSON") from error
        if isinstance(reply, dict) and isinstance(refusal := reply.get("error"), dict):
            raise Refused(f"it answered {refusal.get('info') or refusal.get('code')!s:.200}", refusal)
        return reply

    def download(self, url: str, limit: int) -> bytes:
        return self._fetch(url, None, None, "*/*", limit)

    def close(self) -> None:
        self._client.close()

    def _fetch(
        self, url: str, params: Mapping[str, str] | None, form: Mapping[str, str] | None, accept: str, limit: int
    ) -> bytes:
        waited = 0.0
        for attempt in range(MAX_TRIES):
            reply, body = self._once(url, params, form, accept, limit)
            # MediaWiki reports lag as an error in a reply with status 200.
            lagging = len(body) < 2000 and _error_code(body) in ("maxlag", "ratelimited")
            if reply.status_code not in _BUSY and not lagging:
                break
            wait = _retry_after(reply.headers.get("Retry-After"), attempt, reply.status_code)
            if attempt + 1 == MAX_TRIES or (waited := waited + wait) > MAX_WAIT_SECONDS or self._is_slow(url, wait):
                state = "its databases are lagging" if lagging else f"HTTP {reply.status_code}"
                raise ServiceDown(f"it is too busy ({state})")
            advice = ". Setting `contact` may raise its limit" * (reply.status_code == 429 and not self._has_contact)
            self.say(f"{host_of(url)} is busy; waiting {wait:.0f} s{advice}")
            time.sleep(wait)
        if not reply.is_success:
            raise (Refused if reply.status_code in (400, 404, 410) else ServiceDown)(f"HTTP {reply.status_code}")
        return body

    def _is_slow(self, url: str, wait: float) -> bool:
        """Whether, with this wait, the host has held us up for too much of the last hour."""
        now, host = time.monotonic(), host_of(url)
        self._waits[host] = [*(one for one in self._waits.get(host, ()) if now - one[0] < 3600), (now, wait)]
        return sum(seconds for _, seconds in self._waits[host]) > MAX_WAIT_SECONDS_AN_HOUR

    def _once(
        self, url: str, params: Mapping[str, str] | None, form: Mapping[str, str] | None, accept: str, limit: int
    ) -> tuple["httpx.Response", bytes]:
        import httpx

        deadline = time.monotonic() + 2 * TIMEOUT_SECONDS
        body = bytearray()
        try:
            target = httpx.URL(url).copy_merge_params(params) if params else url
            method = "GET" if form is None else "POST"
            with self._client.stream(method, target, data=form, headers={"Accept": accept}) as reply:
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > limit:
                        raise Refused(f"its reply is larger than the limit of {limit // MIB} MiB")
                    if time.monotonic() > deadline:
                        raise ServiceDown("its reply is too slow")
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise ServiceDown(str(error) or type(error).__name__) from error
        return reply, bytes(body)


def host_of(url: str) -> str:
    """Without any password or key that the URL holds."""
    return url.partition("//")[2].partition("/")[0].partition("?")[0].rpartition("@")[2]


def _identity(contact: str | None) -> str:
    """`name/version (contact)`, as Wikimedia's User-Agent policy asks. The package's own addresses are contacts too."""
    package = metadata("sidecue")
    homes = [entry.rpartition(", ")[2] for entry in package.get_all("Project-URL") or ()]
    about = "; ".join(filter(None, [*homes[:1], contact])) or "cards and quiz questions for second screens"
    return f"Sidecue/{package['Version']} ({about})"


def _error_code(body: bytes) -> object:
    try:
        return msgspec.json.decode(body)["error"]["code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _retry_after(header: str | None, attempt: int, status: int) -> float:
    """Retry-After is a number of seconds or a date. Without it, being told to slow down earns a longer wait."""
    try:
        if header and header.strip().isdecimal():
            return float(header)
        return max(0.0, parsedate_to_datetime(header or "").timestamp() - time.time())
    except (ValueError, OverflowError):
        return float((_DEFAULT_WAIT_SECONDS if status in (200, 429) else 0.5) * 2**attempt)
