"""The phones' own code under Node, and the baseline beside it."""

import json
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import fft, signal

from sidecue_analysis.media import RATE


@dataclass(frozen=True)
class Change:
    """At `time` seconds into a recording, the listener's state became "following" or "lost"."""

    time: float
    state: str
    position: float


class Phone:
    """`cpu` is the CPU seconds that its last recording took."""

    def __init__(self, fingerprint: Path, rate: int = RATE) -> None:
        words = ["node", str(Path(__file__).with_name("phone.js")), str(fingerprint), str(rate)]
        self._process = subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.cpu = 0.0

    def listen(self, sound: np.ndarray) -> list[Change]:
        self._process.stdin.write(struct.pack("=I", len(sound)) + sound.astype(np.float32).tobytes())
        self._process.stdin.flush()
        reply = json.loads(self._process.stdout.readline())
        self.cpu = reply["cpu"]
        return [Change(**change) for change in reply["changes"]]

    def close(self) -> None:
        self._process.communicate()


class Baseline:
    """One bit for each of 16 bands every 32 ms: whether its energy rose. Every two seconds, all that was heard is
    correlated with the show, and a peak 1.35 times as high as the next is a lock."""

    _STEP = 0.032

    def __init__(self, show: np.ndarray) -> None:
        bits = self._bits(show)
        self.size = bits.size // 8
        self._length = fft.next_fast_len(bits.shape[1] + 2000, real=True)
        self._show = fft.rfft(bits, self._length)

    def listen(self, sound: np.ndarray) -> list[Change]:
        bits = self._bits(sound)
        for time in range(4, len(sound) // RATE + 1, 2):
            heard = fft.rfft(bits[:, : round(time / self._STEP) - 4], self._length)
            scores = fft.irfft((self._show * heard.conj()).sum(axis=0), self._length)
            best = int(scores.argmax())
            if scores[best] > 1.35 * np.delete(scores, slice(max(best - 10, 0), best + 11)).max():
                return [Change(time, "following", best * self._STEP + time)]
        return []

    def _bits(self, sound: np.ndarray) -> np.ndarray:
        slow = signal.resample_poly(sound, 8000, RATE).astype(np.float32)
        frames = np.lib.stride_tricks.sliding_window_view(slow, 1024)[::256] * np.hanning(1024).astype(np.float32)
        edges = np.geomspace(300, 3400, 17) * 1024 // 8000
        energies = np.add.reduceat(np.abs(fft.rfft(frames)) ** 2, edges.astype(int), axis=1)[:, :-1]
        return np.sign(np.diff(energies, axis=0)).T
