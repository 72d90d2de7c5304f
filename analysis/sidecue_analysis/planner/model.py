"""Descriptions after reasoning, as plain values that need no RDF library.

A term is a string: `?name` is a variable, `!name` a new exemplar, and the rest is written as in N-Triples.
"""

from collections.abc import Iterable

from msgspec import Struct

Triple = tuple[str, str, str]
Binding = dict[str, str]

PLAN = "urn:sidecue:plan:"
LAYER = f"<{PLAN}layer>"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"


class Pattern(Struct, frozen=True, array_like=True):
    """What an input or a goal asks of a stream: the variables that its messages carry, and triples that must follow."""

    carries: tuple[str, ...]
    triples: tuple[Triple, ...]
    optional: bool = False


class Output(Struct, frozen=True, array_like=True):
    """A stream to be. `mentions` are the terms that its author wrote, and `facts` all that follows about them."""

    carries: tuple[str, ...]
    mentions: tuple[str, ...]
    facts: tuple[Triple, ...]


class Description(Struct, frozen=True, array_like=True):
    """An analyser, or with no inputs a source. Its alternatives have the same `layer`."""

    name: str
    layer: str
    purpose: str
    cost: int
    inputs: tuple[Pattern, ...]
    outputs: tuple[Output, ...]


class Ontology(Struct, frozen=True, array_like=True):
    """Axioms, the facts about individuals that every stream may rely on, and the prefixes of patterns."""

    axioms: tuple[Triple, ...]
    facts: tuple[Triple, ...]
    prefixes: tuple[tuple[str, str], ...]
    terms: tuple[str, ...]

    def shorten(self, term: str) -> str:
        """A term as its author would write it."""
        if term == TYPE:
            return "a"
        for prefix, namespace in self.prefixes:
            if term.startswith(f"<{namespace}"):
                return f"{prefix}:{term[len(namespace) + 1 : -1]}"
        return f"new:{term[1:]}" if term.startswith("!") else term


def variables(triples: Iterable[Triple]) -> set[str]:
    return {term for triple in triples for term in triple if term.startswith("?")}


def split(goal: Pattern) -> tuple[Pattern, ...]:
    """A pattern for each variable that the goal produces, so that each may come from a stream of its own."""
    parts: dict[str, list[Triple]] = {variable: [] for variable in goal.carries}
    owners = {variable: variable for variable in goal.carries}
    left = list(goal.triples)
    while left:
        triple = next((triple for triple in left if triple[0] in owners or triple[2] in owners), left[0])
        left.remove(triple)
        ends = sorted((triple[0], triple[2]), key=lambda term: term not in parts)
        owner = next((owners[term] for term in ends if term in owners), goal.carries[0])
        parts[owner].append(triple)
        for variable in variables([triple]):
            owners.setdefault(variable, owner)
    return tuple(Pattern((variable,), tuple(triples)) for variable, triples in parts.items())
