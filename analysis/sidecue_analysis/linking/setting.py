"""What the rest of a document says for or against a candidate."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from sidecue_analysis.knowledge import Entity, Knowledge
from sidecue_analysis.knowledge.entity import COUNTRY, LOCATED_IN
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.text.passage import Passage

NEAR = 40
"""Words within which two names are taken to be about one thing."""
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
        self._containers: dict[str, set[str]] = {}
        self.load({one.id for mention in mentions for one in mention.candidates})

    def load(self, ids: Collection[str]) -> None:
        if missing := sorted(set(ids) - self._entities.keys()):
            self._entities |= self._knowledge.get_many(missing)
            self._related |= self._knowledge.related(missing)

    def entity(self, id: str) -> Entity:
        return self._entities[id]

    def containers(self, id: str) -> set[str]:
        """The country and regions that a place lies in."""
        if id not in self._containers:
            entity = self._entities[id]
            found = self._knowledge.get_many([*entity.items(COUNTRY), *entity.items(LOCATED_IN)])
            self._containers[id] = {one.id for one in found.values()} - {id}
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
        for id in self._said:
            for other in self._related.get(id, ()):
                self._named_by[other].add(id)
            if cell := self._cell(id):
                self._cells[cell].add(id)

    def distance(self, id: str, mention: Mention) -> float:
        """Words from a mention to the nearest link to `id` under another name. Infinite if there is none."""
        said = self._said.get(id, [])
        at = bisect_left(said, mention.first, key=lambda other: other.first)
        others = [other for other in said[max(at - 2, 0) : at + 2] if other.key != mention.key]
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
