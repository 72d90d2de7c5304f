"""The facts in a session's log. Replaying them in order gives the same session on any node, at any later time."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from sidecue_core.timeline import Timeline
from sidecue_server.live.records import Standings


class _Event(Struct, frozen=True, tag=True):
    at: float


class Moved(_Event, frozen=True):
    timeline: Timeline


class HostJoined(_Event, frozen=True):
    host: str
    node: str


class HostLeft(_Event, frozen=True):
    host: str


class Added(_Event, frozen=True):
    """`start` and `end` are media seconds or, `on_clock`, Unix milliseconds."""

    cue: str
    body: dict[str, Any]
    start: float
    end: float
    on_clock: bool


class Proposed(_Event, frozen=True):
    cue: str
    body: dict[str, Any]
    duration: float


class Entered(_Event, frozen=True):
    """These cues began to show, and the questions among them opened."""

    cues: list[str]


class Withdrawn(_Event, frozen=True):
    """A proposal, or a cue that is no opened question, was removed."""

    cue: str


class Switched(_Event, frozen=True):
    switch: Literal["held", "locked", "ended", "approve"]
    on: bool


class Delayed(_Event, frozen=True):
    seconds: float


class Settled(_Event, frozen=True):
    """A question takes no more answers. The broker adds its points to the scores `sign` times."""

    cue: str
    state: Literal["closed", "void", "retracted"]
    sign: Literal[-1, 0, 1]


class Removed(_Event, frozen=True):
    viewer: str


Event = Moved | HostJoined | HostLeft | Added | Proposed | Entered | Withdrawn | Switched | Delayed | Settled | Removed


class Entry(Struct, frozen=True):
    """An event's place in the log, from 1. Those that change scores come with the standings after them."""

    seq: int
    event: Event
    standings: Standings | None = None


_EVENTS = msgspec.json.Decoder(Event)
_STANDINGS = msgspec.json.Decoder(Standings)


def read_entry(seq: int, event: bytes, standings: bytes | str | None) -> Entry:
    return Entry(seq, _EVENTS.decode(event), _STANDINGS.decode(standings) if standings else None)
