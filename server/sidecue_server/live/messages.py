"""What clients send."""

from collections.abc import Callable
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


def _type_of(name: str) -> str:
    return name.lower().removeprefix("set")


class _Message(Struct, tag=_type_of):
    pass


class Hello(_Message):
    role: Literal["viewer", "host", "console"]
    v: int | None = None
    name: str | None = None
    token: str | None = None
    key: str | None = None
    lag: float | None = None


class Ping(_Message):
    t0: int | float


class Answer(_Message):
    cue: Id
    choice: Choice


class Rename(_Message):
    name: str


class SetLag(_Message):
    seconds: float


class Lines(_Message):
    pass


class Forget(_Message):
    pass


class Timeline(_Message):
    position: Annotated[float, Meta(ge=-MAX_SECONDS, le=MAX_SECONDS)]
    rate: Annotated[float, Meta(ge=0, le=MAX_RATE)]
    at: Instant | None = None


class Cue(_Message):
    cue: dict[str, Any]
    duration: Duration | None = None


class Propose(Cue):
    pass


class Send(_Message):
    cue: Id
    duration: Duration | None = None


class Retract(_Message):
    cue: Id


class Restore(_Message):
    cue: Id


class Close(_Message):
    cue: Id


class Void(_Message):
    cue: Id


class Hold(_Message):
    on: bool = True


class Lock(_Message):
    on: bool = True


class Approve(_Message):
    on: bool = True


class Remove(_Message):
    viewer: Id


class SetDelay(_Message):
    seconds: Delay


class End(_Message):
    pass


class Finish(_Message):
    pass


class Nudge(_Message):
    seconds: Annotated[float, Meta(ge=-MAX_NUDGE, le=MAX_NUDGE)]


class Wait(_Message):
    on: bool = True


class Start(_Message):
    pass


CueCommand = Cue | Propose | Send | Retract | Restore | Close | Void
ScheduleCommand = Nudge | Wait | Start
Command = CueCommand | ScheduleCommand | Hold | Lock | Approve | SetDelay | End | Finish
FromHost = Timeline | Remove | Command
Request = Rename | SetLag | Lines | Forget
Message = Hello | Ping | Answer | Request | FromHost

_TYPES = {_type_of(kind.__name__) for kind in get_args(Message)}
_decode: Callable[[str], Message] = msgspec.json.Decoder(Message).decode
_decode_fields = msgspec.json.Decoder(dict[str, Any]).decode


def decode(data: bytes) -> Message | None:
    """The message, or None if its type is unknown. Raises RefusedError if it is malformed."""
    try:
        if data.count(b"[") + data.count(b"{") > MAX_DEPTH and _deeper(_decode_fields(data), MAX_DEPTH):
            raise RecursionError
        try:
            return _decode(data.decode())
        except msgspec.ValidationError:
            if isinstance(kind := _decode_fields(data).get("type"), str) and kind not in _TYPES:
                return None
            raise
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
