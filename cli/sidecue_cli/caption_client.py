"""Sends captions to a session on a running server, through outages and a full buffer."""

import queue
import threading
import time
from collections.abc import Iterable
from typing import TypeVar
from urllib.parse import quote

import httpx
import msgspec

from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError
from sidecue_server.captions.messages import Caption, Setup, Status

OUTAGE_SECONDS = 120
HEARTBEAT_SECONDS = 1.0

_BATCH = 50
_SETUP_SECONDS = 150
_RETRY_SECONDS = 0.5


Reply = TypeVar("Reply")


class Started(msgspec.Struct):
    session: str
    join_url: str
    console_url: str


class TryAgainError(SidecueError):
    """The server is away or busy."""


class Server:
    def __init__(self, url: str, key: str) -> None:
        self._url = url
        try:
            headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
            self._client = httpx.Client(base_url=url, headers=headers, timeout=10)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise SidecueError(f"expected a URL and a key in ASCII: {error}", place="--server") from error

    def close(self) -> None:
        self._client.close()

    def start_session(self, *, approve: bool) -> Started:
        return self._decode(self._ask("POST", "api/sessions", {"options": {"approve": approve}}), Started)

    def aired(self, session: str) -> bytes:
        return self._ask("GET", f"{_path(session)}/aired.vtt", None).content

    def prepare(self, session: str, setup: Setup) -> None:
        self._status(self._ask("PUT", f"{_path(session)}/captions", setup, _SETUP_SECONDS))

    def stream(self, session: str, setup: Setup, captions: Iterable[Caption], *, until_aired: bool) -> None:
        """Return once all captions are analysed and, with `until_aired`, no cue is left to come or to close."""
        inbox: queue.Queue[Caption | None] = queue.Queue(_BATCH)
        threading.Thread(target=_fill, args=(inbox, captions), daemon=True).start()
        ended = False
        while not ended:
            batch = _take(inbox)
            ended = None in batch
            status = self._post(session, setup, [caption for caption in batch if caption])
        if until_aired and (status.buffered or status.pending):
            say("The captions have ended. Waiting for the last cues; Ctrl-C saves now.")
        while status.buffered or (until_aired and status.pending):
            time.sleep(0.2)
            status = self._post(session, setup, [])

    def _post(self, session: str, setup: Setup, captions: list[Caption]) -> Status:
        path, since = f"{_path(session)}/captions", None
        while True:
            try:
                # A server that has started again has lost the setup, and must not get these captions without it.
                if since is not None and not self._status(self._ask("POST", path, [])).prepared:
                    self.prepare(session, setup)
                status = self._status(self._ask("POST", path, captions))
                if not status.prepared:
                    self.prepare(session, setup)
                return status
            except TryAgainError as error:
                if since is None:
                    since = time.monotonic()
                    warn(f"{error}. Trying again")
                if time.monotonic() - since > OUTAGE_SECONDS:
                    raise
                time.sleep(_RETRY_SECONDS)

    def _status(self, reply: httpx.Response) -> Status:
        status = self._decode(reply, Status)
        for warning in status.warnings:
            warn(warning)
        return status

    def _decode(self, reply: httpx.Response, kind: type[Reply]) -> Reply:
        try:
            return msgspec.json.decode(reply.content, type=kind)
        except msgspec.DecodeError as error:
            raise SidecueError("its reply is not a Sidecue server's", file=self._url) from error

    def _ask(self, method: str, path: str, body: object, seconds: float = 10) -> httpx.Response:
        try:
            content = None if body is None else msgspec.json.encode(body)
            reply = self._client.request(method, path, content=content, timeout=seconds)
        except (httpx.UnsupportedProtocol, httpx.LocalProtocolError, httpx.InvalidURL) as error:
            raise SidecueError(f"expected an http or https URL and a key: {error}", file=self._url) from error
        except httpx.HTTPError as error:
            raise TryAgainError(f"expected `sidecue serve` to be running there: {error}", file=self._url) from error
        if reply.is_success:
            return reply
        try:
            cause = str(reply.json()["message"])
        except (ValueError, KeyError, TypeError):
            cause = f"HTTP {reply.status_code}, and not from a Sidecue server"
        raise (TryAgainError if reply.status_code in (429, 502, 503, 504) else SidecueError)(cause, file=self._url)


def _path(session: str) -> str:
    return f"api/sessions/{quote(session, safe='')}"


def _fill(inbox: "queue.Queue[Caption | None]", captions: Iterable[Caption]) -> None:
    try:
        for caption in captions:
            inbox.put(caption)
    finally:
        inbox.put(None)


def _take(inbox: "queue.Queue[Caption | None]") -> list[Caption | None]:
    """What is there, after waiting up to a heartbeat for the first."""
    try:
        batch = [inbox.get(timeout=HEARTBEAT_SECONDS)]
    except queue.Empty:
        return []
    return batch + [inbox.get() for _ in range(inbox.qsize())]
