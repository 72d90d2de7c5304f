"""A half-hour show, other programmes, and what a phone hears of them in a room."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import signal

from sidecue_analysis.media import RATE, read_sound
from sidecue_analysis.subtitles import read_subtitles

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SHOW_SECONDS = 1800
JINGLE_SECONDS = 6
THEME_SECONDS = 20


def read(path: Path) -> np.ndarray:
    return level(np.concatenate(list(read_sound(path, lambda message: None))))


def level(sound: np.ndarray, decibels: float = 0) -> np.ndarray:
    return (sound * (0.05 * 10 ** (decibels / 20) / (sound.std() or 1))).astype(np.float32)


def cut(sound: np.ndarray, start: float, seconds: float) -> np.ndarray:
    return sound[round(start * RATE) :][: round(seconds * RATE)]


def speak(lines: list[str], voice: str, folder: Path) -> np.ndarray:
    file = folder / f"{voice}-{len(lines)}.wav"
    if not file.exists():
        subprocess.run(["espeak-ng", "-v", voice, "-w", file], input=" ".join(lines).encode(), check=True)
    return read(file)


@dataclass
class Material:
    """`parts` has the stretches of the show, in seconds, by what they hold. `others` are not in the show."""

    show: np.ndarray
    parts: dict[str, list[tuple[float, float]]]
    others: list[np.ndarray]
    voices: np.ndarray
    ident: np.ndarray

    @classmethod
    def make(cls, music_folder: Path, folder: Path) -> "Material":
        captions = read_subtitles(SHARED / "subtitles/real/internets_own_boy.en.srt", lambda message: None)
        lines = [caption.text for caption in captions]
        tunes = [read(file) for file in sorted(music_folder.glob("*.mp3"))]
        narration = speak(lines[:450], "en-us", folder)
        jingle, theme = cut(tunes[1], 60, JINGLE_SECONDS), cut(tunes[1], 100, THEME_SECONDS)
        ident = cut(tunes[1], 150, JINGLE_SECONDS)
        bed = cut(narration, 0, 180) + level(cut(tunes[1], 0, 60), -10)[np.arange(180 * RATE) % (60 * RATE)]
        pieces = [
            ("repeat", theme),
            ("lecture", read(SHARED / "media/physicsworks_audio.webm")),
            ("repeat", jingle),
            ("studio speech", read(ROOT / "sample_media/show.mp4")),
            ("repeat", jingle),
            ("music", cut(tunes[0], 10, 180)),
            ("repeat", jingle),
            ("speech over music", bed),
            ("repeat", jingle + level(cut(narration, 180, JINGLE_SECONDS), -6)),
            ("synthetic speech", cut(narration, 200, 400)),
            ("ident", ident),
            ("silence", np.zeros(5 * RATE, np.float32)),
        ]
        rest = SHOW_SECONDS - THEME_SECONDS - sum(len(sound) for _, sound in pieces) / RATE
        pieces += [("synthetic speech", cut(narration, 600, rest)), ("repeat", theme)]
        parts, start = dict[str, list[tuple[float, float]]](), 0.0
        for name, sound in pieces:
            parts.setdefault(name, []).append((start, start := start + len(sound) / RATE))
        readings = [*sorted(SHARED.glob("media/librivox/*.wav")), SHARED / "media/two-speakers/sample.wav"]
        voices = np.concatenate([read(file) for file in [*readings, SHARED / "media/jfk.flac"]])
        # The show's own narrator is the hardest of other programmes, since a word sounds the same each time.
        others = [speak(lines[600:800], "en-us", folder), speak(lines[800:900], "en-gb+f3", folder), tunes[2], voices]
        return cls(np.concatenate([sound for _, sound in pieces]), parts, others, voices, ident)


class Room:
    """A television and two talkers, each with their own echoes, and a hum of noise. The phone has little bass."""

    def __init__(self, voices: np.ndarray, seed: int) -> None:
        self.random = np.random.default_rng(seed)
        self._voices = voices

    def hear(self, television: np.ndarray, decibels: float) -> np.ndarray:
        """`decibels` is how much louder the television is than all else, at the phone."""
        size, decay = len(television), self.random.uniform(0.3, 0.7)
        talk = (np.resize(np.roll(self._voices, -self.random.integers(1e7)), size) for _ in range(2))
        noise = signal.lfilter([1], [1, -0.9], self.random.standard_normal(size))
        rest = level(sum(self._echo(voice, decay) for voice in talk)) + level(_thin(noise), -10)
        return level(self._echo(television, decay)) + level(rest, -decibels)

    def _echo(self, sound: np.ndarray, decay: float) -> np.ndarray:
        """Echoes fall by 60 dB in `decay` seconds, and have one to four times the energy of the direct sound."""
        times = np.arange(round(decay * RATE)) / RATE
        response = self.random.standard_normal(len(times)) * 10 ** (-3 * times / decay) * (times > 0.003)
        response *= self.random.uniform(1, 2) / np.linalg.norm(response)
        response[0] = 1
        return _thin(signal.fftconvolve(sound, response.astype(np.float32))[: len(sound)])


def _thin(sound: np.ndarray) -> np.ndarray:
    return signal.sosfilt(signal.butter(2, 200, "highpass", fs=RATE, output="sos"), sound)
