"""What clients send."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from sidecue_core.cues import MAX_ID_LENGTH, MAX_NESTING, MAX_SECONDS
from sidecue_server.live.choices import Choice
from sidecue_server.live.records import Delay, RefusedError

PROTOCOL_VERSION = 1
MAX_RATE = 16
MAX_NUDGE = 86_400
MAX_DEPTH = MAX_NESTING + 1  # A cue, inside its message.

Id = Annotated[str, Meta(max_length=MAX_ID_LENGTH)]
Duration = Annotated[float, Meta(ge=0.001, le=MAX_SECONDS)]
Instant = Annotated[float, Meta(ge=-1e15, le=1e15)]


class Hello(Struct):
    role: Literal["viewer", "host", "console"]
    v: int | None = None
    name: str | None = None
    token: str | None = None
    key: str | None = None
    lag: float | None = None


class Ping(Struct):
    t0: int | float


class Answer(Struct):
    cue: Id
    choice: Choice


class Rename(Struct):
    name: str


class SetLag(Struct):
    seconds: float


class Lines(Struct):
    pass


class Forget(Struct):
    pass


class Timeline(Struct):
    position: Annotated[float, Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]
    rate: Annotated[float, Meta(ge=0, le=MAX_RATE)]
    at: Instant | None = None


class Cue(Struct):
    cue: dict[str, Any]
    duration: Duration | None = None


class Propose(Cue):
    pass


class Send(Struct):
    cue: Id
    duration: Duration | None = None


class Retract(Struct):
    cue: Id


class Restore(Struct):
    cue: Id


class Close(Struct):
    cue: Id


class Void(Struct):
    cue: Id


class Hold(Struct):
    on: bool = True


class Lock(Struct):
    on: bool = True


class Approve(Struct):
    on: bool = True


class Remove(Struct):
    viewer: Id


class SetDelay(Struct):
    seconds: Delay


class End(Struct):
    pass


class Finish(Struct):
    pass


class Nudge(Struct):
    seconds: Annotated[float, Meta(ge=-MAX_NUDGE, le=MAX_NUDGE)]


class Wait(Struct):
    on: bool = True


class Start(Struct):
    pass


CueCommand = Cue | Propose | Send | Retract | Restore | Close | Void
ScheduleCommand = Nudge | Wait | Start
Command = CueCommand | ScheduleCommand | Hold | Lock | Approve | SetDelay | End | Finish
FromHost = Timeline | Remove | Command
Request = Rename | SetLag | Lines | Forget
Message = Hello | Ping | Answer | Request | FromHost

_TYPES = {kind.__name__.lower().removeprefix("set"): kind for kind in get_args(Message)}
_decode = msgspec.json.Decoder(dict[str, Any]).decode


def decode(data: bytes) -> Message | None:
    """The message, or None if its type is unknown. Raises RefusedError if it is malformed."""
    try:
        fields = _decode(data)
        if data.count(b"[") + data.count(b"{") > MAX_DEPTH and _deeper(fields, MAX_DEPTH):
            raise RecursionError
        if not isinstance(fields.get("type"), str):
            raise RefusedError("bad_message", "expected a `type`")
        kind = _TYPES.get(fields["type"])
        return msgspec.convert(fields, kind) if kind else None
    except RecursionError as error:
        raise RefusedError("bad_message", f"the JSON is nested deeper than {MAX_DEPTH} levels") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RefusedError("bad_message", str(error)[:200]) from error


def _deeper(value: object, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    return depth == 0 or any(
        _deeper(item, depth - 1) for item in (value.values() if isinstance(value, dict) else value)
    )
