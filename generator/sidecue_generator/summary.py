"""What was made of a show and, when that is little, why."""

from collections import Counter
from dataclasses import dataclass

from sidecue_core.cues import Cue
from sidecue_generator.candidate import Candidate
from sidecue_generator.show import Show


@dataclass(frozen=True, kw_only=True)
class Summary:
    """Counts only. Each front end words its own advice from them, since what to do differs between them."""

    seconds: float
    language: str
    spoken_language: str
    kinds: frozenset[str]
    """The kinds that were asked for."""
    made: dict[str, int]
    """Aired cues by kind."""
    spare: dict[str, int]
    """Cues by kind that found no room, or had been given away. Obvious questions are not counted."""
    to_review: int
    entities: int
    undescribed: int
    """Entities with no card on offer: blocked, at home, or with nothing to say in the cues' language."""
    tragedy_seconds: float
    unknown: list[tuple[str, str, int]]
    """The name, type and count of each name that the knowledge lacks, the commonest first."""


def summarise(
    show: Show, offered: list[Candidate], cues: list[Cue], spares: list[Candidate], no_games: list[tuple[float, float]]
) -> Summary:
    first, last = show.times(0, 0)[0], show.last_words
    entities = {mention.entry.id for mention in show.mentions if not mention.adjective}
    carded = {one.body.entity.id for one in offered if one.family == "card" and one.body.entity}
    listed = show.document.layers["entities"].data.get("unknown", []) if "entities" in show.document.layers else []
    unknown = [(str(one["name"]), str(one["type"]), int(one["count"])) for one in listed]
    return Summary(
        seconds=last - first,
        language=show.language,
        spoken_language=show.spoken_language,
        kinds=show.settings.kinds,
        made=dict(Counter(cue.kind for cue in cues)),
        spare=dict(Counter(one.kind for one in spares if one.weight > 0)),
        to_review=sum(bool(cue.body.get("review")) for cue in cues),
        entities=len(entities),
        undescribed=len(entities - carded) if "card" in show.settings.kinds else 0,
        tragedy_seconds=sum(min(end, last) - max(start, first) for start, end in no_games),
        unknown=sorted(unknown, key=lambda one: (-one[2], one[0])),
    )
