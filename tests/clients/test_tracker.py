"""The phone's tracker, in Node, on sound that a busy phone has dropped parts of."""

import json
import struct
import subprocess

import pytest

from sidecue_analysis.media import RATE
from tests.support.needs import ROOT, program
from tests.support.sound import fingerprint_of, passage, silence


def changes(tmp_path, samples):
    (fingerprint := tmp_path / "fingerprint").write_bytes(fingerprint_of())
    (sound := tmp_path / "sound").write_bytes(struct.pack("=I", len(samples)) + samples.tobytes())
    with sound.open("rb") as stdin:
        words = [program("node"), ROOT / "benchmarks/listening/phone.js", fingerprint, str(RATE)]
        return json.loads(subprocess.run(words, stdin=stdin, capture_output=True, check=True).stdout)["changes"]


def test_the_show_is_found_far_from_where_it_was_lost_though_sound_is_dropped(tmp_path):
    samples = passage(20, 32) + silence(8)
    for start in range(50, 90, 4):
        samples += passage(start, start + 3.8)
    found = changes(tmp_path, samples)
    assert [change["state"] for change in found[:3]] == ["following", "lost", "following"]
    assert found[2]["time"] < 40
    assert found[2]["position"] == pytest.approx(50 + (found[2]["time"] - 20) * 4 / 3.8, abs=0.5)


def test_a_trailers_clip_in_a_break_is_not_followed_even_if_it_is_played_twice(tmp_path):
    found = changes(tmp_path, passage(20, 32) + (silence(5) + passage(60, 68)) * 2 + silence(8))
    assert [change["state"] for change in found] == ["following", "lost"]
