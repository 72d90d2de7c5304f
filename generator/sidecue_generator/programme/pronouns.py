"""Who "he", "she", "his" or "her" is, in the few cases that leave no doubt.

English only: in the other languages, things are "he" and "she" too.
"""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cached_property

from sidecue_analysis.document import Layer, Span
from sidecue_analysis.text import Text, Token
from sidecue_generator.show import Show

REACH = 700
"""In characters: the name must be this close, and be the only person's in that stretch."""
HERO_REACH = 1500
"""The same for the person whom most of the show is about."""
_GENDERS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
_QUOTED = re.compile(r'(?<!\S)["“][^"“”]{1,400}["”]')


class Pronouns:
    """People inside quotation marks belong to another conversation, and are left out."""

    def __init__(self, show: Show, reading: Text) -> None:
        self.show, self.reading = show, reading
        self.quoted = Layer("quoted", spans=[Span(*match.span()) for match in _QUOTED.finditer(reading.text)])
        self.people = [
            span for span in show.spans("names") if span.features["type"] == "person" and not self.quoted.at(span.begin)
        ]

    def resolve(self, word: Token) -> str | None:
        index = bisect_right(self.people, word.begin, key=lambda span: span.end)
        gender = _GENDERS.get(word.key) if word.key != "him" and self.reading.language.code == "en" else None
        if not gender or not index or self.quoted.at(word.begin):
            return None
        last = self.people[index - 1]
        name = self._full_name(last)
        hero = self._mentions[name] >= max(len(self.people) / 2, 10)
        recent = [span for span in self.people[max(index - 6, 0) : index] if span.end >= last.begin - REACH // 3]
        if word.begin - last.end > (HERO_REACH if hero else REACH) or " " not in name:
            return None
        if any(self._full_name(span) != name for span in recent):
            return None
        rivals = self.reading.language.pattern(gender).finditer(self.reading.folded, last.begin - 60, word.begin)
        if any(not self.quoted.at(rival.start()) for rival in rivals):
            return None
        votes = self._genders[name]
        if not votes[gender] >= 0.8 * votes.total() > 0:
            return None
        return name if word.key == gender else f"{name}'s"

    @cached_property
    def _mentions(self) -> Counter[str]:
        return Counter(map(self._full_name, self.people))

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
            words = self.reading.tokens(span.end, min(following, span.end + REACH))
            if gender := next((_GENDERS[word.key] for word in words if word.key in _GENDERS), None):
                votes[self._full_name(span)][gender] += 1
        return votes
