"""Countries. A fact is stated when the sources agree on it, and kept as doubtful when only one has it."""

import datetime
import math
from collections import Counter
from collections.abc import Iterator

from babel.languages import get_official_languages, get_territory_language_info
from babel.numbers import get_territory_currencies

from sidecue_analysis.knowledge import entity as e
from sidecue_analysis.knowledge.entity import Claim, Entity, Time
from sidecue_analysis.knowledge.ids import article_id
from sidecue_analysis.knowledge.places import corrections
from sidecue_analysis.knowledge.places.sources import Sources, city_key
from sidecue_analysis.lang import get_language

MAX_AREA_DIFFERENCE = 0.05

_CONTINENT_CODES = {"AF": "002", "AN": "AQ", "AS": "142", "EU": "150", "NA": "003", "OC": "009", "SA": "005"}
_REGIONS = {"AF": "Africa", "AS": "Asia", "EU": "Europe", "NA": "Americas", "OC": "Oceania", "SA": "Americas"}
_SUBREGIONS = {
    "australia and new zealand": "Australasia",
    "micronesia": "Micronesian Region",
    "south-eastern asia": "Southeast Asia",
}
_A_CONTINENT = "Q5107"
_FORMAL_WORDS = ("Republic", "United", "Federation", "Confederation")
_Claims = dict[str, list[Claim]]


def countries(sources: Sources) -> Iterator[Entity]:
    """Every country, and the continents, currencies and languages that their facts name."""
    borders = _borders(sources)
    found = [_country(sources, code, borders) for code in sources.countries]
    yield from found
    for code, continent in sources.continents.items():
        yield Entity(
            id=f"geonames:{continent['geonameId']}",
            type="place",
            same_as=[article_id("en", continent["name"])],
            labels={name: locale.territories[_CONTINENT_CODES[code]] for name, locale in sources.locales.items()},
            popularity=0.85,
            claims={e.INSTANCE_OF: [Claim(item=_A_CONTINENT, source="geonames")]},
            coordinates=(float(continent["lat"]), float(continent["lng"])),
            sources=["geonames"],
        )
    yield from _named_by(found, e.PART_OF, "other", {n: dict(at.territories) for n, at in sources.locales.items()})
    yield from _named_by(found, e.CURRENCY, "currency", {n: dict(at.currencies) for n, at in sources.locales.items()})
    yield from _named_by(
        found, e.OFFICIAL_LANGUAGE, "language", {n: dict(at.languages) for n, at in sources.locales.items()}
    )


def _named_by(
    found: list[Entity], property: str, type: e.EntityType, names: dict[str, dict[str, str]]
) -> Iterator[Entity]:
    """A currency, language or part of the world is as well known as the best-known country that has it."""
    popularity = dict.fromkeys((item for country in found for item in country.items(property)), 0.1)
    for country in found:
        for item in (claim.item for claim in country.facts(property) if claim.item):
            popularity[item] = max(popularity[item], round(country.popularity * 0.7, 4))
    for id in popularity:
        code = id.partition(":")[2]
        labels = {language: names[language][code] for language in names if code in names[language]}
        yield Entity(id=id, type=type, labels=labels, popularity=popularity[id], sources=["cldr"])


def _country(sources: Sources, code: str, borders: dict[frozenset[str], bool]) -> Entity:
    data, info = sources.countries[code], sources.info[code]
    sovereign = code not in corrections.NOT_SOVEREIGN
    claims: _Claims = {
        e.INSTANCE_OF: [Claim(item=e.SOVEREIGN_STATE, source="geonames")] if sovereign else [],
        e.ISO_CODE: [Claim(text=code, source="geonames")],
        e.CONTINENT: _continents(sources, code),
        e.PART_OF: [Claim(item=id, source="countryinfo") for id in _subregion(sources, code)],
        e.CAPITAL: capitals(sources, code),
        e.CURRENCY: _currencies(sources, code),
        e.OFFICIAL_LANGUAGE: _languages(sources, code),
        e.BORDERS: [
            Claim(item=sources.country_id(min(pair - {code})), partial=not sure, start=_since(*pair), source="geonames")
            for pair, sure in borders.items()
            if code in pair
        ],
        e.DEMONYM: [Claim(text=text, source="countryinfo") for text in info.get("demonym", "").split(",") if text],
    }
    if data["population"]:
        claims[e.POPULATION] = [Claim(amount=data["population"], source="geonames")]
    if abs(data["areakm2"] - info.get("area", math.inf)) <= MAX_AREA_DIFFERENCE * data["areakm2"]:
        claims[e.AREA] = [Claim(amount=data["areakm2"], source="geonames")]
    labels, aliases = _names(sources, code)
    size = math.log10(max(data["population"], 1000))
    return Entity(
        id=sources.country_id(code),
        type="country",
        same_as=[f"iso3166:{code}"],
        labels=labels,
        aliases=aliases,
        popularity=round((0.6 if sovereign else 0.5) + (size - 4) / 14, 4),
        claims={property: values for property, values in claims.items() if values or property == e.BORDERS},
        complete=[e.BORDERS, e.CAPITAL, e.CURRENCY, e.CONTINENT, e.OFFICIAL_LANGUAGE],
        coordinates=tuple(info["latlng"]) if "latlng" in info else _largest_city(sources, code),
        sources=["geonames"],
    )


def _names(sources: Sources, code: str) -> tuple[dict[str, str], list[str]]:
    labels = {language: locale.territories[code] for language, locale in sources.locales.items()}
    labels["en"] = labels["en"].replace(" & ", " and ").replace("St. ", "Saint ")
    for language, label in labels.items():
        labels[language] = get_language(language).table("places").data["countries"].get(code, label)
    info = sources.info[code]
    # The other spellings are in all languages, and some are ordinary words or other places. Formal names are safe.
    formal = [
        name for name in info.get("altSpellings", ()) if "," not in name and any(word in name for word in _FORMAL_WORDS)
    ]
    names = [sources.countries[code]["name"].strip(), *formal, *corrections.COUNTRY_ALIASES.get(code, ())]
    names.append(labels["en"].replace("Saint ", "St. "))
    return labels, [name for name in dict.fromkeys(names) if name not in labels.values()]


def _since(*codes: str) -> Time | None:
    year = max(corrections.FOUNDED.get(code, 0) for code in codes)
    return Time(year) if year else None


def capitals(sources: Sources, code: str) -> list[Claim]:
    names = corrections.CAPITALS.get(code)
    if names is None:
        ours, theirs = sources.countries[code]["capital"], sources.info[code].get("capital")
        names = [ours if not theirs or city_key(ours) == city_key(theirs) else f"?{ours}"]
    former, year = corrections.CAPITAL_MOVES.get(code, ("", 0))
    start = Time(year) if year else _since(code)
    claims = [
        Claim(item=f"geonames:{city.geonameid}", partial=name.startswith("?"), start=start, source="geonames")
        for name in names
        if (city := sources.city(code, name))
    ]
    if former and (city := sources.city(code, former)):
        claims.append(Claim(item=f"geonames:{city.geonameid}", start=_since(code), end=start, source="geonames"))
    return claims


def _continents(sources: Sources, code: str) -> list[Claim]:
    own = sources.countries[code]["continentcode"]
    arguable = code in corrections.ARGUABLE_CONTINENTS or sources.info[code].get("region") not in (
        None,
        _REGIONS.get(own),
    )
    codes = corrections.TWO_CONTINENTS.get(code) or corrections.ARGUABLE_CONTINENTS.get(code) or (own,)
    ids = (f"geonames:{sources.continents[continent]['geonameId']}" for continent in codes)
    return [
        Claim(item=id, partial=arguable and code not in corrections.TWO_CONTINENTS, source="geonames") for id in ids
    ]


def _subregion(sources: Sources, code: str) -> list[str]:
    """Its part of the world in the United Nations' scheme, such as Eastern Africa."""
    if code in corrections.ARGUABLE_SUBREGIONS:
        return []
    name = sources.info[code].get("intermediateregion") or sources.info[code].get("subregion") or ""
    name = _SUBREGIONS.get(name.lower(), name)
    return [f"m49:{number}" for number, known in sources.locales["en"].territories.items() if known == name][:1]


def _largest_city(sources: Sources, code: str) -> tuple[float, float] | None:
    own = (city for city in sources.cities if city.countrycode == code)
    city = max(own, key=lambda city: city.population, default=None)
    return (city.latitude, city.longitude) if city else None


def _currencies(sources: Sources, code: str) -> list[Claim]:
    def time(day: datetime.date | None) -> Time | None:
        return Time(day.year, day.month, day.day, e.DAY) if day else None

    periods = get_territory_currencies(code, datetime.date.min, datetime.date.max, include_details=True)
    return [
        Claim(item=f"iso4217:{period['currency']}", start=time(period["from"]), end=time(period["to"]), source="cldr")
        for period in periods
        if period["currency"] in sources.locales["en"].currencies
    ]


def _languages(sources: Sources, code: str) -> list[Claim]:
    """All the official languages or none, since some would pass for all. Others spoken there are doubtful."""

    def plain(codes: list[str] | tuple[str, ...]) -> list[str]:
        bare = (name.replace("-", "_").partition("_")[0] for name in codes)
        return [name for name in dict.fromkeys(bare) if name in sources.locales["en"].languages]

    official = plain(get_official_languages(code))
    listed = plain(sources.info[code].get("languages", ()))
    in_use = plain(sources.countries[code]["languages"].split(","))
    spoken = plain(
        [
            name
            for name, use in get_territory_language_info(code).items()
            if use["official_status"] or float(use["population_percent"] or 0) >= 10
        ]
    )
    customary = set(plain(get_official_languages(code, de_facto=True))) - set(official)
    agreed = set(official) <= set(listed or in_use) and not customary and code not in corrections.UNCLEAR_LANGUAGES
    sure = corrections.OFFICIAL_LANGUAGES.get(code, "").split() or (official if agreed else [])
    return [
        Claim(item=f"iso639:{name}", partial=name not in sure, source="cldr")
        for name in dict.fromkeys([*sure, *official, *listed, *spoken, *in_use])
    ]


def _borders(sources: Sources) -> dict[frozenset[str], bool]:
    """Each pair of countries with a land border, and whether it is sure. Each source has a vote from either side."""
    by_three_letters = {data["iso3"]: code for code, data in sources.countries.items()} | {"KOS": "XK"}
    votes: Counter[frozenset[str]] = Counter()
    for code, data in sources.countries.items():
        others = [*data["neighbours"].split(","), *map(by_three_letters.get, sources.info[code].get("borders", ()))]
        votes.update(frozenset((code, other)) for other in others if other in sources.countries and other != code)
    pairs = (set(votes) | corrections.ARGUABLE_BORDERS) - corrections.FALSE_BORDERS
    return {
        pair: pair in corrections.TRUE_BORDERS or (votes[pair] >= 3 and pair not in corrections.ARGUABLE_BORDERS)
        for pair in sorted(pairs, key=sorted)
    }
