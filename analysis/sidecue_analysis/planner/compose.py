"""From descriptions and a goal to the cheapest graph of steps."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from sidecue_analysis.planner.model import Description, Ontology, Pattern
from sidecue_analysis.planner.search import GOAL, Action, cheapest
from sidecue_analysis.planner.streams import Space


@dataclass(frozen=True, eq=False)
class Node:
    """A source or an analyser, and the node that feeds each of its inputs."""

    description: Description
    feeds: tuple["Node", ...]


@dataclass(frozen=True)
class Composition:
    """Nodes in running order, and those that feed the goal. `proven` says that no limit cut the search short."""

    nodes: tuple[Node, ...]
    results: tuple[Node, ...]
    proven: bool

    @property
    def cost(self) -> int:
        return sum(node.description.cost for node in self.nodes)


def compose(descriptions: Sequence[Description], goal: Sequence[Pattern], ontology: Ontology) -> Composition | None:
    """The cheapest graph with a stream for each pattern of the goal, under one substitution.

    An optional input counts as required if some stream fits it. If that leaves no plan, all of them are left out.
    """
    plain = explore(descriptions, ontology)
    if any(pattern.optional for description in descriptions for pattern in description.inputs):
        fuller = [
            replace(one, inputs=tuple(each for each in one.inputs if not each.optional or plain.matches(each)))
            for one in descriptions
        ]
        if found := _cheapest(Space(fuller, ontology.facts), goal):
            return found
    return _cheapest(plain, goal)


def explore(descriptions: Sequence[Description], ontology: Ontology) -> Space:
    """What can be made, with optional inputs left out."""
    plain = [replace(one, inputs=tuple(each for each in one.inputs if not each.optional)) for one in descriptions]
    return Space(plain, ontology.facts)


def _cheapest(space: Space, goal: Sequence[Pattern]) -> Composition | None:
    endings = space.connections(goal)
    actions = [Action(frozenset(use.inputs), use.outputs, use.description.cost) for use in space.uses]
    found = cheapest(actions + [Action(frozenset(inputs), (GOAL,), 0) for inputs in endings])
    if found is None:
        return None
    nodes: dict[int, Node] = {}
    for number in found.actions:
        if number < len(space.uses):
            use = space.uses[number]
            nodes[number] = Node(use.description, tuple(nodes[found.makers[stream]] for stream in use.inputs))
    results = tuple(nodes[found.makers[stream]] for stream in endings[found.makers[GOAL] - len(space.uses)])
    return Composition(tuple(nodes.values()), results, found.proven and space.complete)
