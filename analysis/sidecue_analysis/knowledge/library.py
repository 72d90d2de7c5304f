"""All that a run knows: the glossary, over the data folder's knowledge, which named services add to."""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from sidecue_analysis.knowledge.base import Candidate, Knowledge, Match, Ring
from sidecue_analysis.knowledge.database import KnowledgeDatabase
from sidecue_analysis.knowledge.entity import Entity, EntityType
from sidecue_analysis.knowledge.glossary import Glossary, read_glossary
from sidecue_analysis.knowledge.ids import id_of
from sidecue_analysis.knowledge.names import name_key
from sidecue_analysis.knowledge.places import ensure_places
from sidecue_analysis.knowledge.store import StoredKnowledge, in_memory
from sidecue_core.cues import Picture
from sidecue_core.errors import Warn

if TYPE_CHECKING:
    from sidecue_analysis.knowledge.pictures import Pictures
    from sidecue_analysis.knowledge.service import Service
    from sidecue_analysis.knowledge.web import Web

FILE_NAME = "knowledge.sqlite"


class Services(Struct, frozen=True, kw_only=True):
    """The hosts that may be contacted: none, by default. `pictures` allows the glossary's picture URLs."""

    wikipedia: str | None = None
    wikidata: str | None = None
    commons: str | None = None
    sparql: tuple[str, ...] = ()
    pictures: bool = False
    contact: str | None = None


def open_database(data: Path, say: Warn) -> KnowledgeDatabase:
    """The data folder's knowledge, with its places built if need be."""
    data.mkdir(parents=True, exist_ok=True)
    database = KnowledgeDatabase(data / FILE_NAME, say)
    try:
        ensure_places(database, say)
    except BaseException:
        database.close()
        raise
    return database


def open_knowledge(
    data: Path,
    warn: Warn,
    *,
    say: Warn | None = None,
    glossary: Path | None = None,
    pictures: Mapping[str, bytes] | None = None,
    services: Services | None = None,
) -> Knowledge:
    """Open the knowledge in a data folder. Threads may share it. Progress goes to `say`, or else to `warn`.

    A glossary from elsewhere comes with `pictures`, by its entries' names. No file that it names is then opened.
    """
    say = say or warn
    own = read_glossary(glossary, warn) if glossary else Glossary()
    if pictures is not None:
        from sidecue_analysis.knowledge.sent_pictures import with_sent_picture

        own.entries = [with_sent_picture(entry, pictures, warn) for entry in own.entries]
    if own.unfilled:
        shown = ", ".join(own.unfilled[:5]) + (", …" if len(own.unfilled) > 5 else "")
        say(f"{glossary}: {len(own.unfilled):,} not filled in yet, and so not used: {shown}")
    return _Library(StoredKnowledge(open_database(data, say)), own, services or Services(), warn, say)


class _Library(Knowledge):
    def __init__(self, store: StoredKnowledge, glossary: Glossary, services: Services, warn: Warn, say: Warn) -> None:
        self._store = store
        self._own = in_memory(glossary.entries)
        self._entries = glossary.entries
        self._credits = glossary.credits
        self._allowed = services
        self._warn, self._say = warn, say
        self._scanned: tuple[object, list[Match]] = None, []

    def scan(self, text: str) -> list[Match]:
        """A text is scanned before and after its case is restored, and case changes no match."""
        lower, (last, matches) = text.lower(), self._scanned
        key = lower if len(lower) == len(text) else text, self._store.state()
        if key != last:
            self._scanned = key, (matches := super().scan(text))
        return matches

    def lookup(self, keys: Collection[str]) -> dict[str, list[Candidate]]:
        return self._store.lookup(keys) | (self._own.lookup(keys) if self._entries else {})

    def prefixes(self, keys: Collection[str]) -> set[str]:
        return self._store.prefixes(keys) | (self._own.prefixes(keys) if self._entries else set())

    def get_many(self, ids: Iterable[str]) -> dict[str, Entity]:
        asked = list(ids)
        own = [id for id in asked if id in self._credits]
        if not own:
            return self._store.get_many(asked)
        found = self._store.get_many(asked) | self._own.get_many(own)
        return {id: found[id] for id in asked if id in found}

    def related(self, ids: Collection[str]) -> dict[str, set[str]]:
        return self._store.related(ids) | (self._own.related(ids) if self._entries else {})

    def having(self, property: str, item: str, limit: int = 200) -> list[Entity]:
        return self._store.having(property, item, limit)

    def values(self, property: str, limit: int = 200) -> list[Entity]:
        return self._store.values(property, limit)

    def of_type(self, type: EntityType, limit: int = 300) -> list[Entity]:
        return [*self._own.of_type(type, limit), *self._store.of_type(type, limit)][:limit]

    def outlines(self) -> dict[str, list[Ring]]:
        return self._store.outlines()

    def glossary(self) -> list[Entity]:
        return list(self._entries)

    def picture(self, entity: Entity) -> Picture | None:
        if not entity.image:
            return None
        return self._pictures.get(entity.image, entity.name, self._credits.get(entity.id, (None, None)))

    def fetch_names(self, names: Collection[str], language: str) -> None:
        """The glossary's names are the operator's own business, and are not sent out."""
        if self._services:
            own = self._own.lookup({name_key(name) for name in names})
            others = [name for name in _in_order(names) if name_key(name) not in own]
            for service in self._services:
                service.fetch_names(others, language)

    def fetch_facts(self, ids: Collection[str], language: str) -> None:
        for service in self._services:
            service.fetch_facts([id_of(id) for id in _in_order(ids) if id not in self._credits], language)

    def close(self) -> None:
        if web := self.__dict__.get("_web"):
            web.close()
        self._own.close()
        self._store.close()

    @cached_property
    def _web(self) -> "Web":
        from sidecue_analysis.knowledge.web import Web

        return Web(self._allowed.contact, self._say)

    @cached_property
    def _services(self) -> list["Service"]:
        allowed = self._allowed
        if not (allowed.wikipedia or allowed.wikidata or allowed.sparql):
            return []
        from sidecue_analysis.knowledge.sparql import Sparql
        from sidecue_analysis.knowledge.wikimedia import Wikimedia

        return [
            Wikimedia(self._store, self._web, self._warn, allowed.wikipedia, allowed.wikidata),
            *(Sparql(self._store, self._web, self._warn, url) for url in allowed.sparql),
        ]

    @cached_property
    def _pictures(self) -> "Pictures":
        from sidecue_analysis.knowledge.pictures import Pictures

        allowed = self._allowed
        web = self._web if allowed.commons or allowed.pictures else None
        return Pictures(self._store.database, self._warn, web, allowed.commons, allowed.pictures)


def _in_order(values: Collection[str]) -> list[str]:
    """A set has another order in each run, and would be cut differently at a limit."""
    return sorted(values) if isinstance(values, set | frozenset) else list(values)
