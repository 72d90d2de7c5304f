"""A client for the chat completions of an OpenAI-compatible server."""

import datetime
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec
from msgspec import Meta, Struct

from sidecue_analysis.models import Results
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import MIB

MAX_REPLY_BYTES = MIB
REPLY_SECONDS = 300.0
TOKENS = (4096, 16_384)
"""The usual limit on a reply, and the one for a model that has used it up on reasoning."""
PAUSES = (1.0, 2.0, 4.0, 8.0)
"""The waits before each new try of a busy server that names no time."""
MAX_WAIT_SECONDS = 300.0
"""How long one request waits in all for a server that names a time, or that is loading its model."""

_BUSY = (408, 429, 502, 503, 504)
_ADVICE = {401: "Check the server's key", 403: "Check the server's key", 404: "Check its URL and the model's name"}
_LONGEST_REASON = 300

_Reply = TypeVar("_Reply")


class NoReply(Exception):
    """This request got no usable reply. The text says why."""


class ServerDown(NoReply):
    """No other request would get one either."""


class _Refused(NoReply):
    """The server answered with an error."""

    def __init__(self, reply: httpx.Response, reason: str) -> None:
        super().__init__(f"the server answered HTTP {reply.status_code}" + (f" ({reason})" if reason else ""))
        self.status = reply.status_code
        self.retry_after = _seconds(reply.headers.get("Retry-After", ""))
        self.loading = self.status == 503 and "loading" in reason.lower()


class _Part(Struct):
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model]


class Chat:
    """`url` may be the server alone, its base such as `/v1`, or the whole of `/v1/chat/completions`."""

    def __init__(self, url: str, model: str | None, key: str | None, results: Results, warn: Warn) -> None:
        self._base, self._query = _base(url)
        self._model, self._results, self._warn = model, results, warn
        self._key = (key or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise SidecueError("the key of the language-model server must be one line of ASCII")
        self._client = httpx.Client(headers={"Authorization": f"Bearer {self._key}"} if self._key else {})
        self._plainness = 0
        self._tokens = TOKENS[0]

    def ask(self, instructions: str, text: str, schema: dict[str, Any], seed: int) -> str:
        """The model's whole reply. It is kept, so that the same request is never sent twice."""
        if self._model is None:
            self._model = self._first_model()
        key = ("reply", self._base, self._model, instructions, text, seed)
        if (kept := self._results.get(key)) is not None:
            return kept.decode()
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        choice = self._complete(messages, schema, seed)
        if choice.finish_reason == "length" and self._tokens < TOKENS[-1]:
            self._tokens = TOKENS[-1]
            choice = self._complete(messages, schema, seed)
        if choice.finish_reason == "length":
            raise NoReply("the reply was cut off at the limit of tokens, or at the end of the server's context")
        if choice.finish_reason == "content_filter":
            raise NoReply("the server's content filter stopped the reply")
        content = choice.message.content or ""
        reply = content if isinstance(content, str) else "".join(part.text for part in content)
        if not reply.strip():
            raise NoReply("the reply is empty")
        self._results.put(key, reply.encode())
        return reply

    def close(self) -> None:
        self._client.close()

    def _complete(self, messages: list[dict[str, str]], schema: dict[str, Any], seed: int) -> _Choice:
        """A server that rejects the tuning, or the schema too, is asked without them from then on."""
        plain: dict[str, Any] = {"model": self._model, "messages": messages}
        formed = plain | {"response_format": {"type": "json_schema", "json_schema": {"name": "quiz", "schema": schema}}}
        requests = [formed | {"temperature": 0, "seed": seed, "max_tokens": self._tokens}, formed, plain]
        plainness = self._plainness
        while True:
            try:
                completion = self._call_patiently(requests[plainness])
            except _Refused as refusal:
                if refusal.status in _ADVICE:
                    raise ServerDown(f"{refusal}. {_ADVICE[refusal.status]}") from refusal
                plainness += 1
                if refusal.status not in (400, 422) or plainness == len(requests):
                    raise
            else:
                self._plainness = plainness
                return completion.choices[0]

    def _call_patiently(self, request: dict[str, Any]) -> _Completion:
        pauses, waited = iter(PAUSES), 0.0
        while True:
            try:
                return self._call("chat/completions", request, _Completion)
            except _Refused as refusal:
                if refusal.status not in _BUSY:
                    raise
                usual = next(pauses, PAUSES[-1] if refusal.loading else None)
                pause = usual if refusal.retry_after is None else max(refusal.retry_after, PAUSES[0])
                if pause is None or waited + pause > MAX_WAIT_SECONDS:
                    asked = f", and asks for a wait of {refusal.retry_after:.0f} s" if refusal.retry_after else ""
                    raise ServerDown(f"{refusal}{asked}") from refusal
                if not waited:
                    self._warn(f"waiting for the language model: {refusal}")
                time.sleep(pause)
                waited += pause

    def _first_model(self) -> str:
        """If the server gives no list, the model that it had last time. One that never does ignores the name."""
        key = ("model", self._base)
        with suppress(NoReply):
            for model in self._call("models", None, _Models).data:
                if "embed" not in model.id:
                    self._results.put(key, model.id.encode())
                    return model.id
        return (self._results.get(key) or b"default").decode()

    def _call(self, path: str, request: dict[str, Any] | None, type: type[_Reply]) -> _Reply:
        deadline, body = time.monotonic() + REPLY_SECONDS, bytearray()
        timeout = httpx.Timeout(REPLY_SECONDS if request else 10, connect=5)
        url = f"{self._base}/{path}{self._query}"
        try:
            with self._client.stream("POST" if request else "GET", url, json=request, timeout=timeout) as reply:
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise NoReply(f"the reply is larger than the limit of {MAX_REPLY_BYTES // MIB} MiB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
            if not reply.is_success:
                raise _Refused(reply, self._reason(bytes(body)))
            return msgspec.json.decode(body, type=type)
        except httpx.ReadTimeout as error:
            raise NoReply(f"no reply within {REPLY_SECONDS:g} s") from error
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL) as error:
            raise ServerDown(f"the server cannot be reached: {error}") from error
        except (httpx.HTTPError, UnicodeError) as error:
            raise NoReply(f"the exchange with the server failed: {error}") from error
        except (ValueError, RecursionError) as error:
            raise NoReply("the reply is not a chat completion") from error

    def _reason(self, body: bytes) -> str:
        """What an error's body says, on one printable line. Some servers quote the key, which is taken out."""
        said: Any = body.decode(errors="replace")
        with suppress(ValueError, RecursionError):
            said = msgspec.json.decode(body)
        for field in ("error", "message", "detail"):
            if isinstance(said, dict) and field in said:
                said = said[field]
        text = str(said or "").replace(self._key, "…") if self._key else str(said or "")
        return "".join(filter(str.isprintable, " ".join(text.split())[:_LONGEST_REASON]))


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    with suppress(ValueError, TypeError, OverflowError):
        return (parsedate_to_datetime(retry_after) - datetime.datetime.now(datetime.UTC)).total_seconds()
    return None


def _base(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise SidecueError(f"expected a URL such as http://127.0.0.1:11434/v1, got {url!r:.80}")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}", f"?{parts.query}" if parts.query else ""
