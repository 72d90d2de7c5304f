"""Runs a prepared token classifier on ONNX Runtime."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer
from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

from sidecue_analysis.linking.passage import Passage
from sidecue_analysis.linking.revision import Tag
from sidecue_analysis.models import open_session
from sidecue_analysis.text import Token
from sidecue_core.errors import SidecueError

_LONGEST = 512
_KINDS = {"PER": "person", "LOC": "place", "GPE": "place", "ORG": "organisation"}


class Tagger:
    def __init__(self, folder: Path) -> None:
        try:
            labels = json.loads((folder / "config.json").read_bytes())["id2label"]
            self._labels = [labels[str(index)].upper() for index in range(len(labels))]
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._session = open_session(folder / "model.onnx")
        except Exception as error:  # Neither library has a class of its own for a damaged file.
            raise SidecueError(f"not a usable model: {error}", file=folder) from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)

    def tag(self, passage: Passage) -> list[Tag]:
        """A tag for each word. The model is slow, and most spoken sentences have no capital that could be a name's."""
        tags: list[Tag] = []
        for first, stop in pairwise(sorted(passage.starts)):
            named = any(_may_be_name(passage, index) for index in range(first, stop))
            tags += self._tags(passage.text, passage.tokens[first:stop]) if named else [Tag()] * (stop - first)
        return tags

    def _tags(self, text: str, tokens: Sequence[Token]) -> Iterator[Tag]:
        """A tag for each token of one sentence, taken from the first piece of the word."""
        begin = tokens[0].begin
        encoding = self._tokenizer.encode(text[begin : tokens[-1].end + 1])
        ids = np.array([encoding.ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        logits = self._session.run(None, {one.name: given[one.name] for one in self._session.get_inputs()})[0][0]
        weights = np.exp(logits - logits.max(axis=1, keepdims=True))
        for token in tokens:
            piece = encoding.char_to_token(token.begin - begin)
            label = "O" if piece is None else self._labels[weights[piece].argmax()]
            name = label.rpartition("-")[2][:3]
            alike = [index for index, other in enumerate(self._labels) if other.rpartition("-")[2][:3] == name]
            probability = 0.0 if piece is None else float(weights[piece, alike].sum() / weights[piece].sum())
            yield Tag(None if label == "O" else _KINDS.get(name, "other"), label.startswith("B-"), probability)


open_tagger = lru_cache(maxsize=1)(Tagger)


def _may_be_name(passage: Passage, index: int) -> bool:
    token, lexicon = passage.tokens[index], passage.lexicon
    opener = index in passage.starts and lexicon.is_ordinary(token.lower) and not lexicon.is_proper(token.lower)
    return token.capitalised and not opener and not lexicon.is_function(token.lower)


def word_piece_tokenizer(vocabulary: Path, *, lower_case: bool) -> str:
    """The `tokenizer.json` for a model that has only BERT's older `vocab.txt`."""
    try:
        return str(BertWordPieceTokenizer(str(vocabulary), lowercase=lower_case).to_str())
    except Exception as error:
        raise SidecueError(f"not a BERT vocabulary: {error}", file=vocabulary) from error
