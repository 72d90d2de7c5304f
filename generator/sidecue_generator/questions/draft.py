"""A question before it has a time, and the choice of its wrong options."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from sidecue_analysis.knowledge import Entity, name_key
from sidecue_core.cues import Source
from sidecue_generator.reference import Reference

WRONG_OPTIONS = 3
POOL = 9
OBVIOUS = -0.3
"""The weight of a question that is never aired, and is only kept as a spare."""


@dataclass(frozen=True, kw_only=True)
class Draft:
    question: str
    right: str
    wrong: list[str]
    explanation: str
    source: Source
    spoilers: tuple[tuple[str, ...], ...]
    weight: float = 0.5
    certainty: float = 0.95
    topics: frozenset[str] = frozenset()
    before_card: bool = False
    """The subject's own card cannot help giving the answer, so the question must come first."""


Family = Callable[[Reference, Entity, random.Random], Draft | None]


def distractors(right: str, offered: Iterable[str | None], chance: random.Random) -> list[str] | None:
    """Three of the first usable names offered, or None if there are too few.

    The answer's rank by length is drawn first, so that picking the longest or the shortest does not pay.
    """
    pool: list[str] = []
    keys = [_key(right)]
    for name in filter(None, offered):
        key = _key(name)
        if not any(key in other or other in key for other in keys):
            pool.append(name)
            keys.append(key)
            if len(pool) == POOL:
                break
    if len(pool) < WRONG_OPTIONS:
        return None
    chance.shuffle(pool)
    shorter = [name for name in pool if len(name) + chance.uniform(-0.5, 0.5) < len(right)]
    longer = [name for name in pool if name not in shorter]
    wanted = min(max(chance.randint(0, WRONG_OPTIONS), WRONG_OPTIONS - len(longer)), len(shorter))
    return shorter[:wanted] + longer[: WRONG_OPTIONS - wanted]


def echoes(answer: str, subject: str) -> bool:
    """Whether a name hints at the answer, as Tunisia does at Tunis, and Sudan at South Sudan."""
    stems = {word[:3] for word in _key(subject).split() if len(word) > 3}
    return _key(subject) in _key(answer) or any(word[:3] in stems for word in _key(answer).split() if len(word) > 3)


def linked_ids(entity: Entity) -> list[str]:
    return [id for property in entity.claims for id in entity.items(property)]


def overlap(one: Entity, other: Entity, property: str) -> float:
    """The share of their values that two entities have in common."""
    ours, theirs = set(one.items(property)), set(other.items(property))
    return len(ours & theirs) / max(len(ours | theirs), 1)


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return f" {name_key(name)} "
