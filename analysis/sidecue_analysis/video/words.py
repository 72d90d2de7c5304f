"""From timed words to captions that can be read as subtitles."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sidecue_analysis.transcript import Caption

LONGEST = 84
"""Two lines of a subtitle, in characters."""
_PAUSE = 1.0
_LINGER = 0.4
_SENTENCE_END = re.compile(r"[.!?。！？…][\"”’)]*$")
_ABBREVIATED = re.compile(r"\s*(?:Mrs?|Ms|Dr|Prof|St|Mme|Sra?|(?:\.?[A-Z])+)\.")


class Word(NamedTuple):
    """`text` starts with a space, unless it joins the word before."""

    start: float
    end: float
    text: str


def as_captions(words: Sequence[Word]) -> list[Caption]:
    """Captions in order, which never overlap and never hold two sentences."""
    groups = [part for sentence in _sentences([one for one in words if one.text.strip()]) for part in _cut(sentence)]
    captions: list[Caption] = []
    for number, group in enumerate(groups, 1):
        start = time = max(group[0].start, captions[-1].end if captions else 0)
        text, marks = group[0].text.strip(), []
        for word in group[1:]:
            time = max(time, word.start)
            text += " " * word.text[0].isspace()
            marks.append((len(text), round(time, 3)))
            text += word.text.strip()
        end = min([group[-1].end + _LINGER, *(following[0].start for following in groups[number : number + 1])])
        captions.append(Caption(round(start, 3), round(max(end, time + 0.05), 3), text, marks=tuple(marks)))
    return captions


def _sentences(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for index, word in enumerate(words, 1):
        following = words[index] if index < len(words) else None
        ends = _SENTENCE_END.search(word.text) and not _ABBREVIATED.fullmatch(word.text)
        apart = following is None or following.text[0].isspace() or not following.text.isascii()
        if following is None or (apart and (ends or following.start - word.end > _PAUSE or index - first >= 200)):
            yield words[first:index]
            first = index


def _cut(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Halve what is too long, at a comma or a pause if one is near the middle."""
    if len(words) < 2 or sum(len(word.text) for word in words) <= LONGEST + 1:
        yield words
        return

    def merit(index: int) -> float:
        before, after = words[index - 1], words[index]
        comma = before.text.endswith((",", ";", ":", "，", "、"))
        in_name = not comma and before.text.strip()[0].isupper() and after.text.strip()[0].isupper()
        pause = min(after.start - before.end, 0.3)
        return after.text[0].isspace() + 0.3 * (comma - in_name) + pause / 2 - abs(index / len(words) - 0.5)

    middle = max(range(1, len(words)), key=merit)
    yield from _cut(words[:middle])
    yield from _cut(words[middle:])
