"""`sidecue fingerprint`, and the phones' own tracker on what it makes."""

import json
import struct
import subprocess
import sys

import pytest

from sidecue_analysis.fingerprint import HEADER
from sidecue_analysis.media import RATE
from sidecue_cli.app import main
from tests.support.needs import ROOT, program
from tests.support.sound import SHOW, fingerprint_of, passage, silence, write_wav

JINGLE, IDENT = (140, 148), (155, 160)


def test_it_needs_no_numpy_and_takes_100_bytes_a_second(tmp_path):
    script = "import sys; sys.modules['numpy'] = None; from sidecue_cli import main; sys.exit(main())"
    subprocess.run([sys.executable, "-c", script, "fingerprint", SHOW, "-o", tmp_path / "made"], check=True)
    made = (tmp_path / "made").read_bytes()
    assert made.startswith(b"SCFP\1\0\0\0")
    assert len(made) == pytest.approx(16_533, abs=20)


def test_what_cannot_be_heard_is_refused_and_nothing_is_written(tmp_path, capsys):
    write_wav(tmp_path / "silent.wav", silence(3))
    (tmp_path / "notes.mp4").write_text("Not a video.")
    for name, cause in ("silent.wav", "is silent"), ("notes.mp4", "cannot be read"), ("none.mp4", "cannot be read"):
        assert main(["fingerprint", str(tmp_path / name)]) == 2
        assert cause in capsys.readouterr().err
    assert list(tmp_path.glob("*.fingerprint")) == []


def test_the_show_is_never_overwritten(tmp_path):
    show = write_wav(tmp_path / "show.wav", passage(10, 12))
    assert main(["fingerprint", str(show), "-o", str(show)]) == 2
    assert main(["fingerprint", str(show)]) == 0
    assert (show.read_bytes()[:4], (tmp_path / "show.fingerprint").read_bytes()[:8]) == (b"RIFF", HEADER)


@pytest.fixture(scope="module")
def track(tmp_path_factory):
    """The show is the sample's first 100 s, then a jingle, 20 s more, the jingle again and an ident."""
    folder = tmp_path_factory.mktemp("track")
    sound = passage(0, 100) + passage(*JINGLE) + passage(100, 120) + passage(*JINGLE) + passage(*IDENT) + silence(9)
    (folder / "made").write_bytes(fingerprint_of(write_wav(folder / "show.wav", sound)))

    def run(samples):
        words = [program("node"), ROOT / "benchmarks/listening/phone.js", folder / "made", str(RATE)]
        done = subprocess.run(words, input=struct.pack("=I", len(samples)) + samples.tobytes(), capture_output=True)
        assert done.stderr == b""
        changes = json.loads(done.stdout)["changes"]
        # While it follows, what counts is the place in the show at which the recording would have begun.
        return [(one["state"], one["position"] - one["time"] * (one["state"] == "following")) for one in changes]

    return run


def following(start):
    return ("following", pytest.approx(start, abs=0.03))


def lost(position):
    return ("lost", pytest.approx(position, abs=1.5))


@pytest.mark.parametrize("start", [3.017, 41.5, 77.777])
def test_a_phone_finds_its_place(track, start):
    assert track(passage(start, start + 6)) == [following(start)]


def test_it_follows_a_pause_and_a_skip_each_way(track):
    heard = passage(20, 30) + silence(7) + passage(30, 40) + passage(70, 86) + passage(5, 21)
    assert track(heard) == [following(20), lost(30), following(13), lost(40), following(43), lost(86), following(-38)]


def test_a_break_that_plays_the_shows_ident_does_not_move_it(track):
    heard = passage(20, 30) + passage(*IDENT) + passage(122, 132) + passage(*IDENT) + passage(30, 38)
    assert track(heard) == [following(20), lost(30), following(0)]


def test_a_repeated_jingle_decides_nothing_until_the_show_goes_on(track):
    assert track(passage(*JINGLE)) == []
    assert track(passage(*JINGLE) + passage(100, 106)) == [following(100)]


def test_silence_and_other_words_of_the_same_speaker_are_not_the_show(track):
    assert track(silence(5) + passage(121, 139)) == []


def test_silence_in_the_show_is_no_pause(track):
    assert track(passage(*IDENT) + silence(8)) == [following(136)]
