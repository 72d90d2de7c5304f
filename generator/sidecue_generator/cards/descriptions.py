"""The sentence of a card."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sidecue_analysis.knowledge import CAPITAL, CONTINENT, COUNTRY, INCEPTION, Entity
from sidecue_analysis.lang import get_language
from sidecue_analysis.text import sentence_case
from sidecue_core.cues import Source
from sidecue_generator import figures
from sidecue_generator.opening import opening
from sidecue_generator.reference import BIRTHPLACE, BORN, OCCUPATION, PUBLISHED, Reference, is_sovereign, population

PART_OF = "P361"
LEAST_CITY = 50_000
_REGION_WORDS = {"US": "state", "US-DC": "part", "GB": "part"}
_DATED = {
    "person": ("tell_born", BORN),
    "organisation": ("organisation", INCEPTION),
    "work": ("work", PUBLISHED),
}


class Description(NamedTuple):
    text: str
    source: Source


def descriptions(reference: Reference, entity: Entity) -> Iterator[Description]:
    """The ways to say what it is in the cues' language, the best first."""
    language = reference.language
    written = entity.description(language)
    if entity.in_glossary:
        notes = [note.value for note in entity.notes if not note.label]
        if written or notes:
            yield Description(" ".join(_sentence(text) for text in [written, *notes] if text), entity.source())
            return
    quotable = not any(reference.blocks(entity, aspect) for aspect in ("summary", "country", "capital"))
    abstract = entity.abstracts.get(language)
    text = opening(abstract.text, language) if abstract and quotable else None
    if abstract and text and _fits_date(reference, entity, text):
        yield Description(text, abstract.source)
    if composed := _of_place(reference, entity):
        yield Description(composed, entity.source())
    if written and quotable and " " in written and _fits_date(reference, entity, written):
        yield Description(_sentence(written), entity.source())
    if composed := _from_facts(reference, entity):
        yield Description(composed, entity.source())


def is_bare(reference: Reference, place: Entity, text: str) -> bool:
    """Return whether the text says only that it is a town in some country."""
    country = reference.country(place) if place.type == "city" and not place.in_glossary else None
    if country is None or not reference.name(country):
        return False
    return text == reference.say("town", city=reference.forms(place), country=reference.forms(country))


def _sentence(text: str) -> str:
    text = sentence_case(text.strip())
    return text if text.rstrip('"”’»)').endswith((".", "!", "?", "…")) else f"{text}."


def _fits_date(reference: Reference, entity: Entity, text: str) -> bool:
    """Prose is written from today, so a dated show gets none that tells of later years or of a map that has changed."""
    if reference.date is None:
        return True
    if any(int(year) > reference.date.year for year in re.findall(r"\b(?:1[0-9]|20)[0-9]{2}\b", text)):
        return False
    return not (reference.archive and entity.type in ("country", "city", "region"))


def _of_place(reference: Reference, place: Entity) -> str | None:
    if place.type == "country":
        return _of_country(reference, place)
    if place.type not in ("city", "region"):
        return None
    country = reference.country(place)
    if country is None or not reference.name(country):
        claimed = next(iter(reference.knowledge.get_many(place.items(COUNTRY)).values()), None)
        world = _world_region(reference, claimed) if claimed and reference.blocks(place, "country") else None
        return (
            reference.say("contested_city" if place.type == "city" else "somewhere", continent=world) if world else None
        )
    forms = reference.forms(country)
    if place.type == "region":
        key = _REGION_WORDS.get(place.other_id("iso3166-2") or "") or _REGION_WORDS.get(
            country.iso_code or "", "region"
        )
        return reference.say(key, country=forms) if reference.existed(country) else None
    return _of_city(reference, place, country)


def _of_city(reference: Reference, place: Entity, country: Entity) -> str:
    forms = reference.forms(country)
    if not reference.existed(country):
        return reference.say("city_today", country=forms)
    capital = reference.only(country, CAPITAL)
    if capital and capital[0].id == place.id:
        return reference.say("capital", country=forms)
    key, named = "town" if 0 < population(place) < LEAST_CITY else "city", place
    if (metropolis := reference.metropolis(place, country)) and reference.option(metropolis):
        key, named = "suburb", metropolis
    region = reference.region(place)
    name = reference.option(region) if region else None
    if name and name not in (reference.name(named) or ""):
        key += "_in_region"
    return reference.say(key, city=reference.forms(named), region=name, country=forms)


def _of_country(reference: Reference, country: Entity) -> str | None:
    world = _world_region(reference, country)
    uncertain = reference.blocks(country, "country") or not reference.existed(country)
    if world is None:
        return reference.say("bare_country") if is_sovereign(country) and not uncertain else None
    return reference.say(
        "somewhere" if uncertain else "country" if is_sovereign(country) else "territory", continent=world
    )


def _world_region(reference: Reference, country: Entity) -> dict[str, str] | None:
    parts = [one for one, _ in reference.items(country, PART_OF) if one.other_id("m49")]
    parts = parts or [one for one, _ in reference.items(country, CONTINENT)]
    name = parts[0].label(reference.language) if len(parts) == 1 else None
    return get_language(reference.language).world_region(name) if name else None


def _from_facts(reference: Reference, entity: Entity) -> str | None:
    # Where occupations have gendered names, the knowledge has only one of the two.
    if entity.type == "person" and not get_language(reference.language).gendered_occupations:
        occupations = [
            name for one, _ in reference.items(entity, OCCUPATION) if (name := one.label(reference.language))
        ]
        if 0 < len(occupations) <= 3:
            return _sentence(figures.listed(occupations, reference.language))
    key, property = _DATED.get(entity.type, ("", ""))
    if dated := reference.time(entity, property):
        return reference.say(key, subject=reference.forms(entity), answer=dated[0].year)
    born_in = reference.only(entity, BIRTHPLACE)
    name = reference.option(born_in[0]) if born_in and born_in[0].type == "city" else None
    return reference.say("tell_birthplace", subject=reference.forms(entity), answer=name) if name else None
