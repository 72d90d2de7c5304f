import shlex
import subprocess

import numpy as np
import pytest

from sidecue_analysis.media import RATE, probe, read_pictures, read_sound
from sidecue_analysis.video.playable import from_zero, playing_advice
from sidecue_core.errors import SidecueError
from tests.support.needs import ROOT

PICTURE, TONE = "-f lavfi -i testsrc=s=64x48:r=25:d=4", "-f lavfi -i sine=d=4"


def sound(path):
    warnings = []
    return np.concatenate(list(read_sound(path, warnings.append))), warnings


@pytest.mark.parametrize(("name", "how"), [("a.wav", "-ar 8000"), ("a.mp3", "-ac 2"), ("a.ts", ""), ("a.mkv", "-ac 6")])
def test_any_sound_becomes_mono_at_one_rate(ffmpeg, name, how):
    samples, warnings = sound(ffmpeg(name, TONE, how))
    assert len(samples) / RATE == pytest.approx(4, abs=0.1)
    assert np.abs(np.fft.rfft(samples[RATE : 2 * RATE])).argmax() == 440
    assert warnings == []


def test_sound_that_starts_late_keeps_its_place(ffmpeg):
    samples, _ = sound(ffmpeg("late.mkv", PICTURE, "-itsoffset 2", TONE, "-c:a flac"))
    assert np.flatnonzero(np.abs(samples) > 0.01)[0] / RATE == pytest.approx(2, abs=0.05)


def test_a_picture_that_outlasts_its_sound_is_no_damage(ffmpeg):
    assert sound(ffmpeg("short.mkv", PICTURE, "-f lavfi -i sine=d=1"))[1] == []


def test_pictures_come_at_even_times_small_and_upright(ffmpeg):
    turned = ffmpeg("turned.mp4", "-i", ffmpeg("plain.mp4", PICTURE), "-c copy -metadata:s:v rotate=90")
    pictures = list(read_pictures(turned, 0.5, 32, pytest.fail))
    assert [time for time, _ in pictures] == pytest.approx([0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5], abs=0.17)
    upright = subprocess.run(
        ["ffmpeg", "-v", "error", "-i", turned, *"-frames 1 -vf scale=iw/2:-1 -f rawvideo -pix_fmt rgb24 -".split()],  # noqa: SIM905
        capture_output=True,
        check=True,
    )
    assert np.abs(pictures[0][1].ravel() - np.frombuffer(upright.stdout, np.uint8).astype(int)).mean() < 15


@pytest.mark.parametrize(("name", "how"), [("cut.mp4", "-movflags +faststart"), ("cut.mkv", ""), ("cut.flac", "")])
def test_a_truncated_file_gives_what_it_has_and_says_so(ffmpeg, name, how):
    path = ffmpeg(name, "-f lavfi -i anoisesrc=d=20:seed=1", how)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    samples, (warning,) = sound(path)
    assert 5 < len(samples) / RATE < 12
    assert f"{name}: it ends at" in warning
    assert "of 20 s, so it may be cut short" in warning


def test_what_cannot_be_opened_is_told_apart(ffmpeg, tmp_path):
    whole = ffmpeg("whole.mp4", PICTURE).read_bytes()
    for content, cause in [(b"", "the file is empty"), (whole[:2000], "cut short"), (b"words " * 99, "Invalid data")]:
        (tmp_path / "bad.mp4").write_bytes(content)
        with pytest.raises(SidecueError, match=f"bad.mp4: cannot be read as video or audio: .*{cause}"):
            probe(tmp_path / "bad.mp4")


def test_what_browsers_play_needs_no_advice(ffmpeg):
    for path in (ROOT / "sample_media/show.mp4", ffmpeg("a.webm", PICTURE, TONE), ffmpeg("a.mp3", TONE)):
        assert playing_advice(path, probe(path)) is None


@pytest.mark.parametrize(
    ("name", "how", "fault"),
    [
        ("it's old.avi", "-c:v mpeg4", "mpeg4 video or the avi container"),
        ("a.mkv", "-c:v libx264 -pix_fmt yuv420p -c:a ac3", "ac3 sound or the matroska container"),
        ("a.mp4", "-c:v libx264 -pix_fmt yuv444p", "h264 video in yuv444p"),
    ],
)
def test_the_advice_names_the_fault_and_its_command_mends_it(ffmpeg, name, how, fault):
    path = ffmpeg(name, PICTURE, TONE, how)
    cause, _, command = playing_advice(path, probe(path)).partition(". Convert it with: ")
    assert cause == f"many browsers cannot play {fault}"
    subprocess.run(shlex.split(command), check=True, capture_output=True)
    mended = path.with_suffix(".web.mp4")
    assert playing_advice(mended, probe(mended)) is None


def test_a_tag_that_is_not_utf8_is_read_as_text(ffmpeg):
    path = ffmpeg("tagged.wav", TONE, "-metadata title=CafX")
    path.write_bytes(path.read_bytes().replace(b"CafX", b"Caf\xe9"))
    assert probe(path).tags["title"] == "Caf\ufffd"


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("a.mp4", "-pix_fmt yuv420p"),
        ("a.webm", ""),
        ("b.mp4", "-movflags frag_keyframe+empty_moov+frag_discont -avoid_negative_ts disabled"),
    ],
)
def test_a_clock_that_starts_late_is_copied_to_start_at_zero(ffmpeg, tmp_path, name, how):
    path = ffmpeg(name, PICTURE, TONE, how, "-output_ts_offset 2")
    copy = from_zero(path, tmp_path / "copies")
    assert (probe(path).origin, probe(copy).origin) == pytest.approx((2, 0), abs=0.1)
    assert (probe(path).duration, probe(copy).duration) == pytest.approx((4, 4), abs=0.2)
    assert sound(path)[1] == sound(copy)[1] == []
    assert from_zero(copy, tmp_path / "copies") == from_zero(path, tmp_path / "copies") == copy
