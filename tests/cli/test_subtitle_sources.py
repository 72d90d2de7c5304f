"""The commands, given the subtitles and sheets that broadcasters have."""

import pytest

from sidecue_core import read_track
from tests.support.needs import INPUTS


@pytest.mark.parametrize(
    ("words", "first", "said"),
    [
        (["signs-first.mkv"], "The ship leaves Mombasa", "Choose with --track or --language"),
        (["sidecar-sdh/show.mp4"], "The ship leaves Mombasa", ""),
        (["c608.mov"], "The ship leaves Mombasa", ""),
        (["two-langs.dfxp", "--language", "de"], "Das Schiff", ""),
        (["onehour.srt"], "00:00:02.000", "--offset 3600"),
    ],
)
def test_transcript(sidecue, places_data, words, first, said):
    result = sidecue("transcript", INPUTS / words[0], *words[1:])
    assert first in result.out.partition("\n")[0]
    assert said in result.err if said else not result.err


def test_another_track_can_be_chosen(sidecue, places_data):
    signs, dialogue = (sidecue("transcript", INPUTS / "signs-first.mkv", "--track", track).out for track in (1, 2))
    assert (signs.count("\n"), dialogue.count("\n")) == (1, 3)


def test_generate_refuses_a_cue_track(sidecue, tmp_path):
    result = sidecue("generate", INPUTS / "eumssi-subject.vtt", "-o", tmp_path / "cues.vtt")
    assert (result.code, "this is a cue track, not subtitles" in result.err) == (2, True)


def test_convert_says_what_it_needs_to_place_questions(sidecue, tmp_path):
    (tmp_path / "quiz.csv").write_text("Question,A,B,Answer\nWhere does the cargo go?,Lisbon,Porto,A")
    words = "convert", tmp_path / "quiz.csv", tmp_path / "cues.vtt"
    assert "give the show's --subtitles" in sidecue(*words).err
    assert sidecue(*words, "--subtitles", INPUTS / "sidecar-sdh/show.mp4").code == 0
    assert [cue.start for cue in read_track((tmp_path / "cues.vtt").read_bytes())] == [13]
