"""The cue track: WebVTT whose cues each hold one line of JSON."""

import re
from collections.abc import Iterable, Iterator

import msgspec
import webvtt
from msgspec import Struct

from sidecue_core.cues import Cue, validate_cue
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB

MAX_TRACK_BYTES = 64 * MIB
MAX_CUES = 20_000
MAX_CUE_BYTES = 512 * 1024

# What a browser accepts (WebVTT, 6.1 and 6.3). webvtt-py is more lenient, and says nothing of the blocks it skips.
_SIGNATURE = re.compile(r"WEBVTT(?:[ \t\n]|$)")
_TIME = r"(?:[0-9]{1,10}:)?[0-5][0-9]:[0-5][0-9]\.[0-9]{3}(?![0-9])"
_TIMINGS = re.compile(rf"[ \t\f]*{_TIME}[ \t\f]*-->[ \t\f]*{_TIME}")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:[ \t]|$)")
_ESCAPES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\x85\u2028\u2029"}


class Problem(Struct, frozen=True):
    """One fault of a track. `place` is a line number, with the cue's id where it has one."""

    place: str
    cause: str


def format_time(seconds: float) -> str:
    whole, millis = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}.{millis:03}"


def write_track(cues: Iterable[Cue]) -> str:
    """The cues as WebVTT, in order of their start. The caller answers for their validity."""
    captions = [
        webvtt.Caption(
            format_time(cue.start),
            format_time(cue.end),
            [msgspec.json.encode(cue.body).decode().translate(_ESCAPES)],
            identifier=cue.id,
        )
        for cue in sorted(cues, key=lambda cue: cue.start)
    ]
    return str(webvtt.WebVTT(captions=captions).content).rstrip("\n") + "\n"


def read_track(data: bytes | str, name: str = "the cue track") -> list[Cue]:
    """The cues of a valid track, in order of their start. The first fault raises SidecueError."""
    cues, problems = check_track(data)
    if problems:
        more = f" (and {len(problems) - 1} more; `sidecue check` lists them)" if len(problems) > 1 else ""
        raise SidecueError(problems[0].cause + more, file=name, place=problems[0].place)
    return cues


def check_track(data: bytes | str) -> tuple[list[Cue], list[Problem]]:
    """The valid cues, and a problem for each block that a browser would drop or that breaks the format."""
    if len(data) > MAX_TRACK_BYTES:
        return [], [Problem("", f"larger than the limit of {MAX_TRACK_BYTES // MIB} MiB")]
    try:
        text = data if isinstance(data, str) else data.decode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return [], [Problem(f"line {line}", "browsers read WebVTT as UTF-8, and this is not. Save it as UTF-8")]
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not _SIGNATURE.match(text):
        return [], [Problem("line 1", "a cue track must begin with WEBVTT, or browsers drop all of it")]

    cues: dict[str, Cue] = {}
    problems: list[Problem] = []
    for number, lines in _blocks(text):
        if len(cues) + len(problems) >= MAX_CUES:
            problems.insert(0, Problem(f"line {number}", f"more than the limit of {MAX_CUES:,} cues"))
            break
        named = "-->" not in lines[0] and not lines[0].lstrip().startswith("{")
        try:
            cue = _read_block(lines)
            if cues.setdefault(cue.id, cue) is not cue:
                raise SidecueError("an earlier cue has the same id")
        except SidecueError as error:
            problems.append(Problem(f"line {number}" + (f", cue {lines[0][:60]!r}" if named else ""), error.cause))
    return sorted(cues.values(), key=lambda cue: cue.start), problems


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each block that is meant as a cue, with the number of its first line."""
    number, offset = 1, 0
    for match in re.finditer(r"[^\n]++(?:\n[^\n]++)*+", text):
        number += text.count("\n", offset, match.start())
        offset = match.start()
        is_other = offset == 0 or _NOT_A_CUE.match(match[0].partition("\n")[0]) or match[0].isspace()
        if "-->" in match[0] or not is_other:
            yield number, match[0].rstrip().split("\n", 8)


def _check_shape(lines: list[str]) -> None:
    """Say why a browser would drop a block, or why it is no cue of ours."""
    if sum(map(len, lines)) > MAX_CUE_BYTES:
        raise SidecueError(f"the cue is larger than the limit of {MAX_CUE_BYTES // 1024} KiB")
    arrows = [index for index, line in enumerate(lines) if "-->" in line]
    if not arrows:
        raise SidecueError("browsers drop this block: it has no line of times. Is there a blank line inside a cue?")
    if arrows[0] > 1 or _SIGNATURE.match(lines[0]):
        raise SidecueError("expected a blank line, then the cue's id, then its times")
    if len(arrows) > 1:
        raise SidecueError("a second `-->` ends the cue in browsers. Add a blank line, or write `>` as \\u003e")
    if not _TIMINGS.match(lines[arrows[0]]):
        expected = "00:01:05.000 --> 00:01:20.000"
        raise SidecueError(f"browsers drop this cue: expected times like {expected}, got {lines[arrows[0]][:60]!r}")
    if arrows[0] == 0:
        raise SidecueError("the cue has no id: put one on the line above its times")
    if len(lines) != 3:
        raise SidecueError("expected exactly one line of JSON under the times")


def _read_block(lines: list[str]) -> Cue:
    _check_shape(lines)
    try:
        caption = webvtt.vtt.parse_item(lines)
        if not isinstance(caption, webvtt.Caption):
            raise SidecueError("the block cannot be read as a cue")
        body = msgspec.json.decode(caption.raw_text)
    except RecursionError as error:
        raise SidecueError("the JSON is nested too deeply") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise SidecueError(str(error)) from error
    cue = Cue(caption.identifier or "", _seconds(caption.start_time), _seconds(caption.end_time), body)
    validate_cue(cue)
    if raw := re.search(r"[<>&]", lines[2]):
        raise SidecueError(f"write `{raw[0]}` as \\u{ord(raw[0]):04x}: WebVTT reads it as markup")
    return cue


def _seconds(time: webvtt.models.Timestamp) -> float:
    return float((((time.hours * 60 + time.minutes) * 60 + time.seconds) * 1000 + time.milliseconds) / 1000)
