"""What a television plays, cut from the sample show."""

import wave
from array import array
from functools import cache

from sidecue_analysis.fingerprint import fingerprint_pieces
from sidecue_analysis.media import RATE, read_sound_bytes
from tests.support.needs import ROOT

SHOW = ROOT / "sample_media/show.mp4"


@cache
def _samples():
    return array("f", b"".join(read_sound_bytes(SHOW, print)))


def passage(start, end):
    return _samples()[round(start * RATE) : round(end * RATE)]


def silence(seconds):
    return array("f", bytes(4 * round(seconds * RATE)))


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(array("h", [round(min(max(sample, -1), 1) * 32767) for sample in samples]).tobytes())
    return path


@cache
def fingerprint_of(path=SHOW):
    return b"".join(fingerprint_pieces(path, print))
