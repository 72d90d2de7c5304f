"""What a caption feed is sent, and what passes between the server and the process that analyses it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

MAX_CAPTION_CHARACTERS = 1000
MAX_BUFFERED = 500
MAX_PICTURES = 250

_Short = Annotated[str, Meta(max_length=200)]


class Caption(Struct, frozen=True):
    text: Annotated[str, Meta(max_length=MAX_CAPTION_CHARACTERS)]
    speaker: _Short | None = None


class Setup(Struct, frozen=True, forbid_unknown_fields=True):
    """How a session's captions are analysed. `glossary` is a CSV or XLSX file, and `pictures` go by its entries' names.

    In JSON, files are in base64.
    """

    want: Annotated[tuple[_Short, ...], Meta(min_length=1, max_length=20)] = ("cards", "quiz")
    query: str | None = None
    language: _Short | None = None
    home: _Short | None = None
    games_over_tragedy: bool = False
    glossary: bytes | None = None
    pictures: Annotated[dict[str, bytes], Meta(max_length=MAX_PICTURES)] = {}


class Status(Struct):
    """`buffered` counts captions not yet analysed, and `pending` what may still go out or has yet to close."""

    prepared: bool = False
    buffered: int = 0
    pending: int = 0
    warnings: list[str] = []


class Turn(Struct, frozen=True):
    """New captions with their times of arrival, and how the session stands. Times are seconds into the session."""

    now: float
    captions: list[tuple[Caption, float]]
    held: bool
    free: bool


class Outcome(Struct, frozen=True):
    """Cues as id, body and duration. `waiting` counts what a later turn may bring, even with no new caption."""

    cues: list[tuple[str, dict[str, Any], float]]
    sombre: bool
    waiting: int
