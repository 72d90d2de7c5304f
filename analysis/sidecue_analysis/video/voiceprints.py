"""Prints of a voice, a second and a half at a time, and the turns that they fall into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import kaldi_native_fbank
import numpy as np

from sidecue_analysis.media import RATE
from sidecue_analysis.models import open_session
from sidecue_analysis.video.clusters import cluster
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.media import Samples
    from sidecue_analysis.video.whisper import Stretch

_WINDOW, _STEP, _SHORTEST = 150, 60, 35
"""In frames of 10 ms."""
_SAME_VOICE = 0.42
"""The least mean cosine between the prints of two groups that are one voice."""
_LEAST_PRINTS = 4
_JOINED = 1.0


class Print(NamedTuple):
    """It stands for the time from `start` to `end`, and was taken from a little more."""

    start: float
    end: float
    vector: Samples


class Printer:
    def __init__(self, model: Path) -> None:
        try:
            self._session = open_session(model)
        except Exception as error:  # onnxruntime's errors share no narrower class.
            cause = "cannot be loaded. To prepare it again, run `sidecue model` with `voices`"
            raise SidecueError(cause, file=model) from error

    def prints(self, stretch: Stretch) -> Iterator[Print]:
        banks = _filterbanks(stretch.samples)
        if len(banks) < _SHORTEST:
            return
        size = min(_WINDOW, len(banks))
        firsts = np.linspace(0, len(banks) - size, round((len(banks) - size) / _STEP) + 1).astype(int)
        borders = [0, *((firsts[1:] + firsts[:-1] + size) / 2), len(banks)]
        for index, first in enumerate(firsts):
            window = banks[first : first + size]
            ((vector,),) = self._session.run(None, {"banks": (window - window.mean(axis=0))[None]})
            start, end = (round(stretch.start + float(frame) / 100, 2) for frame in borders[index : index + 2])
            yield Print(start, end, vector / (np.linalg.norm(vector) or 1))


def _filterbanks(samples: Samples) -> Samples:
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    bank = kaldi_native_fbank.OnlineFbank(options)
    bank.accept_waveform(RATE, samples.tolist())
    bank.input_finished()
    return np.array([bank.get_frame(index) for index in range(bank.num_frames_ready)], np.float32)


def turns(prints: Sequence[Print]) -> list[tuple[float, float, int]]:
    """The start, end and voice of each turn. Voices are numbered as they are first heard."""
    if not prints:
        return []
    vectors = np.stack([one.vector for one in prints])
    found: list[tuple[float, float, int]] = []
    for one, voice in zip(prints, cluster(vectors, "cosine", 1 - _SAME_VOICE, _LEAST_PRINTS), strict=True):
        if voice is None:
            continue
        if found and found[-1][2] == voice and one.start - found[-1][1] <= _JOINED:
            found[-1] = found[-1][0], one.end, voice
        else:
            found.append((one.start, one.end, voice))
    return found
