"""The noun phrases that a text is about."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer, Span
from sidecue_analysis.lexicon import Reading, Word, reading_of
from sidecue_analysis.lexicon.classes import Classes

_LONGEST = 4
_TOO_COMMON = 5.45
"""On the Zipf scale, as "world" and "home" are."""


@dataclass
class _Phrase:
    words: list[Word]
    places: list[tuple[int, int]] = field(default_factory=list)
    whole: bool = False
    """Seen at least once as the full noun phrase, rather than as a part of one."""


def _run(document: Document, context: Context) -> Layer:
    reading = reading_of(document)
    classes = Classes(reading)
    phrases: dict[tuple[str, ...], _Phrase] = {}
    for sentence in document.layers["sentences"].spans:
        for words, whole in _candidates(classes, reading.words(sentence.begin, sentence.end)):
            phrase = phrases.setdefault(tuple(word.stem or word.key for word in words), _Phrase(words))
            phrase.places.append((words[0].begin, words[-1].end))
            if whole and not phrase.whole:
                phrase.words, phrase.whole = words, True
    scored = [(phrase, _score(classes, phrase)) for phrase in phrases.values() if phrase.whole]
    top = max((score for _, score in scored), default=0.0)
    starting: dict[int, list[Span]] = defaultdict(list)
    for phrase, score in scored:
        if score:
            features = {"phrase": _wording(reading, classes, phrase.words), "score": round(score / top, 3)}
            for begin, end in phrase.places:
                starting[begin].append(Span(begin, end, features))
    return Layer("keyphrases", view="cased", spans=list(_without_overlaps(starting)))


def _candidates(classes: Classes, words: list[Word]) -> Iterator[tuple[list[Word], bool]]:
    """Each noun phrase, and its shorter forms that keep the head noun."""
    for phrase in classes.noun_phrases(words):
        named = all(classes.is_name(word, words[0]) for word in phrase if word.stem)
        if len(phrase) <= _LONGEST:
            yield phrase, True
        for length in range(1, 1 if named else min(len(phrase), _LONGEST)):
            part = phrase[:length] if classes.head_first else phrase[-length:]
            if part[0].stem and part[-1].stem:
                yield part, not any(classes.is_name(word, words[0]) for word in part)


def _score(classes: Classes, phrase: _Phrase) -> float:
    """Rare in the language and frequent here. A phrase of several words must recur to beat its own head."""
    commonness = [classes.zipf(word) for word in phrase.words if word.stem]
    if len(commonness) == 1 and commonness[0] > _TOO_COMMON:
        return 0.0
    rarity = 7 - max(min(commonness), 3.0)
    length = 1.0 if len(commonness) == 1 else 1.5 if len(phrase.places) > 1 else 0.9
    return rarity * length * math.log(1 + len(phrase.places))


def _wording(reading: Reading, classes: Classes, words: list[Word]) -> str:
    text = " ".join(reading.text[words[0].begin : words[-1].end].split())
    text = text.removesuffix("'s").removesuffix("’s")
    return text[0].lower() + text[1:] if classes.is_lower_case(words[0]) and text[1:].islower() else text


def _without_overlaps(starting: dict[int, list[Span]]) -> Iterator[Span]:
    """Of the forms of one noun phrase, the one with the best score."""
    best = None
    for span in (span for begin in sorted(starting) for span in starting[begin]):
        if best and span.begin >= best.end:
            yield best
            best = span
        elif not best or span.features["score"] > best.features["score"]:
            best = span
    if best:
        yield best


ANALYSER = Analyser(name="keyphrases", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
