"""From descriptions and a goal to the cheapest graph of steps."""

import math
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from sidecue_analysis.planner.model import Description, Ontology, Pattern
from sidecue_analysis.planner.search import GOAL, Action, cheapest
from sidecue_analysis.planner.streams import Space, Use


class Node(Struct, frozen=True, eq=False):
    """A source or an analyser, and the node that feeds each of its inputs."""

    description: Description
    feeds: tuple["Node", ...]


class Composition(Struct, frozen=True):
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
    ending = Description("", "", "", 0, tuple(goal), ())
    uses = [*space.uses, *(Use(ending, inputs, (GOAL,)) for inputs in space.connections(goal))]
    uses, choices = _factored(uses, len(space.streams))
    actions = [Action(frozenset(use.inputs), frozenset(use.outputs), use.description.cost) for use in uses]
    actions += [
        Action(frozenset([stream]), frozenset([choice]), 0) for streams, choice in choices.items() for stream in streams
    ]
    found = cheapest(actions)
    if found is None:
        return None
    nodes: dict[int, Node] = {}
    for number in found.actions:
        if number < len(uses):
            feeds = tuple(nodes[found.makers[stream]] for stream in uses[number].inputs)
            nodes[number] = Node(uses[number].description, feeds)
        else:
            (stream,) = actions[number].needs
            nodes[number] = nodes[found.makers[stream]]
    results = nodes.pop(found.makers[GOAL]).feeds
    return Composition(tuple(dict.fromkeys(nodes.values())), results, found.proven and space.complete)


def _factored(uses: Sequence[Use], first_free: int) -> tuple[list[Use], dict[tuple[int, ...], int]]:
    """Where an analyser takes every combination of some streams, make it one use whose inputs are choices of stream."""
    groups = defaultdict(list)
    for use in uses:
        groups[use.description.name, use.outputs].append(use)
    factored = []
    choices: dict[tuple[int, ...], int] = {}
    for group in groups.values():
        slots = [tuple(sorted(set(streams))) for streams in zip(*(use.inputs for use in group), strict=True)]
        if len(group) == math.prod(map(len, slots)):
            inputs = tuple(choices.setdefault(streams, first_free + len(choices)) for streams in slots)
            factored.append(Use(group[0].description, inputs, group[0].outputs))
        else:
            factored += group
    return factored, choices
