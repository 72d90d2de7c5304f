"""A session's options, as the studio's forms give them."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from sidecue_core.errors import SidecueError
from sidecue_server.live import MAX_BREAKS, Break, Options
from sidecue_server.studio.strings import _

Form = Mapping[str, str]

_SWITCHES = ("speed_points", "nicknames", "pause_for_questions", "projector")
_FIXED = ("no_skipping", "nicknames", "self_paced", "clip")
_MINUTES_AND_SECONDS = re.compile(r"[0-9]{1,4}(:[0-5][0-9]){1,2}([.,][0-9]{1,3})?")


def hosted_options(form: Form, duration: float, now: float) -> Options:
    """For a show of `duration` seconds. With `starts_at`, the session is a scheduled broadcast."""
    chosen: dict[str, Any] = {name: name in form for name in _SWITCHES}
    chosen |= {name: form[name] for name in ("delay", "max_lag", "series", "starts_at") if form.get(name)}
    chosen |= {"clip": _clip(form, duration), "breaks": _breaks(form, duration)}
    chosen["ask_afterwards"] = "keep_guesses" not in form
    options = _checked(chosen)
    length = duration + sum(seconds for _position, seconds in options.breaks)
    if options.starts_at and options.starts_at + length * 1000 < now:
        raise SidecueError(_("a show that started then would be over by now; check the date"))
    return options


def replanned_options(form: Form, duration: float, before: Options) -> Options:
    """With the form's breaks, and its lag if it has that field."""
    lag = form.get("max_lag", before.max_lag) or 0
    exact = {tuple(map(as_typed, one)): one for one in before.breaks}  # The form shows them rounded.
    breaks = [exact.get(tuple(map(as_typed, one)), one) for one in _breaks(form, duration)]
    return _checked(msgspec.structs.asdict(before) | {"breaks": breaks, "max_lag": lag})


def fixed_options(form: Form, duration: float, before: Mapping[str, Any]) -> dict[str, Any]:
    """The options that on-demand viewers cannot change. Those that the form lacks stay as the API set them."""
    fixed = {name: value for name, value in before.items() if name not in _FIXED}
    fixed |= {name: True for name in ("no_skipping", "nicknames") if name in form}
    if "timed" in form:
        fixed["self_paced"] = False
    elif before.get("self_paced"):
        fixed["self_paced"] = True
    if clip := _clip(form, duration):
        fixed["clip"] = list(clip)
    return fixed


def as_typed(seconds: float) -> str:
    """What a field shows for a time, so that sending it again changes nothing."""
    minutes, rest = divmod(round(seconds, 3), 60)
    return f"{minutes:.0f}:{rest:06.3f}".rstrip("0").rstrip(".")


def _checked(chosen: dict[str, Any]) -> Options:
    if chosen["speed_points"] and re.search("[1-9]", str(chosen.get("max_lag", ""))):
        raise SidecueError(_("a faster answer cannot score more while TVs may lag, since a false lag would buy time"))
    try:
        return msgspec.convert(chosen, Options, strict=False)
    except msgspec.ValidationError as error:
        raise SidecueError(_("the delay, the lag, the start or a break is outside its limits")) from error


def _clip(form: Form, duration: float) -> tuple[float, float] | None:
    start, end = form.get("clip_start", "").strip(), form.get("clip_end", "").strip()
    if not (start or end):
        return None
    first, last = _seconds(start) if start else 0, _seconds(end) if end else duration
    if not first < min(last, duration):
        raise SidecueError(_("the clip must start within the show, and end after it starts"))
    return first, last


def _breaks(form: Form, duration: float) -> list[Break]:
    breaks = []
    for row in range(MAX_BREAKS + 1):
        position, length = (form.get(f"break_{name}_{row}", "").strip() for name in ("at", "for"))
        if bool(position) != bool(length):
            raise SidecueError(_("each break needs its place in the show and its length"))
        if position and _seconds(position) >= duration:
            raise SidecueError(_("a break is after the end of the show; count its place without the earlier breaks"))
        if position:
            breaks.append((_seconds(position), _seconds(length)))
    return sorted(breaks)


def _seconds(text: str) -> float:
    """A bare number is refused: a break of "3" is as likely to mean minutes as seconds."""
    if not _MINUTES_AND_SECONDS.fullmatch(text):
        raise SidecueError(_("write times as minutes and seconds, such as 3:00 or 12:30"))
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(text.replace(",", ".").split(":"))))
