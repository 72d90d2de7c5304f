import pytest

from sidecue_analysis.planner import streams
from tests.support.planning import World


@pytest.mark.parametrize(
    ("axiom", "stated", "asked"),
    [
        ("t:Dog rdfs:subClassOf t:Pet . t:Pet rdfs:subClassOf t:Animal .", "new:x a t:Dog", "?x a t:Animal"),
        ("t:barksAt rdfs:subPropertyOf t:sees .", "new:x t:barksAt t:cat", "?x t:sees t:cat"),
        ("t:owns owl:inverseOf t:ownedBy .", "t:ann t:owns new:x", "?x t:ownedBy t:ann"),
        ("t:owns owl:inverseOf t:ownedBy .", "new:x t:ownedBy t:ann", "t:ann t:owns ?x"),
        ("t:in a owl:TransitiveProperty .", "new:x t:in t:yard . t:yard t:in t:town", "?x t:in t:town"),
        ("t:barksAt rdfs:domain t:Dog .", "new:x t:barksAt t:cat", "?x a t:Dog"),
        ("t:barksAt rdfs:range t:Cat .", "t:rex t:barksAt new:x", "?x a t:Cat"),
        ("t:yard t:in t:town .", "new:x t:at t:yard", "?x t:at ?place . ?place t:in t:town"),
        ("t:a rdfs:subPropertyOf t:b . t:b rdfs:range t:C . t:C rdfs:subClassOf t:D .", "t:y t:a new:x", "?x a t:D"),
    ],
)
def test_a_match_may_need_inference(tmp_path, axiom, stated, asked):
    for axioms, expected in ((axiom, ["feed", "step"]), ("", None)):
        world = World(tmp_path, axioms)
        world.source("feed", f"new:x | {stated}")
        world.add("step", [f"?x | {asked}"], "new:y | new:y a t:Result")
        assert world.plan("PRODUCE ?y WHERE ?y a t:Result") == expected


def test_a_superclass_does_not_pass_for_its_subclass(tmp_path):
    world = World(tmp_path, "t:Dog rdfs:subClassOf t:Animal .")
    world.source("feed", "new:x | new:x a t:Animal")
    assert world.plan("PRODUCE ?x WHERE ?x a t:Dog") is None


def test_a_thing_must_be_carried_and_not_just_mentioned(tmp_path):
    world = World(tmp_path)
    world.source("feed", "new:x | new:x a t:Text ; t:from new:sound . new:sound a t:Sound")
    assert world.plan("PRODUCE ?x WHERE ?x t:from ?sound . ?sound a t:Sound") == ["feed"]
    assert world.plan("PRODUCE ?sound WHERE ?sound a t:Sound") is None


def test_a_repeated_variable_is_one_thing(tmp_path):
    world = World(tmp_path)
    world.source("pair", "new:x | new:x t:likes t:other")
    assert world.plan("PRODUCE ?x WHERE ?x t:likes ?x") is None
    world.source("self", "new:x | new:x t:likes new:x")
    assert world.plan("PRODUCE ?x WHERE ?x t:likes ?x") == ["self"]


def two_shows(folder):
    world = World(folder)
    world.source("german", "new:a | new:a a t:Audio ; t:language 'de' ; t:of t:news . t:news t:genre t:Politics")
    world.source("english", "new:a | new:a a t:Audio ; t:language 'en' ; t:of t:match")
    world.add(
        "speech",
        ["?a | ?a a t:Audio ; t:language ?language ; t:of ?show"],
        "new:t | new:t a t:Transcript ; t:language ?language ; t:of ?show",
    )
    return world


def test_a_transcript_of_german_audio_is_german_and_of_the_same_show(tmp_path):
    world = two_shows(tmp_path)
    goal = "PRODUCE ?t WHERE ?t a t:Transcript ; t:language '{}' ; t:of t:{}"
    assert world.plan(goal.format("de", "news")) == ["german", "speech"]
    assert world.plan(goal.format("en", "match")) == ["english", "speech"]
    assert world.plan(goal.format("de", "match")) is None


def test_facts_pass_through_analysers_that_never_mention_them(tmp_path):
    world = two_shows(tmp_path)
    world.add("names", ["?t | ?t a t:Transcript"], "new:n | new:n a t:Names ; t:from ?t")
    goal = "PRODUCE ?n WHERE ?n a t:Names ; t:from ?t . ?t t:of ?show . ?show t:genre t:Politics"
    assert world.plan(goal) == ["german", "speech", "names"]


def test_layers_of_different_shows_never_join(tmp_path):
    world = two_shows(tmp_path)
    world.source("film", "new:p | new:p a t:Picture ; t:of t:cartoon")
    inputs = ["?t | ?t a t:Transcript ; t:of ?show", "?p | ?p a t:Picture ; t:of ?show"]
    world.add("align", inputs, "new:x | new:x a t:Aligned")
    assert world.plan("PRODUCE ?x WHERE ?x a t:Aligned") is None
    world.source("camera", "new:p | new:p a t:Picture ; t:of t:match")
    assert set(world.plan("PRODUCE ?x WHERE ?x a t:Aligned")) == {"english", "speech", "camera", "align"}


def test_one_analyser_may_run_on_two_streams(tmp_path):
    world = two_shows(tmp_path)
    inputs = ["?a | ?a a t:Transcript ; t:language 'de'", "?b | ?b a t:Transcript ; t:language 'en'"]
    world.add("compare", inputs, "new:x | new:x a t:Comparison")
    assert world.plan("PRODUCE ?x WHERE ?x a t:Comparison").count("speech") == 2


def chain(world, name, needs, gives, cost=1):
    inputs = [f"?{kind} | ?{kind} a t:{kind}" for kind in needs]
    world.add(name, inputs, *(f"new:{kind} | new:{kind} a t:{kind}" for kind in gives), cost=cost)


def test_a_shared_step_is_paid_for_once(tmp_path):
    world = World(tmp_path)
    chain(world, "feed", "", "A", 0)
    chain(world, "shared", "A", "S", 10)
    for kind in "XY":
        chain(world, f"alone-{kind.lower()}", "A", kind, 8)
        chain(world, f"after-{kind.lower()}", "S", kind, 1)
    assert world.plan("PRODUCE ?x WHERE ?x a t:X") == ["feed", "alone-x"]
    chain(world, "join", "XY", "Z")
    assert world.plan("PRODUCE ?z WHERE ?z a t:Z") == ["feed", "shared", "after-x", "after-y", "join"]


def test_two_outputs_come_from_one_run(tmp_path):
    world = World(tmp_path)
    chain(world, "feed", "", "A", 0)
    chain(world, "demux", "A", "XY")
    chain(world, "join", "XY", "Z")
    assert world.plan("PRODUCE ?z WHERE ?z a t:Z") == ["feed", "demux", "join"]


def test_a_cycle_ends_when_it_says_nothing_new(tmp_path):
    world = World(tmp_path)
    for name, needs, gives in (("feed", "", "A"), ("there", "A", "B"), ("back", "B", "A"), ("out", "B", "C")):
        chain(world, name, needs, gives, 0)
    found = world.compose("PRODUCE ?c WHERE ?c a t:C")
    assert [node.description.name for node in found.nodes] == ["feed", "there", "out"]
    assert found.proven


def test_a_cycle_cannot_feed_itself(tmp_path):
    world = World(tmp_path)
    for name, needs, gives in (("feed", "", "X"), ("there", "A", "B"), ("back", "B", "A")):
        chain(world, name, needs, gives)
    assert world.plan("PRODUCE ?a WHERE ?a a t:A") is None


@pytest.mark.parametrize("names", [["again"], ["left", "right"]])
def test_a_cycle_that_grows_for_ever_stops_at_a_limit(tmp_path, monkeypatch, names):
    monkeypatch.setattr(streams, "MAX_STREAMS", 300)
    world = World(tmp_path)
    chain(world, "feed", "", "A")
    for name in names:
        world.add(name, ["?a | ?a a t:A"], "new:b | new:b a t:A ; t:from ?a")
    found = world.compose("PRODUCE ?c WHERE ?c t:from ?b . ?b t:from ?a")
    assert (len(found.nodes), found.proven) == (3, False)
    assert world.plan("PRODUCE ?z WHERE ?z a t:Z") is None


def test_reasoning_does_not_reach_across_descriptions(tmp_path):
    world = World(tmp_path, "t:from a owl:TransitiveProperty .")
    world.source("feed", "new:a | new:a a t:A ; t:from t:studio")
    world.add("step", ["?a | ?a a t:A"], "new:b | new:b a t:B ; t:from ?a")
    goal = "PRODUCE ?b WHERE ?b a t:B ; t:from t:studio"
    assert world.plan(goal) is None
    world.add("aware", ["?a | ?a a t:A ; t:from ?origin"], "new:b | new:b a t:B ; t:from ?a")
    assert world.plan(goal) == ["feed", "aware"]


def test_an_optional_input_is_fed_when_it_can_be(tmp_path):
    world = World(tmp_path)
    chain(world, "feed", "", "A")
    world.add("step", ["?a | ?a a t:A", "?h | ?h a t:H | optional"], "new:b | new:b a t:B")
    assert world.plan("PRODUCE ?b WHERE ?b a t:B") == ["feed", "step"]
    chain(world, "hints", "A", "H")
    assert world.plan("PRODUCE ?b WHERE ?b a t:B") == ["feed", "hints", "step"]


def test_an_optional_input_never_costs_the_plan(tmp_path):
    world = World(tmp_path)
    chain(world, "feed", "", "A")
    world.add("step", ["?a | ?a a t:A", "?h | ?h a t:H | optional"], "new:b | new:b a t:B")
    chain(world, "hints", "B", "H")
    assert world.plan("PRODUCE ?h WHERE ?h a t:H") == ["feed", "step", "hints"]
