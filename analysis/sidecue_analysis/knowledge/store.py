"""Knowledge answered from the database."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

import msgspec
from msgspec.structs import replace

from sidecue_analysis.knowledge.base import Candidate, Knowledge, Ring
from sidecue_analysis.knowledge.database import LISTED, KnowledgeDatabase, Origin, listed
from sidecue_analysis.knowledge.entity import Claim, Entity, EntityType
from sidecue_analysis.knowledge.ids import id_of
from sidecue_analysis.knowledge.merge import decode, merge
from sidecue_analysis.knowledge.records import changing

_CACHED_ENTITIES = 20_000


def in_memory(entities: Iterable[Entity]) -> "StoredKnowledge":
    """Knowledge of just these entities."""
    database = KnowledgeDatabase(None)
    with changing(database) as change:
        change.put(Origin.GIVEN, entities)
    return StoredKnowledge(database)


class StoredKnowledge(Knowledge):
    def __init__(self, database: KnowledgeDatabase) -> None:
        self.database = database
        self._cache: dict[str, Entity | None] = {}
        self._state: object = None

    def lookup(self, keys: Collection[str]) -> dict[str, list[Candidate]]:
        # Of two spellings, a label in lower case marks a common noun, while an alias in lower case is only careless.
        rows = self.database.rows(
            f"""SELECT key, entities.id, spelling, main, entities.type, entities.popularity FROM names
            CROSS JOIN records ON number = record CROSS JOIN entities ON entities.id = entity
            WHERE key IN {LISTED} AND main >= 0 ORDER BY key, entities.popularity DESC, entities.id,
            main DESC, origin, iif(main, spelling, '') DESC, spelling""",
            listed(sorted(keys)),
        )
        found: dict[str, list[Candidate]] = {}
        for key, id, spelling, main, type, popularity in rows:
            candidates = found.setdefault(key, [])
            if not candidates or candidates[-1].id != id:
                candidates.append(Candidate(id, spelling, bool(main), type, popularity, id.startswith("glossary:")))
        return found

    def prefixes(self, keys: Collection[str]) -> set[str]:
        query = """SELECT value FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM names WHERE names.key > value || ' ' AND names.key < value || '!')"""
        return {key for (key,) in self.database.rows(query, listed(sorted(keys)))}

    def get_many(self, ids: Iterable[str]) -> dict[str, Entity]:
        asked = list(ids)
        with self.database.transaction():
            state = self.state()
            if state != self._state or len(self._cache) > _CACHED_ENTITIES:
                self._cache, self._state = {}, state
            if missing := {id: id_of(id) for id in asked if id not in self._cache}:
                owners = self._owners(missing.values())
                loaded = self._load(set(owners.values()))
                self._cache.update({id: loaded.get(owners.get(plain, "")) for id, plain in missing.items()})
            return {id: entity for id in asked if (entity := self._cache[id])}

    def state(self) -> object:
        """Something that is equal for as long as nobody changes the knowledge."""
        return self.database.rows("SELECT data_version, total_changes() FROM pragma_data_version")

    def related(self, ids: Collection[str]) -> dict[str, set[str]]:
        return {
            id: {item for property in entity.claims for item in entity.items(property)}
            for id, entity in self.get_many(ids).items()
        }

    def having(self, property: str, item: str, limit: int = 200) -> list[Entity]:
        value = self.get(item)
        return self._most_popular(
            f"""id IN (SELECT entity FROM links CROSS JOIN records ON number = record
            WHERE links.item IN {LISTED} AND property = ?)""",
            [listed([value.id, *value.same_as] if value else [item]), property],
            limit,
        )

    def values(self, property: str, limit: int = 200) -> list[Entity]:
        return self._most_popular(
            """id IN (SELECT entity FROM records WHERE id IN (SELECT DISTINCT item FROM links WHERE property = ?))""",
            [property],
            limit,
        )

    def of_type(self, type: EntityType, limit: int = 300) -> list[Entity]:
        return self._most_popular("type = ?", [type], limit)

    def outlines(self) -> dict[str, list[Ring]]:
        return self._outlines

    def close(self) -> None:
        self.database.close()

    @cached_property
    def _outlines(self) -> dict[str, list[Ring]]:
        stored = self.database.memos("places", ["outlines"]).get("outlines", b"{}")
        return msgspec.json.decode(stored, type=dict[str, list[Ring]])

    def _most_popular(self, condition: str, parameters: list[str], limit: int) -> list[Entity]:
        query = f"SELECT id FROM entities WHERE {condition} ORDER BY popularity DESC, id LIMIT ?"
        return list(self.get_many(id for (id,) in self.database.rows(query, *parameters, limit)).values())

    def _owners(self, ids: Iterable[str]) -> dict[str, str]:
        """The entity of each id. Where two claim an id, it belongs to the record that has it as its own."""
        query = f"""SELECT ids.id, entity FROM ids CROSS JOIN records ON number = record WHERE ids.id IN {LISTED}
            ORDER BY records.id = ids.id, origin DESC, entity DESC"""
        return dict(self.database.rows(query, listed(ids)))

    def _load(self, ids: set[str]) -> dict[str, Entity]:
        records, rated = defaultdict(list), {}
        for id, type, popularity, origin, body in self.database.rows(
            f"""SELECT entity, entities.type, entities.popularity, origin, body FROM entities
            CROSS JOIN records ON entity = entities.id WHERE entities.id IN {LISTED}
            ORDER BY entity, origin, records.id""",
            listed(ids),
        ):
            records[id].append((origin, decode(body)))
            rated[id] = type, popularity
        parts = [record for found in records.values() for _, record in found]
        owners = self._owners(
            {id for part in parts for id in (part.id, *part.same_as)}
            | {claim.item for part in parts for claims in part.claims.values() for claim in claims if claim.item}
        )
        renamed = {id: owner for id, owner in owners.items() if id != owner}
        for part in parts if renamed else ():
            part.claims = {name: [_renamed(claim, renamed) for claim in claims] for name, claims in part.claims.items()}
        entities = {id: merge(id, found) for id, found in records.items()}
        for id, entity in entities.items():
            entity.type, entity.popularity = rated[id]
            entity.same_as = [other for other in entity.same_as if owners.get(other) == id]
        return entities


def _renamed(claim: Claim, owners: dict[str, str]) -> Claim:
    owner = owners.get(claim.item or "")
    return replace(claim, item=owner) if owner else claim
