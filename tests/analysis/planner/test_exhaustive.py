"""Plans against exhaustive search. The search reads the same closures as the planner, and shares none of its code."""

from heapq import heappop, heappush
from itertools import combinations, count, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_analysis.planner.search import GOAL, Action, cheapest
from tests.support.planning import World

AXIOMS = """
t:A rdfs:subClassOf t:B . t:C rdfs:subClassOf t:D .
t:about rdfs:subPropertyOf t:of . t:about rdfs:domain t:C . t:has owl:inverseOf t:about .
"""
SOURCES = {
    "one": "new:x | new:x a t:A ; t:of t:one . t:one t:language 'de'",
    "two": "new:x | new:x a t:E ; t:of t:two",
}


def substitutions(pattern, stream, binding):
    elements, facts = stream
    names = sorted({term for triple in pattern.triples for term in triple if term[0] == "?"} - binding.keys())
    for terms in product({fact[0] for fact in facts} | {fact[2] for fact in facts}, repeat=len(names)):
        whole = binding | dict(zip(names, terms, strict=True))
        if {whole[name] for name in pattern.carries} <= elements and all(
            tuple(whole.get(term, term) for term in triple) in facts for triple in pattern.triples
        ):
            yield whole


def results(description, inputs):
    """The sets of streams that an analyser can make from these inputs."""
    bindings = [{}]
    for pattern, stream in zip(description.inputs, inputs, strict=True):
        bindings = [whole for binding in bindings for whole in substitutions(pattern, stream, binding)]
    for binding in bindings:
        (output,) = description.outputs
        origin = [binding[term] for term in output.mentions if term[0] == "?"]
        binding |= {term: f"{description.name}{term}{origin}" for term in output.mentions if term[0] == "!"}
        known = {tuple(binding.get(term, term) for term in fact) for fact in output.facts}
        known = known.union(*(facts for _, facts in inputs))
        terms = {binding.get(term, term) for term in output.mentions}
        while more := {fact[2] for fact in known if fact[0] in terms} - terms:
            terms |= more
        yield frozenset(map(binding.get, output.carries)), frozenset(fact for fact in known if fact[0] in terms)


def least_cost(descriptions, goal):
    """Tries every order of every step, cheapest first."""
    order, seen, made = count(), set(), {}
    queue = [(0, next(order), frozenset())]
    while queue:
        cost, _, streams = heappop(queue)
        if streams in seen:
            continue
        seen.add(streams)
        if any(any(substitutions(goal, stream, {})) for stream in streams):
            return cost
        for description in descriptions:
            for inputs in product(streams, repeat=len(description.inputs)):
                if (description.name, inputs) not in made:
                    made[description.name, inputs] = set(results(description, inputs))
                for stream in made[description.name, inputs] - streams:
                    heappush(queue, (cost + description.cost, next(order), streams | {stream}))
    return None


def streams_of(node):
    return {stream for inputs in product(*map(streams_of, node.feeds)) for stream in results(node.description, inputs)}


kinds = st.sampled_from("ABCDE")
conditions = st.sampled_from(["", "", "", ". ?show t:language 'de'"])
analysers = st.tuples(st.lists(kinds, min_size=1, max_size=2), conditions, kinds, st.integers(0, 5))


@pytest.fixture(scope="module")
def closures(tmp_path_factory):
    return tmp_path_factory.mktemp("closures")


@settings(max_examples=100)
@given(
    st.lists(analysers, min_size=2, max_size=5), st.sampled_from("BCDE"), st.sampled_from(["?show", "t:one", "t:two"])
)
def test_a_plan_is_valid_and_as_cheap_as_exhaustive_search_finds(closures, drawn, wanted, show):
    world = World(closures, AXIOMS)
    for name, output in SOURCES.items():
        world.source(name, output)
    for number, (needs, condition, gives, cost) in enumerate(drawn):
        inputs = [f"?x{slot} | ?x{slot} a t:{kind} ; t:of ?show {condition}" for slot, kind in enumerate(needs)]
        world.add(f"a{number}", inputs, f"new:y | new:y a t:{gives} ; t:of ?show", cost=cost)
    world.add("inferred", ["?x | ?x a t:E ; t:of ?show . ?show t:language 'de'"], "new:y | ?show t:has new:y", cost=2)
    query = f"PRODUCE ?x WHERE ?x a t:{wanted} ; t:of {show}"
    goal, found = world.library.goal(query), world.compose(query)

    assert (found and found.cost) == least_cost(world.descriptions, goal)
    if found:
        assert found.proven
        assert any(any(substitutions(goal, stream, {})) for stream in streams_of(found.results[0]))
        assert all(feed in found.nodes[:place] for place, node in enumerate(found.nodes) for feed in node.feeds)


def reaches_goal(actions):
    facts = set()
    for _ in actions:
        facts.update(fact for action in actions if action.needs <= facts for fact in action.gives)
    return GOAL in facts


facts = st.integers(0, 5)
actions = st.builds(
    Action, st.frozensets(facts, max_size=2), st.frozensets(facts, min_size=1, max_size=3), st.integers(0, 9)
)


@settings(max_examples=200)
@given(st.lists(actions, min_size=4, max_size=9), st.frozensets(facts, min_size=2))
def test_the_search_finds_the_cheapest_subset(drawn, wanted):
    ending = Action(wanted, frozenset([GOAL]), 0)
    subsets = (subset for size in range(len(drawn) + 1) for subset in combinations(drawn, size))
    costs = [sum(action.cost for action in subset) for subset in subsets if reaches_goal([*subset, ending])]
    found = cheapest([*drawn, ending])

    chosen = found and [[*drawn, ending][number] for number in found.actions]
    assert (found and sum(action.cost for action in chosen)) == min(costs, default=None)
    assert not found or reaches_goal(chosen)


def test_the_search_branches_when_its_bound_falls_short():
    """Five things in a ring, and an action for each pair of neighbours: no landmarks show that it takes three."""
    ring = [Action(frozenset(), frozenset([fact, (fact + 1) % 5]), 2) for fact in range(5)]
    found = cheapest([*ring, Action(frozenset(range(5)), frozenset([GOAL]), 0)])
    assert (len(found.actions), found.proven) == (4, True)
