"""Tells the format from the content, and takes its cues through the steps that all formats share."""

import mimetypes
import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from sidecue_analysis.subtitles.ass import read_ass
from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_analysis.subtitles.languages import in_one_language
from sidecue_analysis.subtitles.rolling import unroll
from sidecue_analysis.subtitles.speakers import to_captions
from sidecue_analysis.subtitles.srt_vtt import read_srt_vtt
from sidecue_analysis.subtitles.timecode import from_programme_start
from sidecue_analysis.transcript import Caption
from sidecue_core.cues import MAX_SECONDS
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.files import MIB, decode_text, read_bytes

MAX_SUBTITLE_BYTES = 32 * MIB
MAX_CUES = 200_000
MAX_CUE_CHARACTERS = 50_000
MAX_WARNINGS = 50
SUFFIXES = (".vtt", ".srt", ".ttml", ".dfxp", ".stl", ".scc", ".ass", ".ssa", ".smi", ".sami", ".sbv", ".itt")

_FORMATS = "SRT, WebVTT, ASS, SAMI, TTML, EBU STL or SCC"
_SCC = re.compile(r"\s*(?:Scenarist_SCC|\d\d:\d\d:\d\d[:;.,]\d\d\s+[0-9a-f]{4}\s)", re.IGNORECASE)
_ASS = re.compile(r"\n[ \t]*+(?:\[Script Info\]|Dialogue: ?[^,\n]{0,20},\d+:\d\d:\d\d)", re.IGNORECASE)
_SAMI = re.compile(r"<sami[\s>]|<sync\s+start", re.IGNORECASE)
_CUE_TRACK = re.compile(r'-->.{0,200}\r?\n\s{0,20}\{\s*"[^"\n]{1,50}"\s*:')
_OTHER_FORMATS = {
    "an RTF document": re.compile(r"\{\\rtf"),
    "MicroDVD subtitles, which count frames": re.compile(r"\{\d+\}\{\d*\}"),
    "MacCaption (MCC) captions": re.compile(r"File Format=MacCaption"),
    "the index of VobSub subtitles, which are pictures": re.compile(r"# VobSub"),
    "an HLS playlist; join its segments into one file": re.compile(r"#EXTM3U"),
    "a web page": re.compile(r"<!DOCTYPE html", re.IGNORECASE),
    "JSON": re.compile(r'\[?\s*\{\s*"'),
}
_CHARACTERS_A_SECOND = 15
_TOUCHING = 0.0015


def read_subtitles(path: Path, warn: Warn, language: str | None = None) -> list[Caption]:
    """The captions of a subtitle file, in order. What is skipped goes to `warn`; nothing usable is an error.

    `language` chooses among the languages of a file that has several.
    """
    media_type = None if path.suffix.lower() in SUFFIXES else mimetypes.guess_type(path)[0]
    if (media_type or "").startswith(("video/", "audio/")) and path.is_file():
        raise SidecueError(f"expected subtitles ({_FORMATS}), got a video or audio file", file=path)
    return parse_subtitles(read_bytes(path, MAX_SUBTITLE_BYTES), str(path), warn, language)


def parse_subtitles(data: bytes, name: str, warn: Warn, language: str | None = None) -> list[Caption]:
    """As `read_subtitles`, for a file's bytes. `name` is used in messages."""

    def read(report: Report) -> list[Block]:
        if len(data) > MAX_SUBTITLE_BYTES:
            raise SidecueError(f"larger than the limit of {MAX_SUBTITLE_BYTES // MIB} MiB")
        track = _read_track(data, name, report)
        blocks = in_one_language(track.blocks, language or "", track.language, report)
        return from_programme_start(replace(track, blocks=blocks), report)

    return captions_of(read, name, warn)


def captions_of(read: Callable[[Report], list[Block]], name: str, warn: Warn) -> list[Caption]:
    """Take the cues that `read` gives, in order of their start, through the steps that all formats share."""
    notes: list[tuple[str, str]] = []

    def report(place: str, cause: str) -> None:
        notes.append((place, cause))

    try:
        blocks = read(report)
        _check_count(len(blocks))
        captions = to_captions(_joined(unroll(_with_ends(blocks, report))))
    except SidecueError as error:
        raise SidecueError(error.cause, file=name, place=error.place) from error
    if not captions:
        place, cause = next((note for note in notes if "no line of times" not in note[1]), ("", ""))
        why = f"{cause}; no usable cue is left" if cause else f"no cues in the file; expected {_FORMATS} subtitles"
        raise SidecueError(why, file=name, place=place)
    for place, cause in notes[:MAX_WARNINGS]:
        warn(locate(cause, file=name, place=place))
    if len(notes) > MAX_WARNINGS:
        warn(locate(f"and {len(notes) - MAX_WARNINGS:,} more warnings", file=name))
    return sorted(captions, key=lambda caption: caption.start)


def _read_track(data: bytes, name: str, report: Report) -> Track:
    if re.match(rb"...STL\d\d\.01", data):
        from sidecue_analysis.subtitles.broadcast import read_stl

        return read_stl(data, report)
    text = decode_text(data, name)
    head = text[:100_000].lstrip()
    if other := next((what for what, pattern in _OTHER_FORMATS.items() if pattern.match(head)), None):
        raise SidecueError(f"expected {_FORMATS} subtitles, but this is {other}")
    if _CUE_TRACK.search(head):
        raise SidecueError("this is a cue track, not subtitles: its cues hold JSON. Give the programme's own subtitles")
    if _SCC.match(head):
        from sidecue_analysis.subtitles.broadcast import read_scc

        return read_scc(text, report)
    if _ASS.search(f"\n{head}"):
        return read_ass(text, report)
    if head.startswith("<") and _SAMI.search(head):
        from sidecue_analysis.subtitles.sami import read_sami

        _check_count(text.lower().count("<sync"))
        return read_sami(text, report)
    if head.startswith("<"):
        from sidecue_analysis.subtitles.ttml import read_ttml

        return read_ttml(text, report)
    _check_count(text.count("-->"))
    return read_srt_vtt(text, report)


def _check_count(cues: int) -> None:
    if cues > MAX_CUES:
        raise SidecueError(f"more than the limit of {MAX_CUES:,} cues")


def _with_ends(blocks: list[Block], report: Report) -> list[Block]:
    """Give every cue a usable end, and keep one of those that are exactly the same."""
    kept: list[Block] = []
    for index, block in enumerate(blocks):
        length = sum(len(line.text) for line in block.lines)
        if length > MAX_CUE_CHARACTERS:
            raise SidecueError(
                f"a cue is longer than the limit of {MAX_CUE_CHARACTERS:,} characters", place=block.place
            )
        if not 0 <= block.start < MAX_SECONDS or (block.end or 0) > MAX_SECONDS:
            report(block.place, f"skipped a cue that is not between 0 and {MAX_SECONDS // 3600:,} hours")
            continue
        if block.end is not None and block.end < block.start:
            report(block.place, "skipped a cue that ends before it starts")
            continue
        if block.end is None:
            block.end = block.start + max(2, length / _CHARACTERS_A_SECOND)
            if index + 1 < len(blocks) and blocks[index + 1].start > block.start:
                block.end = min(block.end, blocks[index + 1].start)
        if not kept or (block.start, block.end, block.lines) != (kept[-1].start, kept[-1].end, kept[-1].lines):
            kept.append(block)
    return kept


def _joined(blocks: list[Block]) -> list[Block]:
    """The same text at touching times is one cue, which was split as at the boundary of an HLS segment."""
    kept: list[Block] = []
    latest: dict[tuple[tuple[str, str | None], ...], Block] = {}
    for block in blocks:
        earlier = latest.get(words := tuple((line.text, line.voice) for line in block.lines))
        if earlier and earlier.end is not None and block.start <= earlier.end + _TOUCHING:
            earlier.end = max(earlier.end, block.end or 0)
        else:
            kept.append(block)
            latest[words] = block
    return kept
