import pytest

from sidecue_core.cues import Estimate, to_body, validate_body
from sidecue_core.errors import SidecueError

ESTIMATE = {"v": 1, "kind": "estimate", "question": "How far?", "min": 0, "max": 100, "step": 5}
ESTIMATE |= {"answer": 42, "tolerance": 5}
MULTI = {"v": 1, "kind": "multi", "question": "Which?", "options": ["a", "b", "c"], "answers": [0, 2]}


@pytest.mark.parametrize(
    "body",
    [
        ESTIMATE | {"unit": "km", "guess": True, "origin": "programme"},
        ESTIMATE | {"min": 0.1, "max": 0.3, "step": 0.1, "answer": 0.3, "tolerance": 0},
        MULTI | {"answers": [1]},
    ],
)
def test_accepts(body):
    assert validate_body(body) is None


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (ESTIMATE | {"max": 0}, "above `min`"),
        (ESTIMATE | {"step": 0}, "`step`"),
        (ESTIMATE | {"step": 1e-9}, "1,000,000 steps"),
        (ESTIMATE | {"answer": 101}, "runs from 0 to 100"),
        (ESTIMATE | {"tolerance": -1}, "negative"),
        (ESTIMATE | {"tolerance": 1}, "no step"),
        (ESTIMATE | {"step": 30, "answer": 100}, "no step"),
        (MULTI | {"answers": []}, "answers"),
        (MULTI | {"answers": [1, 1]}, "twice"),
        (MULTI | {"answers": [3]}, "from 0 to 2"),
        (MULTI | {"origin": "rumour"}, "origin"),
    ],
)
def test_refuses(body, complaint):
    with pytest.raises(SidecueError, match=complaint):
        validate_body(body)


def test_whole_numbers_stay_whole():
    fields = {name: value for name, value in ESTIMATE.items() if name != "kind"}
    assert repr(to_body(Estimate(**fields))) == repr(ESTIMATE)
