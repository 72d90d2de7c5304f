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
LEAST_TERMS = 3
"""A passage that shares no entity must share this many words."""

_WORD = re.compile(r"\w{3,}")
_PART = re.compile(r"\w+")


def terms(text: str) -> set[str]:
    return {word.removesuffix("s")[:STEM] for word in _WORD.findall(fold(text))}


def _spaced(text: str) -> str:
    return f" {' '.join(_PART.findall(fold(text)))} "


class Fit(NamedTuple):
    """`shared` has the names of the entities in common."""

    score: float
    shared: list[str]
    strong: bool


@dataclass(frozen=True)
class Interest:
    """`entities` has a weight of up to 1 for each id, and `names` for each name that the knowledge lacks."""

    entities: dict[str, float]
    terms: set[str]
    names: dict[str, float] = field(default_factory=dict)

    def fit(self, text: str, mentioned: Sequence[tuple[str, str]]) -> Fit:
        """`mentioned` has the id and name of each entity in the text. A long text shares words by chance."""
        weights = {name: self.entities[id] for id, name in mentioned if id in self.entities}
        if self.names:
            said = _spaced(" ".join([text, *(name for _, name in mentioned)]))
            weights |= {name: weight for name, weight in self.names.items() if _spaced(name) in said}
        own = terms(text)
        common = len(own & self.terms)
        score = (ENTITY_WEIGHT * sum(weights.values()) + common) / math.log(20 + len(own))
        enough = max(LEAST_TERMS, min(len(own), len(self.terms)) / 5)
        return Fit(score, list(weights), bool(weights) or common >= enough)
