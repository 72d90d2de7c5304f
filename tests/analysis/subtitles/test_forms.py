import json
from pathlib import Path

import pytest

from tests.support.needs import shared

FORMS = Path(__file__).parent / "forms"
EXPECTED = json.loads((FORMS / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", [name for name, value in EXPECTED.items() if isinstance(value, list)])
def test_each_form_gives_its_captions(sidecue, name):
    assert json.loads(sidecue("transcript", FORMS / name, "--json").out) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "message"),
    [("bad-timestamp.vtt", r"line 3: skipped a cue with a malformed timestamp"), ("empty-segment.vtt", "no cues")],
)
def test_no_usable_cue_is_one_error(sidecue, name, message):
    result = sidecue("transcript", FORMS / name)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert name in result.err
    assert message in result.err


def test_no_w3c_file_causes_a_traceback(sidecue):
    codes = [sidecue("transcript", path).code for path in shared("subtitles/wpt").glob("*.vtt")]
    assert set(codes) == {0, 2}


def test_real_files_are_read_without_a_warning(sidecue):
    for path in shared("subtitles/real").iterdir():
        result = sidecue("transcript", path, "--json")
        assert (result.err, len(json.loads(result.out)) > 200) == ("", True)
