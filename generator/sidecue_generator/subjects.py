"""What a show is about: each entity that it mentions, how much it matters, and when a cue could follow."""

import math
from collections import defaultdict
from dataclasses import dataclass

from sidecue_analysis.knowledge import Entity, name_key
from sidecue_core.cues import Evidence
from sidecue_generator.show import Mention, Show

LEAST_CONFIDENCE = 0.5
MOMENTS = 8
MOMENTS_APART = 20.0


@dataclass(frozen=True)
class Moment:
    at: float
    evidence: Evidence
    confidence: float


@dataclass(frozen=True)
class Subject:
    """`importance` runs from 0 to 1. `spoken` is the fullest form in which the show says its name."""

    entry: Entity
    spoken: str
    importance: float
    moments: list[Moment]
    mentions: list[Mention]
    """Those that say its name, and not only its adjective."""


def subjects(show: Show) -> list[Subject]:
    grouped: defaultdict[str, list[Mention]] = defaultdict(list)
    for mention in show.mentions:
        if mention.confidence >= LEAST_CONFIDENCE:
            grouped[mention.entry.id].append(mention)
    most = max(map(len, grouped.values()), default=1)
    title = f" {name_key(str(show.document.metadata.get('name', '')))} "
    found = []
    for mentions in grouped.values():
        entry = mentions[0].entry
        if not (named := [mention for mention in mentions if not mention.adjective]):
            continue
        spoken = max((show.text[mention.begin : mention.end] for mention in named), key=len)
        importance = 0.8 * math.log(len(mentions)) / math.log(max(most, 4))
        importance += 0.5 * (entry.in_glossary or f" {name_key(spoken)} " in title)
        found.append(Subject(entry, " ".join(spoken.split()), min(importance, 1.0), _moments(show, named), named))
    return found


def _moments(show: Show, mentions: list[Mention]) -> list[Moment]:
    """The first few mentions, then some from the rest of the show."""
    apart: list[tuple[float, Mention]] = []
    for mention in mentions:
        at = show.times(mention.begin, mention.end)[1]
        if not apart or at - apart[-1][0] >= MOMENTS_APART:
            apart.append((at, mention))
    half = MOMENTS // 2
    chosen = apart[:half] + apart[half :: max(math.ceil((len(apart) - half) / half), 1)]
    return [Moment(at, show.evidence(one.begin, one.end), one.confidence) for at, one in chosen]
