"""The data that the places are built from: the extracts in `data/`, Babel and countryinfo."""

import json
import lzma
from collections import defaultdict
from importlib.resources import files
from typing import Any

import msgspec
from babel import Locale

from sidecue_analysis.knowledge.names import name_key
from sidecue_analysis.knowledge.places.corrections import NOT_COUNTRIES
from sidecue_analysis.lang import LANGUAGES


class City(msgspec.Struct, array_like=True):
    geonameid: int
    name: str
    latitude: float
    longitude: float
    countrycode: str
    population: int
    timezone: str
    admin1code: str
    other_names: int


class Sources:
    def __init__(self) -> None:
        geonames, iso = _extract("geonames"), _extract("iso3166-2")
        listed = sorted(geonames["countries"].items())
        self.countries: dict[str, dict[str, Any]] = {code: data for code, data in listed if code not in NOT_COUNTRIES}
        self.continents: dict[str, dict[str, Any]] = geonames["continents"]
        self.us_states: dict[str, dict[str, Any]] = geonames["us_states"]
        cities = msgspec.convert(geonames["cities"], list[City])
        self.cities = [city for city in cities if city.countrycode in self.countries]
        self.regions: dict[str, str] = iso["regions"]
        self.region_names: dict[str, dict[str, str]] = {code: iso["translations"].get(code, {}) for code in LANGUAGES}
        self.locales = {language: Locale(language) for language in LANGUAGES}

        self.info: dict[str, dict[str, Any]] = defaultdict(dict)
        for file in sorted((files("countryinfo") / "data").iterdir(), key=lambda file: file.name):
            if file.name.endswith(".json"):
                data = json.loads(file.read_bytes())
                self.info[data["ISO"]["alpha2"]].update({key: value for key, value in data.items() if value})

        by_size = sorted(self.cities, key=lambda city: (city.population, city.geonameid))
        self._largest = {(city.countrycode, city_key(city.name)): city for city in by_size}

    def country_id(self, code: str) -> str:
        return f"geonames:{self.countries[code]['geonameid']}"

    def city(self, country: str, name: str) -> City | None:
        """The country's largest city of that name."""
        return self._largest.get((country, city_key(name)))


def _extract(name: str) -> Any:
    return msgspec.json.decode(lzma.decompress((files(__package__) / "data" / f"{name}.json.xz").read_bytes()))


def city_key(name: str) -> str:
    """A name as the sources agree on it: `St. John's` is `Saint John's`, and `Sana'a` is `Sanaa`."""
    return f" {name_key(name)}".replace(" saint ", " st ").replace(" ", "")
