"""Captions from a pipe: lines of text, lines of JSON, or SRT and WebVTT as a decoder writes them."""

import html
import re
import textwrap
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from sidecue_core.errors import Warn, locate
from sidecue_server.captions.messages import MAX_CAPTION_CHARACTERS, Caption

MAX_LINE_BYTES = 65_536

_TIMES = re.compile(r"[\d:.,]++ *+--> *+\d")
_JSON = re.compile(r'(?:\[\s*+)?\{\s*+(?:["\'}]|\w++\s*+:|$)')  # Not `{\an8}` or `{laughter}`, which captions hold.
_VOICE = re.compile(r"<v(?:\.[\w.]*+)? ([^<>]{1,200})>")
_TAG = re.compile(r"</?[A-Za-z0-9][^<>]*+>|\{\\[^{}]*+\}")


class _Line(msgspec.Struct):
    text: str
    speaker: str | None = None


def read_captions(stream: BinaryIO, warn: Warn) -> Iterator[Caption]:
    """Each caption as soon as its line is whole. A bad line gets a warning, since a live show must go on."""
    timed = in_cue = False
    number_line = None  # It is the number of a cue if times follow, and speech if they do not.
    for number, line in _lines(stream, warn):
        if _TIMES.match(line):
            timed = in_cue = True
            number_line = None
            continue
        if number_line:
            yield Caption(number_line)
            number_line = None
        if not line or (number == 1 and line.startswith("WEBVTT")):
            timed, in_cue = timed or bool(line), False
        elif timed:
            if in_cue:
                voice = _VOICE.search(line)
                yield from _pieces(html.unescape(_TAG.sub("", line)), voice[1] if voice else None)
        elif line.isdecimal() and len(line) < 10:
            number_line = line
        elif _JSON.match(line):
            try:
                found = msgspec.json.decode(line, type=_Line | list[_Line])
                for each in found if isinstance(found, list) else [found]:
                    yield from _pieces(each.text, each.speaker)
            except (msgspec.DecodeError, RecursionError) as error:
                warn(_at(number, f'skipped: expected {{"text", "speaker"?}}: {error}'))
        else:
            yield from _pieces(_TAG.sub("", line), None)
    if number_line:
        yield Caption(number_line)


def _lines(stream: BinaryIO, warn: Warn) -> Iterator[tuple[int, str]]:
    for number, data in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(data) > MAX_LINE_BYTES:
            warn(_at(number, f"skipped: longer than the limit of {MAX_LINE_BYTES // 1024} KiB"))
            while data and not data.endswith(b"\n"):
                data = stream.readline(MAX_LINE_BYTES)
            continue
        try:
            text = data.decode("utf-8-sig")
            if "\0" in text:
                raise UnicodeError
        except UnicodeError:
            warn(_at(number, "skipped: not UTF-8. Pipe the feed through iconv -t UTF-8"))
            continue
        for line in text.rstrip("\r\n").split("\r"):
            yield number, line.strip()


def _pieces(text: str, speaker: str | None) -> Iterator[Caption]:
    for piece in textwrap.wrap(text, MAX_CAPTION_CHARACTERS, break_on_hyphens=False):
        yield Caption(piece, speaker[:200] if speaker else None)


def _at(number: int, cause: str) -> str:
    return locate(cause, file="standard input", place=f"line {number}")
