import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_core import Cue, SidecueError, read_track, write_track
from sidecue_core.cues import validate_body
from sidecue_core.schema import cue_schema
from sidecue_core.track import check_track
from tests.support.needs import ROOT

CARD = '{"v":1,"kind":"card","title":"Kenya","text":"A country."}'
TIMES = "00:00:01.000 --> 00:00:02.000"
QUIZ = {"v": 1, "kind": "quiz", "question": "Which?", "options": ["a", "b"], "answer": 1}


@given(st.text() | st.sampled_from(["<b>&amp;</b>", "a --> b", "\n\n"]), st.integers(0, 10**9), st.integers(1, 10**6))
def test_any_text_and_time_come_back(text, start, length):
    cue = Cue("NOTE a", start / 1000, (start + length) / 1000, {"v": 1, "kind": "card", "title": "T", "text": text})
    track = write_track([cue])
    assert read_track(track.encode()) == [cue]
    assert not set(track.split("\n")[4]) & set("<>&")


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        (f"b\n00:00:01,000 --> 00:00:02,000\n{CARD}", "browsers drop this cue"),
        (f"b\n00:00:03.000 --> 00:00:02.000\n{CARD}", "end after it starts"),
        (f"{TIMES}\n{CARD}", "no id"),
        (f"a\n{TIMES}\n{CARD}", "same id"),
        (f"b\n{CARD}", "no line of times"),
        (f"b\n{TIMES}\n{CARD}\n{CARD}", "exactly one line"),
        (f"b\n{TIMES}\n{CARD.replace('A country', '<b>')}", "markup"),
        (f"b\n{TIMES}\n{CARD[:-1]}", "truncated"),
        (f"b\n{TIMES}\n{json.dumps(QUIZ | {'answer': 2})}", "count from 0 to 1"),
        (f"b\n{TIMES}\n{json.dumps(QUIZ | {'start': 2})}", "reserved"),
        (f"b\n{TIMES}\n{json.dumps(QUIZ | {'v': 2})}", "`v` to be 1"),
        (f"b\n{TIMES}\n" + "[" * 100_000, "nested"),
    ],
    ids=lambda value: value[-20:],
)
def test_each_fault_is_named_with_its_line(block, cause):
    cues, (problem,) = check_track(f"WEBVTT\n\na\n{TIMES}\n{CARD}\n\n{block}\n")
    assert [cue.id for cue in cues] == ["a"]
    assert problem.place.startswith("line 7")
    assert cause in problem.cause


@pytest.mark.parametrize(
    ("body", "is_valid"),
    [
        (QUIZ, True),
        (QUIZ | {"later": [1]}, True),
        ({"v": 1, "kind": "later"}, True),
        (QUIZ | {"options": ["a"]}, False),
        (QUIZ | {"id": "a"}, False),
        ({"v": 1, "kind": "card", "title": "T"}, False),
        ({"v": 1, "kind": "related", "url": "javascript:run()"}, False),
        ({"kind": "quote"}, False),
    ],
)
def test_the_schema_agrees_with_the_validator(body, is_valid):
    assert jsonschema.Draft202012Validator(cue_schema()).is_valid(body) is is_valid
    if is_valid:
        validate_body(body)
    else:
        with pytest.raises(SidecueError):
            validate_body(body)


def test_the_published_schema_is_current(sidecue):
    assert (ROOT / "docs/cue.schema.json").read_text() == sidecue("schema").out
