"""What the desk's routes take and give, apart from drafts and research."""

from typing import Annotated, Any

from msgspec import Meta, Struct


class Text(Struct):
    text: str


class Address(Struct):
    url: Annotated[str, Meta(max_length=2000)]


class NewCue(Struct):
    start: float
    end: float
    body: dict[str, Any]


class Addition(Struct):
    """An item that was added from the desk. `share` of its analysis is done, and `problem` says why it stopped."""

    item: str
    name: str
    share: float
    progress: str
    problem: str


class ArchiveState(Struct):
    """At least `waiting` items are still to be analysed or indexed, by this server if `is_analysed_here`."""

    items: int
    waiting: int
    additions: list[Addition]
    is_analysed_here: bool = False
