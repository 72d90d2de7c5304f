"""Cards for the things that a story is about and the knowledge can describe."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from msgspec import structs

from sidecue_analysis.extraction import statement
from sidecue_analysis.knowledge import PLACE_TYPES, Entity, name_key
from sidecue_analysis.text import sentence_case
from sidecue_analysis.topics import headline
from sidecue_core.cues import Card, Locator
from sidecue_generator import about
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.cards.descriptions import descriptions, is_bare
from sidecue_generator.cards.facts import stated
from sidecue_generator.cards.joining import LONGEST
from sidecue_generator.cards.key_facts import key_facts
from sidecue_generator.cards.salience import Judge, Salience
from sidecue_generator.locator import atlas
from sidecue_generator.outline import Outline
from sidecue_generator.reference import Reference
from sidecue_generator.show import Mention, Show
from sidecue_generator.subjects import MOMENTS, MOMENTS_APART, Subject

PATIENCE_SECONDS = 16.0
"""A card that comes later than this is about something that the viewers have stopped thinking of."""
LATER_MENTION = 0.03
"""What a card's weight loses with each mention that it lets pass."""
_TELLING = 0.65
"""The least chance for a sentence about a place, unless it is a plain one that opens the story."""
_CONCEPTS = {"other", "language", "currency"}


def knowledge_cards(reference: Reference, outline: Outline, described: set[str]) -> Iterator[Candidate]:
    """Yield the cards of all but the entities in `described`."""
    judge = Judge(reference, outline)
    for subject in reference.subjects.values():
        entity = subject.entry
        at_home = reference.is_home(entity) and not entity.in_glossary
        if entity.id in described or at_home or reference.blocks(entity, "card"):
            continue
        judged = [(one, judge.salience(one)) for one in subject.mentions]
        moments = _spread(reference.show, [pair for pair in judged if pair[1] is not Salience.NONE])
        offered = [
            (index, mention, why)
            for index, (mention, salience) in enumerate(moments)
            for why in [_why_it_matters(outline, mention) if _is_place(entity) else None]
            if why or _can_do_without(judge, reference, mention, salience)
        ]
        # Drawing a map is slow, so a card is made only once it is sure to be offered.
        forms = card_forms(reference, entity) if offered else []
        for index, mention, why in offered if forms else ():
            if not why and is_bare(reference, entity, forms[0].text):
                continue
            offer = _offer(outline, subject, mention, forms, why, passing=moments[index][1] is Salience.PASSING)
            yield replace(offer, weight=offer.weight - LATER_MENTION * index)


def _is_place(entity: Entity) -> bool:
    return entity.type in PLACE_TYPES and not entity.in_glossary


def _can_do_without(judge: Judge, reference: Reference, mention: Mention, salience: Salience) -> bool:
    """Whether a card has something to say with no sentence of the programme."""
    slight = salience is Salience.PASSING or (_is_place(mention.entry) and judge.is_familiar(mention))
    return not slight or reference.show.language in mention.entry.abstracts


def _spread(show: Show, mentions: list[tuple[Mention, Salience]]) -> list[tuple[Mention, Salience]]:
    """The first few mentions that lie apart, those of a story's subject before all others."""
    kept: list[tuple[Mention, Salience]] = []
    times: list[float] = []
    for mention, salience in sorted(mentions, key=lambda pair: pair[1] is Salience.PASSING):
        at = show.times(mention.begin, mention.end)[1]
        if len(kept) < MOMENTS and all(abs(at - other) >= MOMENTS_APART for other in times):
            kept.append((mention, salience))
            times.append(at)
    return kept


def _offer(
    outline: Outline, subject: Subject, mention: Mention, forms: list[Card], why: str | None, passing: bool
) -> Candidate:
    show, entity = outline.show, subject.entry
    evidence, at = show.evidence(mention.begin, mention.end), show.times(mention.begin, mention.end)[1]
    sombre = any(outline.is_grim(one.begin, one.end) for one in subject.mentions)
    full, *plainer = (
        structs.replace(card, evidence=evidence, confidence=mention.confidence, facts=[] if sombre else card.facts)
        for card in forms
    )
    topics = frozenset({f"card:{name_key(full.title)}:{full.text}"})
    if why:
        # The shorter description leaves room for the programme's sentence.
        base = next((card for card in (full, *plainer) if len(card.text) + len(why) < LONGEST), full)
        credit = about.credit([base.source, outline.source] if base.source else [outline.source])
        full, plainer, at = structs.replace(base, text=f"{base.text} {why}", source=credit), [base], evidence.end
        topics |= {f"shown:{outline.sentences[outline.index(mention.begin)].begin}"}
    concept = entity.type in _CONCEPTS and not entity.in_glossary
    return Candidate(
        id=stable_id("c", entity.id),
        family="card",
        body=full,
        plainer=plainer[0] if plainer else None,
        earliest=at,
        patience=PATIENCE_SECONDS,
        weight=(0.3 if passing else 0.4 if concept else 0.55)
        + (0.1 if passing else 0.3) * subject.importance
        + 0.1 * bool(why),
        topics=topics,
        filler=passing and (concept or _is_place(entity)),
    )


def _why_it_matters(outline: Outline, mention: Mention) -> str | None:
    """The sentence of a mention, if it tells something of the place, and is not only set there."""
    if not outline.sentences:
        return None
    index = outline.index(mention.begin)
    sentence = outline.sentences[index]
    first, last = sentence.index(mention.begin), sentence.index(mention.end)
    before, after = sentence.tags[:first], sentence.tags[last : last + 2]
    if after[:1] in ("N", "A", "P") and not outline.language.capitalises_nouns:
        return None
    subject = re.fullmatch("([IB][^VX]*,|[CW])?D?", before) and re.match("[VXB]|,[WD]", after)
    setting = before in ("I", "ID") or (before.endswith("X") and after == ".") or after == ",W"
    opening = index == outline.index(outline.story(mention.begin).begin) or outline.is_clip
    if not (subject or setting or opening) or outline.is_grim(sentence.begin, sentence.end):
        return None
    story = outline.story(mention.begin)
    clause = headline(sentence) if index == outline.index(story.begin) else ""
    if clause and clause == story.title and not outline.is_clip:
        return None  # The chapter has just said it.
    named = outline.show.text[mention.begin : mention.end] in clause and clause != story.title
    least = 0.0 if opening and statement(sentence, last) else _TELLING
    return stated(outline, mention.begin, mention.end, least) or (f"{clause}." if named else None)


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
            origin="knowledge",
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
