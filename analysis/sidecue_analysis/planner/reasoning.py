"""Entailment in the Horn fragment of OWL: subclass, subproperty, inverse, transitive, domain and range."""

from collections.abc import Collection, Iterable
from typing import Any

from owlrl import OWLRL_Semantics
from rdflib import OWL, RDF, RDFS, Graph, URIRef

from sidecue_analysis.planner.model import TYPE, Triple

AXIOMS = {f"<{term}>" for term in (RDFS.subClassOf, RDFS.subPropertyOf, RDFS.domain, RDFS.range, OWL.inverseOf)}
TRANSITIVE = f"<{OWL.TransitiveProperty}>"
_INVERSE = f"<{OWL.inverseOf}>"
_BUILT_IN = (f"<{OWL}", f"<{RDFS}", f"<{RDF}")


def is_axiom(triple: Triple) -> bool:
    return triple[1] in AXIOMS or triple[1:] == (TYPE, TRANSITIVE)


def is_built_in(triple: Triple) -> bool:
    """Whether a triple uses the vocabulary of RDFS or OWL, beyond giving something a class."""
    return triple[2 if triple[1] == TYPE else 1].startswith(_BUILT_IN)


def closure(facts: Collection[Triple], axioms: Collection[Triple]) -> set[Triple]:
    """The facts, and all that the axioms add. Variables and literals are reasoned about like any individual."""
    relevant = _relevant(facts, axioms)
    if not relevant:
        return set(facts)
    graph = Graph()
    for triple in (*facts, *relevant):
        graph.add((_node(triple[0]), _node(triple[1]), _node(triple[2])))
    _Horn(graph, {tuple(map(_node, axiom)) for axiom in relevant}).closure()
    nodes: dict[Any, str] = {_node(term): term for triple in (*facts, *relevant, (TYPE,)) for term in triple}
    entailed = {(nodes[s], nodes[p], nodes[o]) for s, p, o in graph if s in nodes and p in nodes and o in nodes}
    return {triple for triple in entailed if not is_built_in(triple)}


class _Horn(OWLRL_Semantics):  # type: ignore[misc]
    """Fires the rules of the given axioms alone. The rest of OWL RL takes a hundred times as long, to say trivia."""

    def __init__(self, graph: Graph, triggers: set[Any]) -> None:
        super().__init__(graph, False, False)
        self._triggers = triggers

    def one_time_rules(self) -> None:
        pass

    def rules(self, t: Any, cycle_num: int) -> None:
        if t in self._triggers:
            super().rules(t, cycle_num)

    def store_triple(self, t: Any) -> None:
        if not is_built_in((f"<{t[0]}>", f"<{t[1]}>", f"<{t[2]}>")):
            super().store_triple(t)


def _node(term: str) -> URIRef:
    return URIRef(term[1:-1] if term.startswith("<") else f"urn:term:{term.encode().hex()}")


def _relevant(facts: Iterable[Triple], axioms: Collection[Triple]) -> set[Triple]:
    """The axioms that can fire on these facts, or on what follows from them."""
    terms = {term for fact in facts for term in fact[1:]}
    found: set[Triple] = set()
    while more := {
        axiom
        for axiom in axioms
        if axiom not in found and (axiom[0] in terms or (axiom[1] == _INVERSE and axiom[2] in terms))
    }:
        found |= more
        terms.update(term for axiom in more for term in (axiom[0], axiom[2]))
    return found
