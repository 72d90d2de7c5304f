"""Stories: the few long stretches that a viewer would call the parts of a programme.

The model is that of the segments, with a longer memory. A story may start at a segment, or at a sentence that sounds
like an opening, and the better it sounds the less the cut costs.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from sidecue_analysis.document import TRANSCRIPT, Document
from sidecue_analysis.extraction import Tagged, tagged_sentences
from sidecue_analysis.layers import Caption, Name, Segment
from sidecue_analysis.topics.cuts import best_cuts

CUT = 32.0
"""What it costs to start a story where nothing speaks for it, in nats. The next figures are taken off this."""
_LINK, _AFTER_CLOSING, _LEAD, _TURN, _SETTING, _NARRATOR, _PAUSE = 50.0, 30.0, 36.0, 20.0, 16.0, 14.0, 16.0
_OPENS = 24.0
_HABIT = 250.0
"""After how many words a story trusts its own vocabulary as much as the whole text's."""
_SHORT, _LONG = 120.0, 540.0
"""In seconds. Only a story that is clearly opened may be shorter than the first, and few are longer than the second."""
_MOST_BLOCKS = 40
_RECENT = 6
"""In sentences. A word is familiar when it was heard this recently."""
_SIGN_OFF = re.compile("PP{1,2}(?:(?:,|,?G?ID?)[PN]{1,4}){1,3}[.]")


class Start(IntEnum):
    DRIFT = 0
    """Only the words change."""
    BREAK = 1
    """There is a pause, a new setting or a narrator's return."""
    OPENING = 2
    """A presenter links, or a news item opens."""


def story_starts(document: Document) -> dict[int, Start]:
    """Return the index of each story's first sentence, and how that sounds."""
    sentences = tagged_sentences(document)
    if not sentences:
        return {}
    openings, segments = _Openings(document, sentences), {one.begin for one in document.select(Segment)}
    merits = {index: openings.merit(index) for index in range(1, len(sentences)) if sentences[index].words}
    firsts = [0, *(at for at, merit in merits.items() if merit >= _NARRATOR / 2 or sentences[at].begin in segments)]
    blocks = [
        [word.stem for one in sentences[first:last] for word in one.words if word.stem]
        for first, last in pairwise([*firsts, len(sentences)])
    ]
    times = [openings.start(index) for index in firsts] + [openings.stop(len(sentences) - 1)]
    kept = [_LINK, *(merits[first] for first in firsts[1:]), _LINK]

    def cost(first: int, last: int) -> float:
        return CUT - kept[first] + _length_cost(times[last] - times[first], min(kept[first], kept[last]))

    return {
        firsts[block]: Start(sum(kept[block] >= least for least in (_NARRATOR, _OPENS)))
        for block in best_cuts(blocks, _HABIT, _MOST_BLOCKS, cost)
    }


def _length_cost(seconds: float, merit: float) -> float:
    short = max(1 - seconds / (_SHORT if merit < _TURN else _SHORT / 8), 0.0)
    return 2 * CUT * short + CUT * max(seconds / _LONG - 1, 0.0) + 10 * CUT * max(seconds / _LONG - 1.8, 0.0)


def _starts_afresh(sentence: Tagged, last: Tagged) -> bool:
    """Not so for the second half of a sentence that was cut at a pause."""
    return last.tags.endswith(".") or not sentence.tags.endswith(".")


class _Openings:
    """How much each sentence sounds like the start of a story."""

    def __init__(self, document: Document, sentences: Sequence[Tagged]) -> None:
        self._sentences, self._view = sentences, document.views[TRANSCRIPT]
        self._names, self._captions = document.select(Name), document.select(Caption)
        self._language = sentences[0].text.language
        self._pattern = self._language.table("topics").pattern
        self._closes = [bool(one.find(self._pattern("closing"))) for one in sentences]
        self._links = [
            not closes and any(one.after(self._pattern(name), 0) for name in ("shift", "link"))
            for one, closes in zip(sentences, self._closes, strict=True)
        ]
        speakers = Counter(caption.speaker for caption in self._captions if caption.speaker and caption.turn)
        self._presenters = {name for name in speakers if self._language.pattern("role").search(name.lower())}

    def start(self, index: int) -> float:
        return self._times(index)[0]

    def stop(self, index: int) -> float:
        return self._times(index)[1]

    def _times(self, index: int) -> tuple[float, float]:
        """A text with no times is read at 15 characters a second."""
        sentence = self._sentences[index]
        spoken = sentence.span(0, len(sentence.words)) if sentence.words else (sentence.begin, sentence.end)
        return self._view.times(*spoken) or (sentence.begin / 15, sentence.end / 15)

    def merit(self, index: int) -> float:
        sentence, last = self._sentences[index], self._sentences[index - 1]
        if self._links[index - 1] and len(last.words) <= 16:
            return -CUT  # "And now the weather." belongs with what follows.
        if self._links[index]:
            return _LINK
        if self._closes[index] or not _starts_afresh(sentence, last):
            return -CUT / 2
        pause = min(max(self.start(index) - self.stop(index - 1) - 1.5, 0.0) * 3, _PAUSE)
        merit = pause + _AFTER_CLOSING * (self._closes[index - 1] or self._signs_off(last))
        if sentence.tags[0] in "UMC":
            return merit - _SETTING
        return merit + self._by_wording(index) + _NARRATOR * self._is_presenter_back(sentence)

    def _signs_off(self, sentence: Tagged) -> bool:
        """As in "Ada Okafor, Harbour News, Leeds" and "Ada Okafor at the summit in Leeds"."""
        shaped = _SIGN_OFF.fullmatch(sentence.tags) and self._language.lexicon.has_tags
        return bool(shaped) and any(
            one.type == "place" for one in self._names.covered(sentence.begin, sentence.end)[1:]
        )

    def _is_presenter_back(self, sentence: Tagged) -> bool:
        caption = self._captions.at(sentence.begin)
        return bool(caption and caption.turn and caption.speaker in self._presenters)

    def _by_wording(self, index: int) -> float:
        sentence = self._sentences[index]
        stems = {word.stem for word in sentence.words if word.stem}
        heard = {word.stem for one in self._sentences[max(index - _RECENT, 0) : index] for word in one.words}
        novelty = len(stems - heard) / max(len(stems), 4)
        if sentence.has(self._language.words("personal")) or sentence.key(len(sentence.words) - 1) == "?":
            return 0.0
        if sentence.after(self._pattern("turn"), 0):
            return _TURN * novelty
        if sentence.after(self._pattern("lead"), 0) or sentence.find(self._pattern("news_day")):
            subject = next((word for word, tag in zip(sentence.words, sentence.tags, strict=True) if tag == "P"), None)
            follows_on = novelty <= 0.6 or (
                subject and subject.stem and subject.stem in heard and sentence.tags[0] != "P"
            )
            return _LEAD * novelty * (0.4 if follows_on else 1)
        name = re.match("ID?A?(P+)", sentence.tags) and self._names.covered(
            *sentence.span(0, min(6, len(sentence.words)))
        )
        return _SETTING * novelty if name and name[0].type != "person" else 0.0
