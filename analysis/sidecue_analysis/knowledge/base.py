"""What analysers and the generator may ask of the knowledge. Every id of an entity works wherever one is taken."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sidecue_analysis.knowledge.entity import Entity, EntityType
from sidecue_analysis.knowledge.names import MAX_NAME_WORDS, words
from sidecue_core.cues import Picture

Ring = list[tuple[float, float]]
"""A closed outline, as longitudes and latitudes."""


class Candidate(NamedTuple):
    """An entity that goes by a name. `spelling` is the name as its source writes it, with its case and accents.

    `primary` is true for a label, in any language, or an article's title, and false for an alias.
    """

    id: str
    spelling: str
    primary: bool
    type: EntityType
    popularity: float
    in_glossary: bool = False


class Match(NamedTuple):
    """A stretch of text that is a known name."""

    begin: int
    end: int
    key: str
    candidates: list[Candidate]


class Knowledge(ABC):
    """Entities and their facts. Opening it loads nothing, and the same knowledge always answers in the same order."""

    @abstractmethod
    def lookup(self, keys: Collection[str]) -> dict[str, list[Candidate]]:
        """Who goes by each `name_key`, most popular first. Unknown keys are left out.

        A name in the glossary has the glossary's candidates alone.
        """

    @abstractmethod
    def prefixes(self, keys: Collection[str]) -> set[str]:
        """Those keys that are the first words of a longer name."""

    @abstractmethod
    def get_many(self, ids: Iterable[str]) -> dict[str, Entity]:
        """The entity of each id that is known, keyed as asked. A DBpedia, Wikidata or Wikipedia URL is an id too."""

    @abstractmethod
    def related(self, ids: Collection[str]) -> dict[str, set[str]]:
        """For each known id, the ids that its claims name. Two entities cohere when one names the other."""

    @abstractmethod
    def having(self, property: str, item: str, limit: int = 200) -> list[Entity]:
        """The entities that have or had `item` as a value of `property`, most popular first."""

    @abstractmethod
    def values(self, property: str, limit: int = 200) -> list[Entity]:
        """The entities that are someone's value of `property`, such as all birthplaces, most popular first."""

    @abstractmethod
    def of_type(self, type: EntityType, limit: int = 300) -> list[Entity]:
        """The most popular entities of a type."""

    @abstractmethod
    def outlines(self) -> dict[str, list[Ring]]:
        """The outer rings of each country that has a trustworthy outline, by its two-letter ISO code."""

    def glossary(self) -> list[Entity]:
        """The operator's own entries."""
        return []

    def picture(self, entity: Entity) -> Picture | None:
        """Its picture, small enough for a card and with its credit, if it is at hand or may be fetched."""
        return None

    def fetch_names(self, names: Collection[str], language: str) -> None:
        """Ask the services that the operator named about these names, as written, before looking them up."""
        return

    def fetch_facts(self, ids: Collection[str], language: str) -> None:
        """Ask those services for these entities' facts. An id may gain a better one, so `get` them afterwards."""
        return

    def close(self) -> None:
        return

    def get(self, id: str) -> Entity | None:
        return self.get_many([id]).get(id)

    def scan(self, text: str) -> list[Match]:
        """Every known name in a text, overlapping ones too, by position and then longest first.

        Whatever lies between two words is ignored, so the caller judges a match that spans a full stop.
        """
        found = words(text)
        runs = {first: key for first, (_, _, key) in enumerate(found)}
        matches = []
        for length in range(1, MAX_NAME_WORDS + 1):
            keys = set(runs.values())
            known, longer = self.lookup(keys), self.prefixes(keys)
            matches += [
                Match(found[first][0], found[first + length - 1][1], key, known[key])
                for first, key in runs.items()
                if key in known
            ]
            runs = {
                first: f"{key} {found[first + length][2]}"
                for first, key in runs.items()
                if key in longer and first + length < len(found)
            }
            if not runs:
                break
        return sorted(matches, key=lambda match: (match.begin, -match.end))
