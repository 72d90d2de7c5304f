"""SubStation Alpha and Advanced SubStation Alpha, as files and as tracks of a video."""

import re

from sidecue_analysis.subtitles.block import Block, Line, Report, Track
from sidecue_analysis.subtitles.markup import LineBuilder

_FILE_FIELDS = ["layer", "start", "end", "style", "name", "marginl", "marginr", "marginv", "effect", "text"]
_PACKET_FIELDS = ["order", "layer", *_FILE_FIELDS[3:]]  # Matroska keeps the times outside the event.
_TIME = re.compile(r"(\d{1,4}):(\d\d?):(\d\d?)(?:[.,:](\d{1,3}))?")
_TOKEN = re.compile(r"\{(?P<override>[^{}]*)\}|(?P<newline>\\[Nn])")
_DRAWING = re.compile(r"\\p(\d{1,3})")
_NOT_ACTORS = re.compile(r"\W*(?:default|ntp|signs?|text|title|caption|on ?screen|\d*)", re.IGNORECASE)


def read_ass(text: str, report: Report) -> Track:
    names, section, blocks = _FILE_FIELDS, "[events]", []
    for number, line in enumerate(map(str.strip, re.split(r"\r{0,2}\n|\r", text)), 1):
        key, _, value = line.partition(":")
        if line.startswith("[") and line.endswith("]"):
            section = line.lower()
        elif section == "[events]" and key.lower() == "format":
            names = [name.strip().lower() for name in value.split(",")]
        elif section == "[events]" and key.lower() == "dialogue":
            event = _fields(names, value)
            start, end = (_seconds(event.get(name, "")) for name in ("start", "end"))
            if start is None or end is None or "text" not in event:
                report(f"line {number}", f"skipped a cue with a malformed timestamp: {line[:80]!r}")
            else:
                blocks.append(Block(start, end, _lines(event), f"line {number}"))
    return Track(blocks)


def read_ass_packet(packet: str) -> list[Line]:
    return _lines(_fields(_PACKET_FIELDS, packet))


def _fields(names: list[str], event: str) -> dict[str, str]:
    return dict(zip(names, map(str.strip, event.split(",", len(names) - 1)), strict=False))


def _seconds(time: str) -> float | None:
    match = _TIME.fullmatch(time)
    return match and (int(match[1]) * 60 + int(match[2])) * 60 + float(f"{match[3]}.{match[4] or 0}")


def _lines(event: dict[str, str]) -> list[Line]:
    """Braces hold styles or a translator's comments, and the text between `\\p1` and `\\p0` is a drawing."""
    if event.get("effect") == "fx":  # One of the many copies of a syllable that animate a karaoke line.
        return []
    actor = event.get("name") or event.get("actor") or ""
    voice = None if _NOT_ACTORS.fullmatch(actor) else actor
    text, builder = event.get("text", "").replace("\\h", " "), LineBuilder()
    offset, is_drawing = 0, False
    for token in _TOKEN.finditer(text):
        builder.write("" if is_drawing else text[offset : token.start()], voice)
        offset = token.end()
        if token["newline"]:
            builder.newline()
        elif scales := _DRAWING.findall(token["override"]):
            is_drawing = int(scales[-1]) > 0
    builder.write("" if is_drawing else text[offset:], voice)
    return builder.lines
