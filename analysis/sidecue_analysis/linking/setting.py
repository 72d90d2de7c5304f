"""What the rest of a document says for or against a candidate."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from sidecue_analysis.knowledge import Entity, Knowledge, name_key
from sidecue_analysis.knowledge.entity import COUNTRY, DEMONYM, LOCATED_IN, PLACE_TYPES, SOVEREIGN_STATE
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.text.passage import Passage

NEAR = 40
"""Words within which two names are taken to be about one thing."""
SAMPLE = 30
"""How many mentions of a name are searched for evidence."""
_NEIGHBOURS_KM = 120
_CELL_DEGREES = 2


class Setting:
    """The entities of all candidates, and the links made so far as evidence for the next."""

    def __init__(self, passage: Passage, mentions: Sequence[Mention], knowledge: Knowledge) -> None:
        self.passage = passage
        self._knowledge = knowledge
        self._entities: dict[str, Entity] = {}
        self._related: dict[str, set[str]] = {}
        self._said: dict[str, list[Mention]] = defaultdict(list)
        self._named_by: dict[str, set[str]] = defaultdict(set)
        self._cells: dict[tuple[int, int], set[str]] = defaultdict(set)
        self._votes = Counter[str]()
        self._voters: dict[str, Counter[str]] = defaultdict(Counter)
        self._containers: dict[str, set[str]] = {}
        self.load({one.id for mention in mentions for one in mention.candidates})

    def load(self, ids: Collection[str]) -> None:
        if missing := sorted(set(ids) - self._entities.keys()):
            found = self._knowledge.get_many(missing)
            self._entities |= found
            self._related |= self._knowledge.related(missing)
            for id, places in self._places_described(found).items():
                self._related[id] = self._related.get(id, set()) | places

    def _places_described(self, entities: Mapping[str, Entity]) -> dict[str, set[str]]:
        """Many entities have no claim of where they are, but a description: "university in Austin, Texas"."""
        texts = {
            id: text for id, one in entities.items() if one.type not in PLACE_TYPES and (text := one.description("en"))
        }
        ids, begins = list(texts), [0, *accumulate(len(text) + 3 for text in texts.values())]
        joined, nations = " | ".join(texts.values()), countries_by_demonym(self._knowledge)
        found: dict[str, set[str]] = defaultdict(set)
        towns: list[str] = []
        for match in self._knowledge.scan(joined):
            places = [one for one in match.candidates if one.type in PLACE_TYPES and joined[match.begin].isupper()]
            described = found[ids[bisect_right(begins, match.begin) - 1]]
            if places and places[0].type in ("country", "region"):
                described.add(places[0].id)
                if joined[match.begin - 2 : match.begin] == ", ":
                    described.update(
                        id for id, named in self._knowledge.related(towns).items() if places[0].id in named
                    )
            towns = [one.id for one in places]
        for id, text in texts.items():
            found[id].update(nations[word] for word in text.lower().split() if word in nations)
        return found

    def entity(self, id: str) -> Entity:
        return self._entities[id]

    def containers(self, id: str) -> set[str]:
        """The country and regions that a place lies in."""
        if id not in self._containers:
            entity = self._entities[id]
            found = self._knowledge.get_many([*entity.items(COUNTRY), *entity.items(LOCATED_IN)])
            self._containers[id] = {one.id for one in found.values() if one.type in ("country", "region")} - {id}
            self.load(self._containers[id])
        return self._containers[id]

    def learn(self, mentions: Sequence[Mention]) -> None:
        """Take the linked ones among these mentions as the evidence from now on."""
        self._said.clear()
        self._named_by.clear()
        self._cells.clear()
        for mention in mentions:
            if mention.id:
                self._said[mention.id].append(mention)
        self._votes.clear()
        self._voters.clear()
        for id, said in self._said.items():
            if self._entities[id].type in PLACE_TYPES:
                for country in self.countries(id):
                    self._votes[country] += len(said)
                    for mention in said:
                        self._voters[mention.key][country] += 1
            for other in self._related.get(id, ()):
                self._named_by[other].add(id)
            if cell := self._cell(id):
                self._cells[cell].add(id)

    def countries(self, id: str) -> set[str]:
        """The countries that an entity is, lies in or belongs to."""
        if self._entities[id].type in PLACE_TYPES:
            around = {id} if self._entities[id].type == "country" else self.containers(id)
        else:
            around = self._related.get(id, set()) & self._votes.keys()
        return {other for other in around if self._entities[other].type == "country"}

    def share(self, id: str, mention: Mention) -> float:
        """From 0 to 1, how much of the document's other geography is in an entity's country."""
        own = self._voters.get(mention.key, Counter())
        votes = max((self._votes[country] - own[country] for country in self.countries(id)), default=0)
        return votes / (self._votes.total() - own.total() + 1)

    def distance(self, id: str, mention: Mention) -> float:
        """Words from a mention to the nearest link to `id` under another name. Infinite if there is none."""
        said = self._said.get(id, [])
        at = bisect_left(said, mention.first, key=lambda other: other.first)
        others = [other for other in said[max(at - 2, 0) : at + 2] if other.key != mention.key and not other.adjective]
        return min((abs(other.first - mention.first) for other in others), default=math.inf)

    def ties(self, id: str) -> set[str]:
        """The linked entities that name this one in a claim, or that it names."""
        return ((self._related.get(id, set()) & self._said.keys()) | self._named_by.get(id, set())) - {id}

    def inside(self, id: str) -> set[str]:
        """The linked entities that name this place in a claim."""
        return self._named_by.get(id, set()) - {id}

    def neighbours(self, id: str) -> Iterator[str]:
        """The linked towns within an hour or two of a town."""
        if (cell := self._cell(id)) and (here := self._entities[id].coordinates):
            for row in range(cell[0] - 1, cell[0] + 2):
                for column in range(cell[1] - 1, cell[1] + 2):
                    for other in self._cells.get((row, column), ()):
                        there = self._entities[other].coordinates
                        if other != id and there and _kilometres(here, there) <= _NEIGHBOURS_KM:
                            yield other

    def topic_words(self, id: str) -> set[str]:
        """The lemmas of what describes an entity, without its own names."""
        entity, words = self._entities[id], self.passage.words
        kinds = self._knowledge.get_many([*entity.items("P106"), *entity.items("P31"), *entity.items("P39")])
        abstract = entity.abstracts.get(words.language)
        texts = [entity.description(words.language), abstract and abstract.text[:300]]
        texts += [kind.label(words.language) for kind in kinds.values()]
        own = set(entity.name.lower().split())
        said = {word.strip(".,;:()").lower() for text in texts if text for word in text.replace("-", " ").split()}
        return {words.lemma(word) for word in said - own if word.isalpha() and not words.is_function(word)}

    def name_words(self, id: str) -> list[str]:
        """The words of an entity's own name in the document's language."""
        entity = self._entities[id]
        return name_key(entity.label(self.passage.words.language) or entity.name).split()

    def is_abroad(self, id: str, mention: Mention) -> bool:
        """Whether the document names several other places, and none in this one's country."""
        return self._votes.total() - self._voters.get(mention.key, Counter()).total() >= 3 and not self.share(
            id, mention
        )

    def only_qualifies(self, id: str) -> bool:
        """Whether a region is named only in the address of some other place."""
        return all(mention.qualifies for mention in self._said.get(id, ()))

    def _cell(self, id: str) -> tuple[int, int] | None:
        entity = self._entities[id]
        if entity.type != "city" or not entity.coordinates:
            return None
        return int(entity.coordinates[0] // _CELL_DEGREES), int(entity.coordinates[1] // _CELL_DEGREES)


def _kilometres(here: tuple[float, float], there: tuple[float, float]) -> float:
    return 111.2 * math.hypot(here[0] - there[0], (here[1] - there[1]) * math.cos(math.radians(here[0])))


@lru_cache(maxsize=4)
def countries_by_demonym(knowledge: Knowledge) -> dict[str, str]:
    """Each demonym that belongs to one state alone."""
    bearers: dict[str, set[str]] = {}
    for country in knowledge.of_type("country"):
        for claim in country.claims.get(DEMONYM, ()) if SOVEREIGN_STATE in country.items("P31") else ():
            bearers.setdefault(name_key(claim.text or ""), set()).add(country.id)
    return {key: ids.pop() for key, ids in bearers.items() if len(ids) == 1}
