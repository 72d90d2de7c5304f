"""Runs a converted BERT or RoBERTa encoder on ONNX Runtime."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sidecue_analysis.models.runtime import open_session

_LONGEST_TEXT = 128
"""The embedder was trained on no more tokens than this."""
_LONGEST_PAIR = 384
_LONGEST_ANSWER = 24

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Encoder:
    """Each text runs alone on one thread. Nothing is padded, and a result never depends on its neighbours."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._session = open_session(folder / "model.onnx", threads=1)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST_PAIR)
        self._threads = threads

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """For each text, the mean of its tokens' states, of length 1, as 16-bit floats."""
        return self._each(self._embed, texts)

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[int, int, float]]:
        """For each question and passage, the characters that best answer it, and the probability that they do."""
        return self._each(self._read, pairs)

    def _each(self, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(work, items))

    def _rows(self, ids: list[int]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, {"input_ids": np.array([ids], np.int64)})[0][0])

    def _embed(self, text: str) -> bytes:
        *ids, closing = self._tokenizer.encode(text).ids
        mean = self._rows([*ids[: _LONGEST_TEXT - 1], closing]).mean(axis=0)
        return bytes((mean / np.linalg.norm(mean)).astype(np.float16).tobytes())

    def _read(self, pair: tuple[str, str]) -> tuple[int, int, float]:
        encoding = self._tokenizer.encode(*pair)
        passage = [index for index, part in enumerate(encoding.sequence_ids) if part == 1]
        if not passage:
            return 0, 0, 0.0
        scores = self._rows(encoding.ids)[[0, *passage]]  # The first token stands for "no answer".
        weights = np.exp(scores - scores.max(axis=0))
        starts, ends = (weights / weights.sum(axis=0))[1:].T
        spans = np.tril(np.triu(np.outer(starts, ends)), _LONGEST_ANSWER)
        first, last = (int(index) for index in np.unravel_index(spans.argmax(), spans.shape))
        # Spans that overlap the best one differ from it only in their edges, so they count for it.
        probability = float(spans[: last + 1, first:].sum())
        return encoding.offsets[passage[first]][0], encoding.offsets[passage[last]][1], round(probability, 3)
