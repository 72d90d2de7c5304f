from sidecue_core import Cue, write_track

QUIZ = {"v": 1, "kind": "quiz", "question": "Which\x1b[2J?", "options": ["Red", "Blue"], "answer": 1}


def test_list_marks_the_answer_and_keeps_text_as_text(sidecue, tmp_path):
    (path := tmp_path / "cues.vtt").write_text(write_track([Cue("q", 1, 9, QUIZ), Cue("r", 5, 20, QUIZ)]))
    result = sidecue("check", path, "--list")
    assert result.code == 0
    assert "    A. Red\n  * B. Blue" in result.out
    assert "\x1b" not in result.out
    assert "'q' and 'r' are open at once" in result.err


def test_every_bad_cue_is_named(sidecue, tmp_path):
    cues = [Cue("one", 1, 2, QUIZ | {"answer": 5}), Cue("two", 3, 4, QUIZ), Cue("three", 5, 6, {"v": 1})]
    (path := tmp_path / "cues.vtt").write_text(write_track(cues))
    result = sidecue("check", path)
    assert result.code == 2
    assert [f"cue '{name}'" in result.err for name in ("one", "two", "three")] == [True, False, True]
