"""Speaker marks: `>>`, dialogue dashes, `NAME:` and `[Name]`. A cue with two speakers becomes two captions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile

from msgspec import Struct

from sidecue_analysis.lang import LANGUAGES, fold, get_language
from sidecue_analysis.subtitles.block import Block, Line
from sidecue_analysis.transcript import Caption

_CHEVRONS = re.compile(r"(?:^|(?<=\s))>{2,3}")
_DASH = re.compile(r"[-–—](?![-\d]|\s*$)")
_DASH_AFTER_SENTENCE = re.compile(r"(?<=[.?!] )[-–—](?![-\d])")
_LABEL = re.compile(r"(?P<colon>[^\W\d_][^:\"“„!?]{0,59}?) ?:(?:\s|$)|\[(?P<bracket>[^\[\]]{1,40})\]:?\s(?=\S)")
_REMARK = re.compile(r"\s*[(\[][^()\[\]]*[)\]]$")


_PARTICLES = {"of", "the", "and", "de", "del", "der", "den", "la", "le", "van", "von", "da", "di", "du", "bin", "al"}
_PARTICLES |= {"el", "y", "&", "#"}
_CREDITS_SECONDS = 60


@cache
def _words(name: str) -> frozenset[str]:
    """A list from every language's `subtitles.toml`, since a file's language is not known until it is read."""
    return frozenset[str]().union(*(get_language(code).table("subtitles").words(name) for code in LANGUAGES))


class _Piece(Struct):
    """A line, or the part of one from a change of speaker. `label` may yet turn out to be ordinary text."""

    line: Line
    turn: bool
    label: re.Match[str] | None


def to_captions(blocks: list[Block]) -> list[Caption]:
    cues = [[piece for line in block.lines for piece in _pieces(line)] for block in blocks]
    speakers = _speakers(cues) - _sponsors(blocks, cues)
    captions: list[Caption] = []
    named: str | None = None
    pending = False  # A mark with no words after it belongs to the next cue.
    pending_name: str | None = None
    for block, pieces in zip(blocks, cues, strict=True):
        turns: list[tuple[Line, bool]] = []
        for piece in pieces:
            line, name = _spoken(piece, speakers, pending_name)
            turn = piece.turn or pending or (name is not None and name != named)
            pending, pending_name = (False, None) if line.text else (turn, name)
            if not line.text:
                continue
            if turn or not turns or (name and name != turns[-1][0].voice):
                turns.append((Line(line.text, name, list(line.marks)), turn))
                named = name if turn or name else named
            else:
                _extend(turns[-1][0], line)
        captions += _timed(block, turns)
    return captions


def _spoken(piece: _Piece, speakers: set[str], announced: str | None) -> tuple[Line, str | None]:
    """A piece without its speaker's label, and who speaks it."""
    if piece.label and _name(piece.label) in speakers:
        return piece.line.after(piece.label.end()), _name(piece.label)
    return piece.line, piece.line.voice or announced


def _extend(line: Line, more: Line) -> None:
    line.marks += [(len(line.text) + 1 + offset, time) for offset, time in more.marks]
    line.text += " " + more.text


def _pieces(line: Line) -> Iterator[_Piece]:
    marks = list(_CHEVRONS.finditer(line.text)) if ">>" in line.text else []
    if not marks and (dash := _DASH.match(line.text)):
        marks = [dash, *_DASH_AFTER_SENTENCE.finditer(line.text)]
    begins, ends = [0, *(mark.end() for mark in marks)], [*(mark.start() for mark in marks), len(line.text)]
    for begin, end in zip(begins, ends, strict=True):
        if begin or end:
            times = [(offset - begin, time) for offset, time in line.marks if begin <= offset < end]
            part = Line(line.text[begin:end].rstrip(), line.voice, times).after(0)
            yield _Piece(part, begin > 0, None if line.voice else _label(part.text))


def _label(text: str) -> re.Match[str] | None:
    return _LABEL.match(text) if ":" in text or text.startswith("[") else None


def _name(label: re.Match[str]) -> str:
    return (label["colon"] or label["bracket"]).strip()


def _speakers(cues: list[list[_Piece]]) -> set[str]:
    """The labels that are people. "Route: Berlin" and "One word: Kenya" are text."""
    labelled = [(piece, piece.label) for pieces in cues for piece in pieces if piece.label]
    counts = Counter(_name(label) for _, label in labelled)
    opening = sum(1 for pieces in cues if pieces and pieces[0].label)
    is_meeting = opening >= 2 and opening >= 0.8 * len(cues)  # Meeting software labels every cue.
    sure, possible = set(), set()
    for piece, found in labelled:
        label = _Label(found, piece, counts[_name(found)] > 1, is_meeting)
        if label.is_speaker():
            sure.add(label.name)
        elif label.may_be_speaker():
            possible.add(label.name)
    return sure | possible if len(sure) > 1 else sure


class _Label:
    """What stands before a colon or in brackets, at the start of someone's words."""

    def __init__(self, found: re.Match[str], piece: _Piece, recurs: bool, is_meeting: bool) -> None:
        self.name, self._said = _name(found), piece.line.text[found.end() :]
        self._found, self._recurs, self._is_meeting = found, recurs, is_meeting
        words = _REMARK.sub("", self.name).replace(",", " ").replace("_", " ").split()
        lowered = {word.lower().rstrip(".") for word in words}
        self._is_role, self._turn, self._is_short = bool(lowered & _words("roles")), piece.turn, len(words) <= 3
        is_heading = bool(lowered & _words("not_speakers")) and not self._is_role and not (is_meeting and recurs)
        self._is_text = not 0 < len(words) <= 6 or is_heading
        self._is_name = all(not word[0].islower() or word in _PARTICLES for word in words) and words[:1] != ["I"]

    def is_speaker(self) -> bool:
        if self._is_text:
            return False
        if self._found["bracket"]:
            has_colon = self._found[0].rstrip().endswith(":")
            return self._is_name and (self._is_role or has_colon or (self._recurs and self.name.istitle()))
        if self.name.isupper() and self._said and not self._said.isupper():
            return True
        is_backed = self._is_role or self._recurs or self._turn
        if self.name.isupper() and not self._is_meeting:  # Among capitals, any words look like a name.
            return self._is_short and is_backed
        return is_backed or self._is_meeting if self._is_name else self._is_speaker_in_lower_case()

    def may_be_speaker(self) -> bool:
        """Whether it is a speaker if others in the file clearly are."""
        is_plain = not (self._is_text or self._found["bracket"] or self.name.isupper())
        return is_plain and self._is_name and self._said[:1].isupper()

    def _is_speaker_in_lower_case(self) -> bool:
        if self._is_meeting and self._recurs:
            return True
        return self._turn and self._is_short and (self._is_role or self._recurs)


def _sponsors(blocks: list[Block], cues: list[list[_Piece]]) -> set[str]:
    """The labels that are a company's name before its slogan: `Acme Bank: here for you`.

    Such a label has a word like `Bank`, or is seen only in the minute after words like `made possible by`.
    """
    labelled = [(index, piece, piece.label) for index, pieces in enumerate(cues) for piece in pieces if piece.label]
    sponsors, people = set(), set()
    for index, piece, label in labelled:
        name = _name(label)
        words = {word.lower().strip(".,") for word in name.split()}
        if name in people or not label["colon"] or piece.turn or words & _words("roles"):
            people.add(name)
        elif len(words) > 1 and not words.isdisjoint(_words("companies")):
            sponsors.add(name)
        else:
            is_marked_as_speaker = name.isupper() and not piece.line.text[label.end() :].isupper()
            before = _said_before(blocks, index, takewhile(piece.__ne__, cues[index]))
            (sponsors if _is_credited(before, is_marked_as_speaker) else people).add(name)
    return sponsors - people


def _said_before(blocks: list[Block], index: int, pieces: Iterable[_Piece]) -> str:
    """The folded words of the minute before a block, and then those of some of its own pieces."""
    recent = (one for one in blocks[max(index - 30, 0) : index] if blocks[index].start - one.start < _CREDITS_SECONDS)
    lines = [*(line for one in recent for line in one.lines), *(piece.line for piece in pieces)]
    return fold(" ".join(line.text for line in lines))


def _is_credited(before: str, is_marked_as_speaker: bool) -> bool:
    credits = (get_language(code).table("subtitles").pattern("credits") for code in LANGUAGES)
    ends = [found.end() for pattern in credits for found in pattern.finditer(before)]
    return any(not is_marked_as_speaker or not before[end:].strip(" .:…") for end in ends)


def _timed(block: Block, turns: list[tuple[Line, bool]]) -> Iterator[Caption]:
    """Share the cue's time among its speakers, by the length of their words."""
    assert block.end is not None
    pace = (block.end - block.start) / max(sum(len(line.text) for line, _ in turns), 1)
    start = block.start
    for line, turn in turns:
        end = start + pace * len(line.text)
        marks: list[tuple[int, float]] = []
        for offset, time in line.marks:
            last_offset, last_time = marks[-1] if marks else (0, start)
            if last_offset < offset < len(line.text) and last_time <= time <= end:
                marks.append((offset, round(time, 3)))
        yield Caption(round(start, 3), round(end, 3), line.text, line.voice, turn, tuple(marks))
        start = end
