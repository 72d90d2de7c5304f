"""Says why a goal has no plan."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sidecue_analysis.planner.compose import explore
from sidecue_analysis.planner.model import LAYER, TYPE, Description, Ontology, Pattern
from sidecue_analysis.planner.streams import Space


def explain(
    descriptions: Sequence[Description], advice: Mapping[str, str], goal: Sequence[Pattern], ontology: Ontology
) -> str:
    """`descriptions` includes those that cannot run now, and `advice` says for each of them what would help."""
    space = explore(descriptions, ontology)
    if lacking := _lacking(space, advice, goal):
        return "; ".join(f"no {layer}: {', or '.join(ways)}" for layer, ways in lacking.items())
    unmet = next((pattern for pattern in goal if not space.matches(pattern)), None)
    if not space.complete:
        return "no plan within the planner's size limits. Does an analyser feed itself without end?"
    if unmet is None:
        return "each part of the goal can be made, but not with the same values for the variables that they share"
    return _blame(space, descriptions, unmet, ontology)


def _lacking(space: Space, advice: Mapping[str, str], goal: Sequence[Pattern]) -> dict[str, dict[str, None]]:
    """The advice of analysers on the way to the goal whose inputs are all there, by the layer that they would give."""
    there: set[int] = set()
    while more := {
        stream
        for use in space.uses
        if use.description.name not in advice and there.issuperset(use.inputs)
        for stream in use.outputs
        if stream not in there
    }:
        there |= more
    ways = defaultdict(list)
    for use in space.uses:
        ways[use.description.name, use.outputs].append(use.inputs)
    wanted = _fewest_absent(space.connections(goal), there)
    while more := {
        stream
        for (_, outputs), choices in ways.items()
        if not wanted.isdisjoint(outputs)
        for stream in _fewest_absent(choices, there) - wanted
    }:
        wanted |= more
    lacking: dict[str, dict[str, None]] = defaultdict(dict)
    for use in space.uses:
        if use.description.name in advice and there.issuperset(use.inputs) and wanted & set(use.outputs):
            lacking[use.description.layer][advice[use.description.name]] = None
    return lacking


def _fewest_absent(choices: Sequence[tuple[int, ...]], there: set[int]) -> set[int]:
    """What is absent from those choices of inputs that lack the least."""
    absent = [set(inputs) - there for inputs in choices]
    fewest = min(map(len, absent), default=0)
    return {stream for streams in absent if len(streams) == fewest for stream in streams}


def _blame(space: Space, descriptions: Sequence[Description], unmet: Pattern, ontology: Ontology) -> str:
    """Follows the analysers that make the right kind of thing upstream, to the first input that nothing fits."""
    tried = {use.description.name for use in space.uses}
    blamed = None
    while True:
        kinds = {triple[1:] for triple in unmet.triples if triple[0] in unmet.carries and triple[1] in (TYPE, LAYER)}
        makers = (
            one
            for one in descriptions
            if one.name not in tried
            and any(kinds <= {fact[1:] for fact in out.facts if fact[0] in out.carries} for out in one.outputs)
        )
        if not kinds or (maker := next(makers, None)) is None:
            break
        tried.add(maker.name)
        blamed = maker
        needs = next((each for each in maker.inputs if not each.optional and not space.matches(each)), None)
        if needs is None:
            return f"no {maker.layer}: the inputs of {maker.name} can each be made, but they are about different things"
        unmet = needs
    where = " . ".join(" ".join(map(ontology.shorten, triple)) for triple in unmet.triples)
    wording = f"{', '.join(unmet.carries)} where {where}"
    return (
        f"no {blamed.layer}: {blamed.name} needs {wording}, and nothing gives that"
        if blamed
        else f"nothing gives {wording}"
    )
