import pytest

from sidecue_server.live.script import sealed

SECRETS = {"explanation": "So.", "evidence": {}, "entity": {"id": "Q1"}, "origin": "programme", "later": 1}


@pytest.mark.parametrize(
    ("public", "secret"),
    [
        ({"kind": "quiz", "options": ["a", "b"], "guess": True}, {"answer": 1}),
        ({"kind": "multi", "options": ["a", "b"]}, {"answers": [1]}),
        ({"kind": "estimate", "min": 0, "max": 9, "step": 1, "unit": "km"}, {"answer": 4, "tolerance": 1}),
    ],
)
def test_sealing_keeps_only_what_a_phone_needs_to_ask(public, secret):
    public = {"v": 1, "question": "What?", **public}
    assert sealed(public | secret | SECRETS) == public | {"sealed": True}
