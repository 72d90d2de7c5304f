"""Cards for key points: the programme's most telling facts, each under the name of what it is about."""

from collections.abc import Iterator

from sidecue_analysis import layers
from sidecue_analysis.extraction import Tagged
from sidecue_analysis.ranking import chance
from sidecue_core.cues import Card, Entity
from sidecue_generator.candidate import Candidate, digest, stable_id
from sidecue_generator.cards.facts import facts, worded
from sidecue_generator.cards.headings import headings
from sidecue_generator.outline import Outline

PATIENCE_SECONDS = 60.0
_WORTHWHILE, _FITTING = 0.65, 0.5
"""The least chances that an editor would air a point, and its heading."""


def point_cards(outline: Outline) -> Iterator[Candidate]:
    """They are fillers, so only the best of a lull is aired."""
    if outline.is_clip or not outline.language.lexicon.has_tags:
        return
    told = {one.said for one in outline.show.document.select(layers.Role)}
    for clause, airable in facts(outline, outline.sentences):
        if airable < _WORTHWHILE:
            continue
        # Where a role is given, its own card tells it.
        if any(clause.words[0].begin < end and begin < clause.words[-1].end for begin, end in told):
            continue
        ranked = ((chance("heading", features), title) for title, features in headings(outline, clause).items())
        fitting, title = max(ranked, default=(0.0, ""))
        if fitting >= _FITTING:
            yield _offer(outline, clause, title, airable * fitting)


def _offer(outline: Outline, clause: Tagged, title: str, airable: float) -> Candidate:
    text, evidence = worded(clause), outline.evidence(clause.begin, clause.end)
    entity = Entity(f"fact:{digest(text)[:10]}", title, "fact")
    body = Card(
        v=1,
        title=title,
        text=text,
        entity=entity,
        source=outline.source,
        evidence=evidence,
        confidence=0.7,
        origin="programme",
    )
    return Candidate(
        id=stable_id("c", entity.id),
        family="point",
        body=body,
        earliest=evidence.end,
        patience=PATIENCE_SECONDS,
        weight=0.3 * airable,
        filler=True,
        topics=frozenset({f"sentence:{clause.begin}", f"shown:{clause.begin}"}),
    )
