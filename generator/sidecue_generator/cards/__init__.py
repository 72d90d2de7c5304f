"""Cards: who someone is, what a term means, a figure worth keeping, and the places that a story is about."""

from collections.abc import Iterator
from dataclasses import replace

from sidecue_generator.candidate import Candidate
from sidecue_generator.cards.figures import figure_cards
from sidecue_generator.cards.knowledge import card_forms, knowledge_cards
from sidecue_generator.cards.people import role_cards
from sidecue_generator.cards.points import point_cards
from sidecue_generator.cards.terms import term_cards
from sidecue_generator.outline import Outline
from sidecue_generator.reference import Reference

__all__ = ["card_forms", "cards"]

_GRACE_SECONDS = 2.0


def cards(reference: Reference) -> Iterator[Candidate]:
    """Yield every card on offer. What the programme itself describes gets no second card from the knowledge."""
    outline = Outline(reference.show)
    return (_within_story(outline, one) for one in _offers(reference, outline))


def _offers(reference: Reference, outline: Outline) -> Iterator[Candidate]:
    described = set[str]()
    if outline.is_readable:
        yield from role_cards(reference, outline, described)
        yield from term_cards(reference, outline, described)
        yield from figure_cards(outline)
        yield from point_cards(outline)
    yield from knowledge_cards(reference, outline, described)


def _within_story(outline: Outline, card: Candidate) -> Candidate:
    """A card does not wait into the next story, unless it tells who has just been introduced."""
    if card.family == "person" or outline.is_clip:
        return card
    left = max(outline.story_end(card.earliest) - card.earliest, _GRACE_SECONDS)
    return replace(card, patience=min(card.patience, left))
