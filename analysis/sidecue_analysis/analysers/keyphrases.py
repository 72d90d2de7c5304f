"""The names and noun phrases that a text is about."""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer, Spans
from sidecue_analysis.layers import (
    Keyphrase,
    Name,
    Sentence,
)
from sidecue_analysis.text import Syntax, Token, text_of

_LONGEST = 3
_TOO_COMMON = 5.45
"""On the Zipf scale, as "world" and "home" are."""


class _Phrase(NamedTuple):
    words: list[Token]
    named: bool
    key: tuple[str, ...]


def _phrase(words: list[Token], *, named: bool) -> _Phrase:
    return _Phrase(words, named, tuple([word.stem or word.key for word in words]))


def _run(document: Document, context: Context) -> Layer:
    syntax = Syntax(text_of(document))
    found = [
        _forms(syntax, phrase)
        for sentence in document.select(Sentence)
        for phrase in _phrases(syntax, sentence, document.select(Name))
    ]
    counts = Counter(form.key for forms in found for form in forms)
    scores: dict[tuple[str, ...], float] = {}
    wordings: dict[tuple[str, ...], str] = {}
    # A mention is its longest form that recurs, or else the whole of it.
    chosen = [next((f for f in forms if len(f.words) > 1 and counts[f.key] > 1), forms[0]) for forms in found]
    for phrase in chosen:
        if phrase.key not in scores:
            scores[phrase.key] = _score(syntax, phrase, counts[phrase.key])
            wordings[phrase.key] = _wording(syntax, phrase)
    top = max(scores.values(), default=0.0)
    spans = [
        Keyphrase(one.words[0].begin, one.words[-1].end, wordings[one.key], round(score / top, 3))
        for one in chosen
        if (score := scores[one.key])
    ]
    return Keyphrase.layer(spans)


def _phrases(syntax: Syntax, sentence: Sentence, names: Spans[Name]) -> Iterator[_Phrase]:
    words = syntax.text.tokens(sentence.begin, sentence.end)
    for name in names.covered(sentence.begin, sentence.end):
        if parts := syntax.text.tokens(name.begin, name.end):
            yield _phrase(parts, named=True)
    ordinary = [structs.replace(word, stem="") if word.stem and names.at(word.begin) else word for word in words]
    yield from (_phrase(phrase, named=False) for phrase in syntax.noun_phrases(ordinary))


def _forms(syntax: Syntax, phrase: _Phrase) -> list[_Phrase]:
    """The phrase and its shorter forms that keep the head noun, longest first."""
    if phrase.named:
        return [phrase]
    words = phrase.words
    lengths = range(min(len(words), _LONGEST), 0, -1)
    parts = [words[:length] if syntax.language.head_first else words[-length:] for length in lengths]
    return [_phrase(part, named=False) for part in parts if part[-1].stem]


def _score(syntax: Syntax, phrase: _Phrase, count: int) -> float:
    """Rare in the language and frequent here. A phrase of several words gains by recurring."""
    commonness = [syntax.zipf(word) for word in phrase.words if word.stem]
    if not commonness or (len(commonness) == 1 and commonness[0] > _TOO_COMMON and not phrase.named):
        return 0.0
    length = 1.5 if len(commonness) > 1 and count > 1 else 1.0
    return (7 - min(max(min(commonness), 3.0), 6.0)) * length * math.log(1 + count)


def _wording(syntax: Syntax, phrase: _Phrase) -> str:
    text = " ".join(syntax.text.text[phrase.words[0].begin : phrase.words[-1].end].split())
    if syntax.language.capitalises_nouns:
        return text if phrase.named else text[0].upper() + text[1:]
    return text.lower() if not phrase.named and text[1:].islower() else text


ANALYSER = Analyser(name="keyphrases", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run)
