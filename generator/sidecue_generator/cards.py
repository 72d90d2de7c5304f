"""A card for each thing that the show mentions and the knowledge can describe."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from sidecue_analysis.knowledge import Entity, name_key
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.text import sentence_case
from sidecue_core.cues import Card, Locator
from sidecue_generator import about
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.descriptions import descriptions
from sidecue_generator.key_facts import key_facts
from sidecue_generator.locator import atlas
from sidecue_generator.reference import Reference
from sidecue_generator.subjects import Subject

PATIENCE_SECONDS = 16.0
"""A card that comes later than this is about something that the viewers have stopped thinking of."""
LATER_MENTION = 0.03
"""What a card's weight loses with each mention that it lets pass."""
_CONCEPTS = {"other", "language", "currency"}


def cards(reference: Reference) -> Iterator[Candidate]:
    for subject in reference.subjects.values():
        entity = subject.entry
        if reference.blocks(entity, "card") or (reference.is_home(entity) and not entity.in_glossary):
            continue
        if not (forms := card_forms(reference, entity)):
            continue
        for index, moment in enumerate(subject.moments):
            full, *plainer = (replace(card, evidence=moment.evidence, confidence=moment.confidence) for card in forms)
            yield Candidate(
                id=stable_id("c", entity.id),
                family="card",
                body=full,
                plainer=plainer[0] if plainer else None,
                earliest=moment.at,
                patience=PATIENCE_SECONDS,
                weight=_weight(subject) - LATER_MENTION * index,
                topics=frozenset({f"card:{name_key(full.title)}:{full.text}"}),
            )


def _weight(subject: Subject) -> float:
    concept = subject.entry.type in _CONCEPTS and not subject.entry.in_glossary
    return (0.4 if concept else 0.62) + 0.38 * subject.importance


def card_forms(reference: Reference, entity: Entity) -> list[Card]:
    """The card with its best sentence, and with its next best if it has one."""
    title = reference.name(entity)
    if not title or not (entity.type == "country" or entity.in_glossary or reference.existed(entity)):
        return []
    texts = list(descriptions(reference, entity))[:2]
    if not texts:
        return []
    picture = None if reference.blocks(entity, "picture") else reference.knowledge.picture(entity)
    country = entity if entity.type == "country" else reference.country(entity) if entity.type in PLACE_TYPES else None
    locator = _locator(reference, entity, country)
    return [
        Card(
            v=1,
            title=title if entity.in_glossary else sentence_case(title),
            text=text,
            facts=facts,
            flag=_flag(reference, entity, country),
            map=locator,
            image=picture,
            entity=about.entity(entity, reference.language),
            source=about.credit([source, *sources]),
        )
        for text, source in texts
        for facts, sources in [key_facts(reference, entity, text)]
    ]


def _flag(reference: Reference, place: Entity, country: Entity | None) -> str | None:
    if country is None or not country.iso_code or not reference.existed(country):
        return None
    if reference.blocks(place, "flag") or reference.blocks(country, "flag"):
        return None
    return "".join(chr(ord("🇦") + ord(letter) - ord("A")) for letter in country.iso_code)


def _locator(reference: Reference, place: Entity, country: Entity | None) -> Locator | None:
    if place.type not in PLACE_TYPES or (place is not country and reference.blocks(place, "map")):
        return None
    drawn = atlas(reference.knowledge)
    code = country.iso_code if country else None
    outline = country is not None and reference.existed(country) and not reference.blocks(country, "map")
    if place is country and outline and code in drawn.outlines:
        return drawn.draw(code, None, outline=True)
    point = place.coordinates or (_middle(reference, place) if place.type == "region" else None)
    return drawn.draw(code, point, outline=outline) if point or (outline and place.type == "region") else None


def _middle(reference: Reference, region: Entity) -> tuple[float, float] | None:
    """The most central of a region's cities, which unlike a computed centre is sure to lie within it."""
    points = [city.coordinates for city in reference.cities(region) if city.coordinates]
    if not points:
        return None
    centre = [(min(axis) + max(axis)) / 2 for axis in zip(*points, strict=True)]
    return min(points, key=lambda point: math.dist(point, centre))
