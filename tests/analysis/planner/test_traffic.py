"""A second domain, which is nothing but Turtle files."""

from pathlib import Path

import pytest

from sidecue_analysis.planner import Library, compose
from sidecue_analysis.planner.missing import explain

FOLDER = Path(__file__).with_name("traffic")
GOAL = "PRODUCE ?level, ?time WHERE ?level a :Congestion ; :takenAt ?time ; :at {}"


@pytest.fixture
def traffic(tmp_path):
    library = Library((FOLDER / "ontology.ttl").read_text(), tmp_path)
    paths = sorted(path for path in FOLDER.glob("*.ttl") if path.stem != "ontology")
    return library, [library.describe(path.stem, path.read_text()) for path in paths]


def tree(node):
    return [node.description.name, *map(tree, node.feeds)]


@pytest.mark.parametrize("place", [":millCross", "?junction . ?junction a :Junction ; :within :city"])
def test_congestion_joins_a_camera_chain_and_a_microphone_chain(traffic, place):
    library, descriptions = traffic
    found = compose(descriptions, [library.goal(GOAL.format(place))], library.ontology)
    assert tree(found.results[0]) == [
        "join",
        ["count-vehicles", ["sample-frames", ["mill-camera"]]],
        ["hear-engines", ["spectrum", ["mill-microphone"]]],
    ]


def test_a_junction_with_no_microphone_borrows_none(traffic):
    library, descriptions = traffic
    goal = [library.goal(GOAL.format(":ferryGate"))]
    assert compose(descriptions, goal, library.ontology) is None
    assert "?level :at :ferryGate" in explain(descriptions, {}, goal, library.ontology)


def test_a_sensor_that_is_out_of_order_is_named(traffic):
    library, descriptions = traffic
    goal = [library.goal(GOAL.format(":millCross"))]
    advice = {"mill-microphone": "plug it in", "ferry-camera": "clean the lens"}
    assert explain(descriptions, advice, goal, library.ontology) == "no mill-microphone: plug it in"
