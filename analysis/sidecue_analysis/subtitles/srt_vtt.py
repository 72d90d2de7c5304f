"""SRT and WebVTT, including HLS segments joined into one file."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from msgspec import Struct

from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_analysis.subtitles.markup import read_markup
from sidecue_analysis.subtitles.timestamps import Stamp, is_meant_as_timing, read_timing, stamp_reader

_HEADER = re.compile(r"WEBVTT(?:\s|$)", re.IGNORECASE)
_ASIDE = re.compile(r"NOTE(?:\s|$)|(?:STYLE|REGION|Style:|Region:.*|##)$")
_MPEGTS = re.compile(r"MPEGTS:\s*(\d{1,20})")
_LOCAL = re.compile(r"LOCAL:\s*(?:(\d{1,9}):)?(\d\d):(\d\d(?:\.\d{1,9})?)")
_TICKS = 90_000
_WRAP = 2**33 / _TICKS  # An MPEG-2 timestamp has 33 bits (RFC 8216, 3.5).

_Numbered = tuple[int, str]


class _Segment(Struct):
    """What follows one WEBVTT header. `origin` is the transport stream's time at its cue time zero."""

    origin: float | None = None


class _Cue(Struct):
    number: int
    timing: tuple[Stamp, Stamp] | None
    segment: _Segment
    text: list[str] = []


def read_srt_vtt(text: str, report: Report) -> Track:
    cues = [(cue, cue.timing) for cue in _cues(text, report) if cue.timing]
    seconds = stamp_reader([stamp for _, timing in cues for stamp in timing], report)
    blocks: list[Block] = []
    latest: dict[tuple[str, ...], tuple[Block, _Segment]] = {}
    shift, origin = 0.0, _first_origin(text)
    for cue, timing in cues:
        if cue.segment.origin is not None:
            if origin is not None:
                shift += (cue.segment.origin - origin + _WRAP / 2) % _WRAP - _WRAP / 2
            origin = cue.segment.origin
        start, end = (round(seconds(stamp) + shift, 3) for stamp in timing)
        earlier, segment = latest.get(tuple(cue.text), (None, None))
        # A cue that spans a segment boundary is repeated in the next segment, whole or as its second half.
        if earlier and earlier.end and segment is not cue.segment and earlier.start <= start <= earlier.end + 0.1:
            earlier.end = max(earlier.end, end)
        else:
            earlier = Block(start, end, read_markup("\n".join(cue.text), shift), f"line {cue.number}")
            blocks.append(earlier)
        latest[tuple(cue.text)] = earlier, cue.segment
    return Track(blocks)


def _cues(text: str, report: Report) -> list[_Cue]:
    cues: list[_Cue] = []
    segment = _Segment()
    is_vtt = False
    cue: _Cue | None = None
    for paragraph in _paragraphs(text):
        (number, first), lines = paragraph[0], [line for _, line in paragraph]
        timings = [index for index, line in enumerate(lines) if is_meant_as_timing(line)]
        if _HEADER.match(first):
            is_vtt, segment, cue = True, _Segment(), None
        if cue is None and (maps := [line for line in lines if line.startswith("X-TIMESTAMP-MAP")]):
            segment.origin = _origin(maps[0])
        elif _HEADER.match(first):
            pass
        elif _ASIDE.match(first) and (is_vtt or cue is None) and not any(map(read_timing, lines)):
            cue = None
            continue
        elif not timings:
            _read_untimed(paragraph, cue, is_vtt, report)
        elif timings[0] > 1:
            report(f"line {number}", "skipped text with no line of times")
        if timings:
            cues += _read_timed(paragraph, timings, segment, report)
            cue = cues[-1]
    return cues


def _read_untimed(paragraph: list[_Numbered], above: _Cue | None, is_vtt: bool, report: Report) -> None:
    """Join a paragraph that has no times to the cue above, or report it."""
    place, lines = f"line {paragraph[0][0]}", [line for _, line in paragraph]
    is_stray = lines[0].isdigit() and len(lines) > 1
    if above and not is_stray and (not above.text or not is_vtt):
        if above.text:
            report(place, "text after a blank line; joined to the cue above")
        above.text += lines
    else:
        report(place, "skipped a block with no line of times")


def _read_timed(paragraph: list[_Numbered], timings: list[int], segment: _Segment, report: Report) -> Iterator[_Cue]:
    """A cue for each of the paragraph's lines of times, whose indexes are `timings`."""
    lines = [line for _, line in paragraph]
    is_numbered = timings[0] > 0 and lines[timings[0] - 1].isdigit()
    for index, following in pairwise([*timings, len(lines)]):
        cue = _Cue(paragraph[index][0], read_timing(lines[index]), segment, lines[index + 1 : following])
        if is_numbered and following < len(lines) and cue.text and cue.text[-1].isdigit():
            cue.text.pop()  # With no blank line between cues, this is the next one's number.
        if not cue.timing:
            report(f"line {cue.number}", f"skipped a cue with a malformed timestamp: {lines[index][:80]!r}")
        yield cue


def _paragraphs(text: str) -> Iterator[list[_Numbered]]:
    """Runs of lines that are not blank. A header always starts one."""
    raw = re.split(r"\n|\r(?:\r?\n)?", text.replace("\ufeff", ""))
    lines = [(number, line.strip()) for number, line in enumerate(raw, 1)]
    if not any(above and below for (_, above), (_, below) in pairwise(lines)):  # Double-spaced throughout.
        lines = [(number, line) for number, line in lines if line]
    for is_text, run in groupby(lines, key=lambda numbered: bool(numbered[1])):
        if is_text:
            paragraph: list[_Numbered] = []
            for numbered in run:
                if paragraph and numbered[1].startswith("WEBVTT") and _HEADER.match(numbered[1]):
                    yield paragraph
                    paragraph = []
                paragraph.append(numbered)
            yield paragraph


def _origin(timestamp_map: str) -> float | None:
    ticks, local = _MPEGTS.search(timestamp_map), _LOCAL.search(timestamp_map)
    if not ticks:
        return None
    hours, minutes, seconds = (float(part or 0) for part in local.groups()) if local else (0, 0, 0)
    return int(ticks[1]) / _TICKS - (hours * 60 + minutes) * 60 - seconds


def _first_origin(text: str) -> float | None:
    """The origin of the first segment, which may hold no cue."""
    found = re.search(r"\nX-TIMESTAMP-MAP.*", f"\n{text}")
    return _origin(found[0]) if found else None
