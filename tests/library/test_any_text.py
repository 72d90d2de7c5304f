"""No text makes `generate` fail, nor any analyser behind it."""

import shutil

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sidecue
from sidecue_analysis.lang import LANGUAGES, get_language
from sidecue_core import read_track
from sidecue_core.track import format_time
from tests.support.needs import ROOT

SAMPLE = (ROOT / "sample_media/show.vtt").read_text("utf-8").split()
ODD_WORDS = """
    . , ? ! ... - — " “ ” « » ' 's ( ) [ ] : ; >> ♪ % $ € & / [MUSIC] (laughs) JOHN: Dr. U.S. St. l' d' I A O'Brien
    0 1 2.5 1,200 12 000 1999 3rd 10:30 1e400 ½ ² ٣ 99999999999999999999 İ ß ǅ ﬁ 中文 😀 Paris Texas Kenya Smith Senator
"""


def words_of(code):
    language = get_language(code)
    listed = [*language.closed_class, *language.numerals(), *language.words("units"), *language.months]
    choices = [sorted(listed), ODD_WORDS.split(), sorted({word for word in SAMPLE if "-->" not in word})]
    return st.one_of(*map(st.sampled_from, choices), st.text(st.characters(codec="utf-8"), max_size=6))


def shows(code):
    runs = st.integers(0, len(SAMPLE)).map(lambda first: " ".join(SAMPLE[first : first + 12]))
    lines = st.lists(words_of(code) | runs, max_size=12).map(" ".join)
    cases = st.sampled_from([str, str, str.upper, str.lower, str.title])
    return st.tuples(st.just(code), st.lists(st.tuples(lines, st.sampled_from([0.001, 3, 40])), max_size=12), cases)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, places_folder):
    return shutil.copytree(places_folder, tmp_path_factory.mktemp("any-text") / "data")


@settings(max_examples=80)
@given(st.sampled_from(LANGUAGES).flatmap(shows), st.booleans())
@example(("en", [("We have rights. All rights. Our rights.", 3)] * 9, str), False)
def test_any_text_gives_a_valid_track_or_a_refusal_that_names_the_file(folder, show, is_stated):
    code, captions, case = show
    blocks, start, warnings = ["WEBVTT"], 0.0, []
    for text, seconds in captions:
        blocks.append(f"{format_time(start)} --> {format_time(start + seconds)}\n{case(text).replace('-->', '')}")
        start += seconds
    path = folder / "show.vtt"
    path.write_text("\n\n".join(blocks) + "\n", "utf-8")
    options = {"language": code} if is_stated else {}
    try:
        made = sidecue.generate(path, data=folder, warn=warnings.append, games_over_tragedy=True, **options)
    except sidecue.SidecueError as error:
        assert str(path) in str(error)
        assert "analyser" not in str(error)
    else:
        assert len(read_track(made.track)) == len(made.cues)
        assert [warning for warning in warnings if "analyser" in warning] == []
