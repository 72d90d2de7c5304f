"""What tells a title that names its story from one that names a detail of it."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

from sidecue_analysis.extraction import Tagged
from sidecue_analysis.topics.phrases import OPENING, Phrase, Phrases

_TOPICAL = 5
"""So many of a stretch's words make up what it is about."""


class TitleFeatures:
    """For the titles of one stretch. `ranked` are its phrases, and `subject` the stems of the programme's subject."""

    def __init__(self, phrases: Phrases, sentences: Sequence[Tagged], ranked: list[Phrase], subject: set[str]) -> None:
        self._phrases, self._ranked, self._subject = phrases, ranked, subject
        self._lexicon, self._size = sentences[0].text.lexicon, len(sentences)
        self._opening = {word.stem for one in sentences[:OPENING] for word in one.words}
        spoken = [{word.stem: word.lower for word in one.words if word.stem} for one in sentences]
        said, forms = Counter(chain.from_iterable(spoken)), dict(chain.from_iterable(map(dict.items, spoken)))
        often = {stem: (times - 1) * phrases.rarity(forms[stem]) for stem, times in said.items() if times > 1}
        self._of_phrase = cache(self._describe)
        self._topical = dict(Counter(often).most_common(_TOPICAL))

    def of_phrases(self, main: Phrase, other: Phrase | None = None) -> dict[str, float]:
        second = {f"second_{name}": value for name, value in self._of_phrase(other).items()} if other else {}
        return self._of_phrase(main) | second | self._of_words(main.stems + (other.stems if other else ()))

    def of_clause(self, stems: Iterable[str]) -> dict[str, float]:
        held = self._of_words(stems)
        return held | {"clause": 1, "clause_coverage": held["coverage"], "clause_of_many": math.log(self._size / 9)}

    def _of_words(self, stems: Iterable[str]) -> dict[str, float]:
        held = [self._topical.get(stem, 0.0) for stem in set(stems)]
        best = max(self._topical.values(), default=0.0) or 1.0
        return {"coverage": sum(held) / (sum(self._topical.values()) or 1.0), "best_word": max(held, default=0) / best}

    def _describe(self, phrase: Phrase) -> dict[str, float]:
        words, stems, score = phrase.wording.lower().split(), set(phrase.stems), max(phrase.score, 0.0)
        longer = max((one.times for one in self._ranked if stems < set(one.stems)), default=0)
        content = [word for word in words if not self._lexicon.is_function(word)] or words
        zipfs = [self._lexicon.zipf(word.removesuffix("'s")) for word in content]
        return {
            "phrase": 1,
            "share": score / max(self._ranked[0].score, 1.0),
            "score": math.log1p(score) - 1.5,
            "times": math.log(phrase.times),
            "once": phrase.times == 1,
            "times_in_all": math.log(self._phrases.times(phrase)) - 1,
            "spread": phrase.quarters / 2 - 1,
            "opens": self._opening.issuperset(stems),
            "one_word": len(words) == 1,
            "everyday_word": len(words) == 1 and not phrase.kind and max(zipfs[0] - 3.5, 0),
            "long": max(len(stems) - 2, 0),
            "complement": len(words) > len(stems) and not phrase.kind,
            "adjective": len(words) > 1 and not phrase.kind and self._lexicon.tag(words[0]).startswith(("JJ", "VB")),
            "commonest_word": max(zipfs) / 2 - 2,
            "fragment": min(longer / phrase.times, 1),
            "person": phrase.kind == "person",
            "place": phrase.kind == "place",
            "name": phrase.kind not in ("", "person", "place"),
            "holds_name": not phrase.kind and bool(re.search(" [A-Z]|'s ", phrase.wording)),
            "subject": not self._subject.isdisjoint(stems),
        }
