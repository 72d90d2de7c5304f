"""How widely a language is spoken in a country. Official status alone says little, and changes with politics."""

from babel.languages import get_territory_language_info

from sidecue_analysis.knowledge import OFFICIAL_LANGUAGE, Claim, Entity
from sidecue_generator.reference import Reference

MAIN_PERCENT = 15


def percent_speaking(code: str | None, country: Entity) -> float:
    listed = get_territory_language_info(country.iso_code or "ZZ")
    shares = [info["population_percent"] for tag, info in listed.items() if tag.partition("_")[0] == code]
    return max((float(share or 0) for share in shares), default=0.0)


def main_languages(reference: Reference, country: Entity) -> list[tuple[Entity, Claim]]:
    """The official languages that many people speak, the most spoken first."""
    official = reference.items(country, OFFICIAL_LANGUAGE)
    shares = {one.id: percent_speaking(one.other_id("iso639"), country) for one, _ in official}
    return sorted(
        (item for item in official if shares[item[0].id] >= MAIN_PERCENT), key=lambda item: -shares[item[0].id]
    )


def is_familiar(reference: Reference, country: Entity) -> bool:
    """A large country that speaks the show's language, whose basic facts most of its viewers know."""
    return country.popularity > 0.85 and percent_speaking(reference.language, country) >= 80
