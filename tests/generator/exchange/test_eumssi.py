import json
from itertools import pairwise, permutations
from unittest.mock import ANY

import pytest

from sidecue_core import SidecueError
from sidecue_generator.exchange import import_cues
from tests.support.needs import INPUTS

OLD = {
    "name": "Lake_Victoria",
    "thumbnail": "https://pictures.example/lake.jpg",
    "abstract": "<p>A <b>lake</b> in East&nbsp;Africa.</p><script>run()</script><p>Fish &amp; ferries.</p>",
    "infos": ["Outflow: White Nile", "It is <i>shallow</i>."],
    "map": '<iframe src="https://maps.example/?q=lake&amp;z=5"></iframe>',
    "questions": [
        {"question": "Which river leaves it?", "correct": "White_Nile", "options": ["Congo", "White Nile"]},
        {"question": "How deep is it?", "correct": "80 m", "options": ["8 m", "800 m"]},
        {"question": "Which city is on it?", "correct": "Kisumu", "options": ["Kisumu", "Nairobi"]},
    ],
    "default_content": {"type": "questions", "number": "2"},
}


def convert(*cues):
    warnings = []
    return import_cues("\n\n".join(["WEBVTT", *cues]).encode(), "old.vtt", warnings.append), warnings


def right(cue):
    return cue.body["options"][cue.body["answer"]]


def mention(second, name, *questions):
    times = " --> ".join(f"{at // 60:02}:{at % 60:02}.000" for at in (second, second + 3))
    asked = [{"question": text, "correct": correct, "options": options} for text, correct, options in questions]
    return f"{times}\n{json.dumps({'name': name, 'questions': asked})}"


def test_html_becomes_a_card_of_text():
    cues, _ = convert(f"1\n00:00:10.000 --> 00:00:30.000\n{json.dumps(OLD, indent=2)}")
    assert (cues[0].start, cues[0].end) == (10, 30)
    assert cues[0].body == {
        "v": 1,
        "kind": "card",
        "title": "Lake Victoria",
        "text": "A lake in East Africa. Fish & ferries.\nIt is shallow.",
        "facts": [{"label": "Outflow", "value": "White Nile"}],
        "eumssi": {"thumbnail": "https://pictures.example/lake.jpg", "map": "https://maps.example/?q=lake&z=5"},
    }


def test_the_default_question_runs_first_and_one_with_no_answer_is_reported():
    cues, warnings = convert(f"00:10.000 --> 00:30.000\n{json.dumps(OLD)}")
    asked = [(cue.start, cue.end, cue.body["options"][cue.body["answer"]]) for cue in cues if cue.kind == "quiz"]
    assert asked == [(10, 30, "Kisumu"), (30, 45, "White Nile")]
    assert "old.vtt, line 3: left out 'How deep is it?': its answer '80 m' is not among its options" in warnings


def test_a_broken_cue_is_named_and_repeats_get_their_own_ids():
    nile = '{"name": "Nile", "abstract": "A river."}'
    cues, warnings = convert(*(f"00:0{n}.000 --> 00:09.000\n{body}" for n, body in enumerate([nile, "{oops}", nile])))
    assert len({cue.id for cue in cues}) == 2
    assert [warning.partition(":")[0] for warning in warnings] == ["old.vtt, line 6"]


def test_gaps_left_by_a_template_lose_no_cue():
    asked = [
        {"question": "Where?", "correct": right, "options": ["Peru", "", None, "Brazil"]} for right in (None, "Brazil")
    ]
    old = {"name": "S%C3%A3o_Paulo", "infos": [None, "A city."], "questions": asked, "default_content": ""}
    cues, warnings = convert(f"00:10.000 --> 00:30.000\n{json.dumps(old)}", "NOTE {checked}")
    assert [cue.body for cue in cues] == [
        {"v": 1, "kind": "card", "title": "São Paulo", "text": "A city."},
        {"v": 1, "kind": "quiz", "question": "São Paulo: Where?", "options": ANY, "answer": ANY},
    ]
    assert (sorted(cues[1].body["options"]), right(cues[1])) == (["Brazil", "Peru"], "Brazil")
    assert warnings == ["old.vtt, line 3: left out 'Where?': its answer '' is not among its options"]


def test_a_cue_with_no_times_is_reported():
    cues, warnings = convert('00:01.000 --> 00:09.000\n{"name": "Nile"}', '0:10 to 0:20\n{"name": "Congo"}')
    assert [cue.body["title"] for cue in cues] == ["Nile"]
    assert warnings == ["old.vtt, line 3: skipped the cue after this one: it has no line of times"]


def test_questions_name_their_subject_and_answers_match_in_any_case():
    cues = import_cues((INPUTS / "eumssi-subject.vtt").read_bytes(), "old.vtt", pytest.fail)
    assert [(cue.start, cue.body["question"], right(cue)) for cue in cues if cue.kind == "quiz"] == [
        (2, "Kenya: What is the currency?", "Shilling"),
        (12, "Kenya: What is the capital?", "Nairobi"),
        (27, "Kenya: Which side do they drive on?", "Left"),
    ]


@pytest.mark.parametrize(
    ("typed", "options", "asked"),
    [
        ("In which year was this person born?", [1815, 1816], "In which year was Ada Lovelace born?"),
        ("What is this person's birthplace?", ["London", "Bath"], "What is Ada Lovelace's birthplace?"),
        ("Who taught Ada Lovelace?", ["De Morgan", "Boole"], "Who taught Ada Lovelace?"),
        ("Who is this person?", ["Ada Lovelace", "Mary Somerville"], "Who is this person?"),
    ],
)
def test_the_subject_is_named_once_unless_it_is_an_option(typed, options, asked):
    (cue,), _ = convert(mention(5, "Ada_Lovelace", (typed, options[0], options)))
    assert cue.body["question"] == asked


def test_neither_order_nor_id_depends_on_the_answer():
    quizzes = [
        convert(mention(5, "Nile", ("Where?", options[0], options)))[0][0]
        for options in permutations(["Egypt", "Peru", "Laos"])
    ]
    assert len({(cue.id, *cue.body["options"]) for cue in quizzes}) == 1


def test_a_crowded_track_keeps_each_question_near_its_mention():
    questions = [(f"Question {number}?", "a", ["a", "b"]) for number in range(3)]
    cues, warnings = convert(*(mention(20 * index, f"Town{index}", *questions) for index in range(12)))
    late = [cue.start - 20 * int(cue.body["question"].partition(":")[0][4:]) for cue in cues]
    assert 0 <= min(late) <= max(late) <= 33
    assert sum("Question 0" in cue.body["question"] for cue in cues) == 12
    assert all(one.end <= following.start for one, following in pairwise(cues))
    assert len(cues) + len(warnings) == 36


def test_older_tracks_of_bare_names_become_cards():
    cues, warnings = convert("a\n00:08.000 --> 00:10.500\nPeru", "Lake_Chad\n00:15.000 --> 00:17.000\nLake_Chad")
    assert [(cue.start, cue.body["title"]) for cue in cues] == [(8, "Peru"), (15, "Lake Chad")]
    assert "only names" in warnings[0]
    with pytest.raises(SidecueError):
        convert("a\n00:08.000 --> 00:10.500\nGood evening.")
