"""Who "he" or "she" is, in the few cases that leave no doubt. English only: elsewhere things are "he" and "she" too."""

from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cached_property

from sidecue_analysis.document import Span
from sidecue_analysis.lexicon import Reading, Word
from sidecue_generator.show import Show

REACH = 700
"""In characters: the name must be this close, and be the only person's in that stretch."""
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}


class Pronouns:
    def __init__(self, show: Show, reading: Reading) -> None:
        self.show, self.reading = show, reading
        self.people = [span for span in show.spans("names") if span.features["type"] == "person"]

    def resolve(self, word: Word) -> str | None:
        index = bisect_right(self.people, word.begin, key=lambda span: span.end)
        if self.reading.language != "en" or word.key not in ("he", "she") or not index:
            return None
        last = self.people[index - 1]
        recent = [span for span in self.people[max(index - 6, 0) : index] if span.end >= last.begin - REACH // 2]
        name = self._full_name(last)
        if word.begin - last.end > REACH or any(self._full_name(span) != name for span in recent):
            return None
        sentence = self.show.document.layers["sentences"].at(last.begin)
        if not sentence or self.reading.find("somebody", last.end, word.begin):
            return None
        if self.reading.find("somebody", sentence.begin, last.begin) or " " not in name:
            return None
        votes = self._genders[name]
        return name if votes[word.key] >= 0.8 * votes.total() > 0 else None

    def _full_name(self, span: Span) -> str:
        said = self.reading.text[span.begin : span.end]
        full = self._full_names.get(said)
        if not full:
            return said
        (name, count), *_ = full.most_common(1)
        return name if count >= 0.8 * full.total() else said

    @cached_property
    def _full_names(self) -> dict[str, Counter[str]]:
        names: dict[str, Counter[str]] = defaultdict(Counter)
        for span in self.people:
            parts = self.reading.text[span.begin : span.end].split()
            for part in (parts[0], parts[-1]) if len(parts) > 1 else ():
                names[part][" ".join(parts)] += 1
        return names

    @cached_property
    def _genders(self) -> dict[str, Counter[str]]:
        """The first pronoun after each mention of a person."""
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for index, span in enumerate(self.people):
            following = self.people[index + 1].begin if index + 1 < len(self.people) else len(self.reading.text)
            words = self.reading.words(span.end, min(following, span.end + REACH))
            if gender := next((_GENDERS[word.key] for word in words if word.key in _GENDERS), None):
                votes[self._full_name(span)][gender] += 1
        return votes
