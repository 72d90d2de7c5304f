"""What was fetched, as the archive keeps it until a worker parses it."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from sidecue_analysis.document import PAGE, Layer
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB

FORMAT = 1
MAX_BODY = 10 * MIB
ENTRY = "application/vnd.sidecue.entry+json"
"""The type of a feed's entry that is an item in itself. Its body is an `Entry`."""

Cut = Literal["", "length", "time", "disconnect", "unspecified"]
"""Why a body is not whole, in the words of the WARC-Truncated header."""

_NOT_KEPT = ("content-encoding", "content-length", "transfer-encoding", "connection", "set-cookie")


class Entry(Struct, frozen=True):
    metadata: dict[str, Any]
    html: str


class Page(Struct, frozen=True):
    """`body` is no longer compressed. `fetched` is ISO 8601 in UTC, and `listed` is what a feed said of the page."""

    url: str
    fetched: str
    headers: list[tuple[str, str]]
    body: bytes
    cut: Cut = ""
    listed: dict[str, Any] = {}
    v: int = FORMAT

    def header(self, name: str) -> str:
        return next(iter(self.all_headers(name)), "")

    def all_headers(self, name: str) -> list[str]:
        return [value for key, value in self.headers if key.lower() == name]

    @property
    def declared_type(self) -> str:
        return media_type(self.header("content-type"))

    def to_layer(self) -> Layer:
        return Layer(PAGE, data=msgspec.to_builtins(self))


def from_layer(layer: Layer) -> Page:
    if layer.data.get("v", FORMAT) > FORMAT:
        raise SidecueError(f"stored by a newer Sidecue (format {layer.data['v']}, and this one reads {FORMAT})")
    return msgspec.convert(layer.data, Page)


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def lasting_headers(headers: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The headers that still hold once the body is decoded, without cookies."""
    return [(_unicode(name), _unicode(value)) for name, value in headers if name.lower() not in _NOT_KEPT]


def _unicode(text: str) -> str:
    return text.encode(errors="replace").decode()
