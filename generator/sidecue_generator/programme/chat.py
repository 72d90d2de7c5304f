"""A client for the chat completions of an OpenAI-compatible server."""

import time
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec
from msgspec import Meta, Struct

from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB

MAX_REPLY_BYTES = MIB
REPLY_SECONDS = 120.0
MAX_TOKENS = 1500

_Reply = TypeVar("_Reply")


class Unavailable(Exception):
    """The server gave no usable reply. The text says why."""


class _Rejected(Unavailable):
    """The server did not understand the request."""


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message


class _Completion(Struct):
    choices: Annotated[list[_Choice], Meta(min_length=1)]


class _Model(Struct):
    id: str


class _Models(Struct):
    data: list[_Model]


class Chat:
    """`url` may be the server alone, its base such as `/v1`, or the whole of `/v1/chat/completions`."""

    def __init__(self, url: str, model: str | None, key: str | None) -> None:
        self._base, self._query = _base(url)
        self._model = model
        self._tuned = True
        if key and not (key.isascii() and key.strip().isprintable()):
            raise SidecueError("SIDECUE_LLM_KEY must be one line of ASCII")
        self._client = httpx.Client(headers={"Authorization": f"Bearer {key.strip()}"} if key else {})

    def ask(self, instructions: str, text: str, schema: dict[str, Any], seed: int) -> str:
        """The model's reply. A server that rejects the schema or the tuning is asked without them from then on."""
        if self._model is None:
            self._model = self._first_model()
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
        request: dict[str, Any] = {"model": self._model, "messages": messages}
        if self._tuned:
            form = {"type": "json_schema", "json_schema": {"name": "question", "schema": schema}}
            request |= {"response_format": form, "temperature": 0, "seed": seed, "max_tokens": MAX_TOKENS}
        try:
            return self._call("chat/completions", request, _Completion).choices[0].message.content or ""
        except _Rejected:
            if not self._tuned:
                raise
            self._tuned = False
            return self.ask(instructions, text, schema, seed)

    def close(self) -> None:
        self._client.close()

    def _first_model(self) -> str:
        """A server with no list has one model, and ignores its name."""
        try:
            models = self._call("models", None, _Models).data
        except Unavailable:
            models = []
        return next((model.id for model in models if "embed" not in model.id), "default")

    def _call(self, path: str, request: dict[str, Any] | None, type: type[_Reply]) -> _Reply:
        deadline, body = time.monotonic() + REPLY_SECONDS, bytearray()
        timeout = httpx.Timeout(REPLY_SECONDS if request else 10, connect=5)
        url = f"{self._base}/{path}{self._query}"
        try:
            with self._client.stream("POST" if request else "GET", url, json=request, timeout=timeout) as reply:
                if not reply.is_success:
                    failure = _Rejected if reply.status_code in (400, 422) else Unavailable
                    raise failure(f"the server answered HTTP {reply.status_code}{_ADVICE.get(reply.status_code, '')}")
                for chunk in reply.iter_bytes():
                    body += chunk
                    if len(body) > MAX_REPLY_BYTES:
                        raise Unavailable(f"the reply is larger than the limit of {MAX_REPLY_BYTES // MIB} MiB")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
            return msgspec.json.decode(body, type=type)
        except httpx.ReadTimeout as error:
            raise Unavailable(f"no reply within {REPLY_SECONDS:g} s") from error
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise Unavailable(f"the server cannot be reached: {error}") from error
        except (ValueError, RecursionError) as error:
            raise Unavailable("the reply is not a chat completion") from error


_ADVICE = {401: ", so check SIDECUE_LLM_KEY", 404: ", so check --llm and --llm-model"}


def _base(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise SidecueError(f"expected --llm to be a URL such as http://127.0.0.1:11434/v1, got {url!r:.80}")
    path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return f"{parts.scheme}://{parts.netloc}{path}", f"?{parts.query}" if parts.query else ""
