import json

from sidecue_generator.exchange import import_cues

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
        {"v": 1, "kind": "quiz", "question": "Where?", "options": ["Peru", "Brazil"], "answer": 1},
    ]
    assert warnings == ["old.vtt, line 3: left out 'Where?': its answer '' is not among its options"]


def test_a_cue_with_no_times_is_reported():
    cues, warnings = convert('00:01.000 --> 00:09.000\n{"name": "Nile"}', '0:10 to 0:20\n{"name": "Congo"}')
    assert [cue.body["title"] for cue in cues] == ["Nile"]
    assert warnings == ["old.vtt, line 3: skipped the cue after this one: it has no line of times"]
