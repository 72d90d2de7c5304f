"""What a draft or a search is about, and how well a passage meets that."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sidecue_analysis.lang import fold

STEM = 6
"""Words count as the same when this many letters are, which serves every language alike."""
ENTITY_WEIGHT = 3.0
PASSAGE_WORDS = 50
LEAST_EVIDENCE, LEAST_BESIDE_A_PLACE = 3.3, 1.0
"""The rarity of the words that one passage must share with a draft, where they share no name, and only a place."""
CHANCE = 1.2
"""What is added to that for each tenfold length, since long texts share words by chance."""

_WORD = re.compile(r"\w{3,}")
_PART = re.compile(r"\w+")


def terms(text: str) -> set[str]:
    return {word.removesuffix("s")[:STEM] for word in _WORD.findall(fold(text))}


def rarity(zipf: float) -> float:
    """0 for a word as common as `people`, about 1 for `coffee`, and 2.5 at most."""
    return min(max(6 - zipf, 0), 2.5)


def _spaced(text: str) -> str:
    return f" {' '.join(_PART.findall(fold(text)))} "


class Fit(NamedTuple):
    """`shared` has the names of the entities in common."""

    score: float
    shared: list[str]
    strong: bool


@dataclass(frozen=True)
class Interest:
    """`entities` has a weight of up to 1 for each id, and `names` for each name that the knowledge lacks.

    `places` has those ids and names that are places, and `rarities` the draft's terms that are no part of a name.
    """

    entities: dict[str, float]
    terms: set[str]
    names: dict[str, float] = field(default_factory=dict)
    places: set[str] = field(default_factory=set)
    rarities: dict[str, float] = field(default_factory=dict)

    def fit(self, text: str, mentioned: Sequence[tuple[str, str]]) -> Fit:
        """`mentioned` has the id and name of each entity in the text."""
        weights = {name: self.entities[id] for id, name in mentioned if id in self.entities}
        if self.names:
            said = _spaced(" ".join([text, *(name for _, name in mentioned)]))
            weights |= {name: weight for name, weight in self.names.items() if _spaced(name) in said}
        own = terms(text)
        common = len(own & self.terms)
        score = (ENTITY_WEIGHT * sum(weights.values()) + common) / math.log(20 + len(own))
        places = self.places | {name for id, name in mentioned if id in self.places}
        is_strong = bool(weights.keys() - places) or self._shares_a_subject(text, has_a_place=bool(weights))
        return Fit(score, list(weights), is_strong)

    def _shares_a_subject(self, text: str, *, has_a_place: bool) -> bool:
        """A place alone says little: stories on any subject happen there."""
        words = [word.removesuffix("s")[:STEM] for word in _PART.findall(fold(text))]
        starts = range(0, max(len(words) - PASSAGE_WORDS // 2, 1), PASSAGE_WORDS // 2)
        passages = (self.rarities.keys() & words[start : start + PASSAGE_WORDS] for start in starts)
        evidence = max(sum(sorted(self.rarities[term] for term in shared)) for shared in passages)
        chances = max(len(words) / PASSAGE_WORDS * len(self.rarities) / 15, 1)
        return evidence >= (LEAST_BESIDE_A_PLACE if has_a_place else LEAST_EVIDENCE) + CHANCE * math.log10(chances)
