"""How cheerful or sombre each sentence is, by a word list with negation."""

import math
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from statistics import fmean

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer, Span
from sidecue_analysis.lexicon import Lexicon, Reading, reading_of

_LISTED = 2.2
"""The valence of a word in our own lists, on VADER's scale of -4 to 4."""
_NEGATION_REACH = 3


def _run(document: Document, context: Context) -> Layer:
    reading = reading_of(document)
    valence = cache(_valence(reading.lexicon))
    spans = [
        Span(sentence.begin, sentence.end, {"score": _score(reading, sentence, valence)})
        for sentence in document.layers["sentences"].spans
    ]
    mean = fmean(span.features["score"] for span in spans) if spans else 0.0
    return Layer("sentiment", view="cased", spans=spans, data={"score": round(mean, 3)})


def _score(reading: Reading, sentence: Span, valence: Callable[[str], float]) -> float:
    negations = reading.lexicon.words("negations")
    figurative = reading.covered("harmless", sentence.begin, sentence.end)
    total, negated = 0.0, 0
    for word in reading.words(sentence.begin, sentence.end):
        if word.key in negations:
            negated = _NEGATION_REACH
            continue
        if word.begin not in figurative:
            total += valence(word.key) * (-0.7 if negated else 1)
        negated = max(negated - 1, 0) if word.key[0].isalnum() else 0
    return round(total / math.sqrt(total * total + 15), 3)


def _valence(lexicon: Lexicon) -> Callable[[str], float]:
    if lexicon.language == "en":
        return lambda word: 0.0 if word in lexicon.grammar or word == "like" else _vader().get(word, 0.0)
    positive, negative = lexicon.pattern("positive"), lexicon.pattern("negative")
    return lambda word: _LISTED * (bool(positive.fullmatch(word)) - bool(negative.fullmatch(word)))


@cache
def _vader() -> dict[str, float]:
    rows = (line.split("\t") for line in (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").split("\n"))
    return {row[0]: float(row[1]) for row in rows if row[0].isalpha()}


ANALYSER = Analyser(name="sentiment", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
