"""What the archive's routes are sent."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from sidecue_analysis.document import TRANSCRIPT, View

MAX_ANNOTATE_CHARACTERS = 100_000

_Version = Annotated[str, Meta(min_length=1, max_length=100)]
_Seconds = Annotated[float, Meta(ge=1, le=3600)]


class Declaration(Struct):
    version: _Version
    needs: Annotated[list[str], Meta(max_length=50)] = msgspec.field(default_factory=lambda: [TRANSCRIPT])
    media: bool = False


class Claim(Struct):
    version: _Version
    count: Annotated[int, Meta(ge=1, le=100)] = 1
    seconds: _Seconds = 60
    worker: Annotated[str, Meta(max_length=100)] = ""


class Renewal(Struct):
    seconds: _Seconds = 60
    progress: str = ""


class _Span(Struct, forbid_unknown_fields=True):
    begin: int
    end: int
    features: dict[str, Any] = {}


class Result(Struct, forbid_unknown_fields=True):
    """A misspelt field would lose a result without a word, so it is refused."""

    view: str = TRANSCRIPT
    spans: list[_Span] = []
    data: dict[str, Any] = {}
    views: list[View] = []


class Failure(Struct):
    reason: Annotated[str, Meta(min_length=1)]
    retry: bool = True


class Text(Struct):
    text: Annotated[str, Meta(max_length=MAX_ANNOTATE_CHARACTERS)]
    language: Annotated[str, Meta(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})?$")] | None = None
    want: Annotated[list[str], Meta(max_length=50)] = []
