import pytest

from sidecue_analysis.planner import Library, library, turtle
from tests.support import planning

TEXT = planning.turtle(["?a | ?a a t:A"], ["new:b | new:b a t:B"])


@pytest.fixture
def readings(monkeypatch):
    """The names of the descriptions that were reasoned about."""
    names, read = [], turtle.read_description
    monkeypatch.setattr(turtle, "read_description", lambda name, *rest: names.append(name) or read(name, *rest))
    return names


def describe(folder, text=TEXT, axioms=""):
    return Library(planning.HEADER + axioms, folder).describe("step", text)


def test_reasoning_runs_once_for_each_description(tmp_path, readings):
    assert describe(tmp_path) == describe(tmp_path)
    assert readings == ["step"]


def test_a_changed_description_or_ontology_is_reasoned_about_again(tmp_path):
    first = describe(tmp_path)
    assert describe(tmp_path, TEXT.replace("t:B", "t:C")) != first
    assert describe(tmp_path, axioms="t:B rdfs:subClassOf t:C .") != first


def test_another_version_of_the_cache_is_left_alone(tmp_path, monkeypatch, readings):
    describe(tmp_path)
    monkeypatch.setattr(library, "CACHE_VERSION", library.CACHE_VERSION + 1)
    describe(tmp_path)
    assert (len(readings), len(list(tmp_path.iterdir()))) == (2, 2)


@pytest.mark.parametrize("damage", [b"", b'["step", 1', b'{"other": 1}', b'["\xff"]'])
def test_a_damaged_cache_is_made_again(tmp_path, damage):
    first = describe(tmp_path)
    for path in tmp_path.rglob("*.json"):
        path.write_bytes(damage)
    assert describe(tmp_path) == first


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert describe(tmp_path / "file") == describe(tmp_path / "folder")
