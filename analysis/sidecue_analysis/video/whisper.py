"""faster-whisper: where somebody speaks, and which words."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import tqdm
from faster_whisper.vad import VadOptions, get_speech_timestamps

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.media import RATE
from sidecue_analysis.video.words import Word
from sidecue_core.errors import OptionError, SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.media import Samples
    from sidecue_analysis.video.respelling import Respeller

_BLOCK = 60 * RATE
_LONGEST_STRETCH = 28
_VOCABULARY_TOKENS = 160
"""Whisper's prompt and its words share 448 tokens."""
_MOST_TOKENS = 400
_NO_SPEECH, _UNSURE = 0.6, -0.8
_TAIL = 2.0
_LONGEST_HOLE = 3.0
_OTHER_CODES = {"nb": "no", "fil": "tl", "jv": "jw"}

# Its hidden progress bar would make a lock between processes, which a worker's end reports as leaked.
tqdm.set_lock(threading.RLock())


class Stretch(NamedTuple):
    start: float
    samples: "Samples"

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


def voiced(sound: Iterable["Samples"], pause: float, margin: float) -> Iterator[Stretch]:
    """The stretches in which somebody speaks, parted by pauses of at least `pause` seconds."""
    options = VadOptions(
        min_speech_duration_ms=150,
        max_speech_duration_s=_LONGEST_STRETCH,
        min_silence_duration_ms=round(pause * 1000),
        speech_pad_ms=round(margin * 1000),
    )
    held: list[Samples] = []
    count = origin = 0
    pieces = iter(sound)
    while True:
        if (piece := next(pieces, None)) is not None:
            held.append(piece)
            count += len(piece)
            if count < _BLOCK:
                continue
        block = np.concatenate(held) if held else np.zeros(0, np.float32)
        found = [(one["start"], one["end"]) for one in get_speech_timestamps(block, options)] if count else []
        # Speech near the end of a block may go on in the next, and is looked at again with it.
        done = count - round((pause + 1) * RATE)
        if piece is not None:
            while found and found[-1][1] > done:
                done = min(done, found.pop()[0])
        for begin, end in found:
            yield Stretch((origin + begin) / RATE, block[begin:end].copy())
        if piece is None:
            return
        held, count, origin = [block[done:]], count - done, origin + done


def _covers(words: Sequence[Word], seconds: float) -> bool:
    """Whether the words account for sound from which the silences were cut."""
    starts = [0.0, *(word.start for word in words), seconds]
    return len(words) >= seconds - _LONGEST_HOLE and all(b - a <= _LONGEST_HOLE for a, b in pairwise(starts))


def _threads() -> int:
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(given), 1)
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 4, 8)


class _Model(WhisperModel):  # type: ignore[misc]
    """Encoding is half of the work, so each thread encodes a passage once, however often it listens to it."""

    _held = threading.local()

    def hold(self, samples: "Samples") -> Any:
        self._held.features = pad_or_trim(self.feature_extractor(samples)[:, :-1])
        self._held.encoded = super().encode(self._held.features)
        return self._held.encoded

    def encode(self, features: Any) -> Any:
        return self._held.encoded if np.array_equal(features, self._held.features) else super().encode(features)


class Recogniser:
    """`workers` threads may use it at once. Cores do more with a passage each than by sharing one."""

    def __init__(self, folder: Path, device: str, respeller: "Respeller") -> None:
        each = 1 if _threads() <= 4 else 2
        self.workers = _threads() // each if device == "cpu" else 1
        self._respeller = respeller
        try:
            kind = "int8" if device == "cpu" else "auto"
            self._model = _Model(str(folder), device, compute_type=kind, cpu_threads=each, num_workers=self.workers)
        except Exception as error:  # ctranslate2 and tokenizers share no narrower class.
            advice = "To prepare it again, run `sidecue model` with `speech`" if device == "cpu" else "Try `device` cpu"
            raise SidecueError(f"the speech model cannot run on {device}: {error}. {advice}", file=folder) from error

    def hear(self, samples: "Samples", language: str | None, names: Sequence[str]) -> tuple[str, list[Word]]:
        """The language and the words of up to 30 s. `names` are likely to be said, the likeliest first."""
        spoken = language and _OTHER_CODES.get(language, language)
        if spoken and spoken not in self._model.supported_languages:
            raise OptionError(f"the speech model does not know the language {language!r}", option="language")
        encoded, network = self._model.hold(samples), self._model.model
        spoken = spoken or (network.detect_language(encoded)[0][0][0].strip("<|>") if network.is_multilingual else "en")
        words = self._words(samples, spoken, self._fitting(names))
        tokenizer = Tokenizer(self._model.hf_tokenizer, network.is_multilingual, "transcribe", spoken)
        frames = min(
            len(samples) // self._model.feature_extractor.hop_length, self._model.feature_extractor.nb_max_frames
        )

        def tokens(said: Sequence[Word]) -> Any:
            return tokenizer.encode("".join(word.text for word in said))

        def likelihood(said: Sequence[Word]) -> float:
            (aligned,) = network.align(encoded, tokenizer.sot_sequence, [tokens(said)], frames)
            return float(np.log(np.maximum(aligned.text_token_probs, 1e-30)).sum())

        if len(tokens(words)) <= _MOST_TOKENS:
            words = self._respeller.respelt(words, spoken, likelihood)
        return spoken, words

    def _words(self, samples: "Samples", language: str, names: Sequence[str]) -> list[Word]:
        tries = []
        # Whisper sometimes skips much of a window, above all after a prompt. Asked another way, it seldom does again.
        for prompt, timed in [(names, False), (names, True), *[([], False)] * bool(names)]:
            tries.append(words := self._attempt(samples, language, prompt, timed))
            if _covers(words, len(samples) / RATE):
                return words
        return max(tries, key=len)

    def _attempt(self, samples: "Samples", language: str, names: Sequence[str], timed: bool) -> list[Word]:
        phrases, _ = self._model.transcribe(
            samples,
            language=language,
            without_timestamps=not timed,
            word_timestamps=True,
            condition_on_previous_text=False,  # With it, one misheard phrase can repeat for minutes.
            temperature=[0.0, 0.4, 0.8],
            hotwords=", ".join(names) + "." if names else None,
        )
        listed = name_key(" ".join(names))
        words: list[Word] = []
        for phrase in phrases:
            said = name_key(phrase.text)
            # Given noise, the model may read its own prompt back.
            recited = said in listed and sum(name_key(name) in said for name in names) > 2
            if said and not recited and not (phrase.no_speech_prob > _NO_SPEECH and phrase.avg_logprob < _UNSURE):
                words += [Word(float(one.start), float(one.end), one.word) for one in phrase.words]
            if phrase.end > len(samples) / RATE - _TAIL:  # Listening again to the last breath would invent words.
                break
        return words

    def _fitting(self, names: Sequence[str]) -> list[str]:
        room, kept = _VOCABULARY_TOKENS, []
        for name in names:
            room -= len(self._model.hf_tokenizer.encode(f" {name},", add_special_tokens=False).ids)
            if room < 0:
                break
            kept.append(name)
        return kept
