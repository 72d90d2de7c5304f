import pytest

from sidecue_analysis.planner import Library
from sidecue_analysis.planner.model import split
from sidecue_core import SidecueError
from tests.support.planning import HEADER, turtle

INPUT, OUTPUT = "?a | ?a a :Text", "new:b | new:b a t:B"
GOOD = turtle([INPUT], [OUTPUT])


@pytest.fixture
def library(tmp_path):
    return Library(HEADER + "@prefix : <urn:home:> . :Text rdfs:subClassOf :Layer .", tmp_path)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (turtle([INPUT], ["new:b | new:b t:of ?show"]), r"\?show is free in an output"),
        (turtle([INPUT, "?h | ?h a t:H | optional"], ["new:b | new:b t:of ?h"]), r"\?h is free"),
        (turtle(["?a | ?a t:of new:show"], [OUTPUT]), "input 1: only an output can have a new exemplar"),
        (turtle([INPUT, "?x | ?a a t:A"], [OUTPUT]), r"input 2: expected a variable .* got '\?x'"),
        (turtle([" | ?a a t:A"], [OUTPUT]), "at least one variable"),
        (turtle(["?a | ?a a :Txet"], [OUTPUT]), "no :Txet. Did you mean :Text?"),
        (turtle(["?a | ?a a other:A"], [OUTPUT]), 'input 1: not valid Turtle: Prefix "other:" not bound'),
        (turtle(["?a | ?a ?how t:b"], [OUTPUT]), "named properties"),
        (turtle(["?a | ?a t:of [ a t:Show ]"], [OUTPUT]), "blank nodes"),
        (turtle(["?a | ?a t:of " + ", ".join(f"t:n{n}" for n in range(65))], [OUTPUT]), "limit of 64 triples"),
        (turtle([INPUT] * 33, [OUTPUT]), "limit of 32 inputs"),
        (turtle([INPUT], []), "one subject with a plan:output, found 0"),
        (turtle([INPUT], [OUTPUT], cost=-1), "plan:cost to be a whole number"),
        (turtle([INPUT], [OUTPUT], cost=1.5), "plan:cost to be a whole number"),
        (GOOD.replace("plan:cost", "plan:price"), "got plan:price"),
        (GOOD.replace("plan:cost 1", 'plan:layer "My Layer"'), "got 'My Layer'"),
        (GOOD + "t:B owl:disjointWith t:C .", "disjointWith> is not supported"),
        (GOOD + "t:B t:C", "not valid Turtle"),
        (HEADER + "\nt:a t:b t:c t:d .", "line 7: not valid Turtle"),
        (HEADER + "t:a t:b " + "[ t:b " * 5000, "not valid Turtle"),
        (GOOD + " " * 70_000, "limit of 65,536 characters"),
    ],
    ids=lambda value: value[-30:].strip(),
)
def test_a_bad_description_is_refused_with_the_reason(library, text, reason):
    with pytest.raises(SidecueError, match=reason):
        library.describe("step", text)


def test_a_description_may_bring_axioms_of_its_own(library):
    (output,) = library.describe("step", GOOD + "t:B rdfs:subClassOf <urn:home:Text> .").outputs
    assert {fact[2] for fact in output.facts if fact[0] == "!b"} >= {"<urn:home:Text>", "<urn:home:Layer>"}


@pytest.mark.parametrize(
    "query",
    [
        "produce ?x where ?x a :Text . ?x t:title 'Why? #1.' .",
        'PRODUCE ?x\nWHERE {\n  ?x a :Text ; # Which?\n t:title "Why? #1."\n}\n',
        "PREFIX mine: <urn:test:> PRODUCE ?x, WHERE ?x a <urn:home:Text> ; mine:title 'Why? #1.' # the end.",
    ],
)
def test_a_goal_reads_the_same_however_it_is_typed(library, query):
    goal = library.goal(query)
    assert goal == library.goal("PRODUCE ?x WHERE ?x a :Text ; t:title 'Why? #1.'")
    assert ("?x", "<urn:test:title>", '"Why? #1."') in goal.triples


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("SELECT ?x WHERE ?x a :Text", "expected PRODUCE"),
        ("PRODUCE ?y WHERE ?x a :Text", r"got '\?y'"),
        ("PRODUCE ?x WHERE ?x a", "not valid Turtle"),
        ("PRODUCE ?x WHERE ?x t:title 'open", "not valid Turtle"),
        ("PRODUCE ?x WHERE ?x a :Film", "the ontology has no :Film"),
    ],
)
def test_a_bad_goal_is_refused(library, query, reason):
    with pytest.raises(SidecueError, match=reason):
        library.goal(query)


def test_a_split_goal_keeps_every_triple_with_the_variable_that_it_is_about(library):
    goal = library.goal("PRODUCE ?x, ?y WHERE ?x a t:A ; t:of ?s . ?y a t:B ; t:by ?who . ?who a t:Host . ?s t:has ?y")
    x, y = split(goal)
    assert [triple[0] for triple in x.triples] == ["?x", "?x"]
    assert sorted(triple[0] for triple in y.triples) == ["?s", "?who", "?y", "?y"]
