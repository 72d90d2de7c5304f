"""Gives a name that nobody knows, such as "Kampalla", a second hearing as the known names that sound like it.

Many a stranger sounds like somebody or somewhere famous. So beside the show's own names only places are tried, and
only where the sentence calls for one.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cache, cached_property
from typing import NamedTuple

from sidecue_analysis.knowledge import Entity, EntityType, Knowledge, name_key
from sidecue_analysis.lang import Lexicon, get_language
from sidecue_analysis.linking import STRONG, Passage
from sidecue_analysis.text import Text
from sidecue_analysis.video.words import Word

Likelihood = Callable[[Sequence[Word]], float]
"""The natural logarithm of the chance that the sound holds these words."""

_BEST_KNOWN: dict[EntityType, int] = {"country": 300, "city": 2000, "region": 300, "place": 300}
_ALIKE, _AS_GOOD = 0.85, 0.2
_TRIES, _SUSPECTS = 2, 6
"""For each word, and in each passage. A try costs about a twentieth of what its passage did."""
_SAME_SOUND, _NEAR_SOUND = 8.0, 2.5
"""The recogniser spells by ear what it seldom read, so a name that all know wins even if this much less likely."""
_PARTS = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)", re.DOTALL)
_SPELLINGS = {"ph": "f", "c(?=[eiy])": "s", "qu|[cq]": "k", "x": "ks", "z": "s", "h| ": "", "[aeiouy]+": "a"}


class _Name(NamedTuple):
    text: str
    fame: float
    expected: bool = False


class _Try(NamedTuple):
    """`text` in the place of the words `first:last`."""

    likeness: float
    first: int
    last: int
    text: str
    allowance: float


def _sound(text: str) -> str:
    """Roughly how it is said, with all vowels as one."""
    key = name_key(text)
    for letters, sound in _SPELLINGS.items():
        key = re.sub(letters, sound, key)
    return re.sub(r"(.)\1+", r"\1", key)


def _parts(text: str) -> tuple[str, ...]:
    """What comes before the letters, the letters, and what follows."""
    found = _PARTS.fullmatch(text)
    assert found
    return found.groups()


class Respeller:
    """`expected` is the show's whole vocabulary, of which a prompt has room for only a part."""

    def __init__(self, knowledge: Knowledge, expected: Sequence[str]) -> None:
        self._knowledge = knowledge
        self._expected = [*expected, *(name.split()[-1] for name in expected)]
        self._spelt = {word for name in expected for word in name_key(name).split()}
        self._by_sound = cache(self._index)

    def respelt(self, words: list[Word], language: str, likelihood: Likelihood) -> list[Word]:
        known = get_language(language).lexicon
        suspects = [word for word in words if self._is_unknown_name(_parts(word.text)[1], known)]
        heard = None
        for suspect in suspects[:_SUSPECTS]:
            if suspect not in words:  # It became part of the name before it.
                continue
            tries = sorted(self._tries(words, words.index(suspect), known), reverse=True)[:_TRIES]
            if not (tries := [one for one in tries if one.likeness >= tries[0].likeness - _AS_GOOD]):
                continue
            heard = likelihood(words) if heard is None else heard
            rivals = [_with(words, one) for one in tries]
            scores = [likelihood(rival) for rival in rivals]
            gains = [score - heard + one.allowance for score, one in zip(scores, tries, strict=True)]
            if max(gains) > 0:
                words, heard = rivals[best := gains.index(max(gains))], scores[best]
        return words

    def _is_unknown_name(self, word: str, known: Lexicon) -> bool:
        lower, key = word.lower(), name_key(word)
        if len(word) < 4 or not (word.isalpha() and word.istitle()) or key in self._spelt or known.zipf(lower):
            return False
        listed = known.is_ordinary(lower) or known.is_given_name(lower) or known.is_surname(lower)
        return not listed and not any(one.primary for one in self._knowledge.lookup([key]).get(key, []))

    def _tries(self, words: Sequence[Word], at: int, known: Lexicon) -> Iterator[_Try]:
        """The name may have been split in two, or run into the small word before it."""
        names = self._by_sound(known.code)
        for first, last in ((at, at + 1), (at - 1, at + 1), (at, at + 2)):
            said = _parts("".join(word.text for word in words[max(first, 0) : last]))[1]
            if first < 0 or last > len(words) or not said.replace(" ", "").isalpha():
                continue
            cuts = [cut for cut in (2, 3) if last - first == 1 and known.is_function(said[:cut].lower())]
            for cut in (0, *cuts):
                small = said[:cut] if not first or words[first - 1].text[-1] in ".!?" else said[:cut].lower()
                for sound in get_close_matches(_sound(said[cut:]), names, 5, _ALIKE):
                    for name in names[sound]:
                        text = f"{small} {name.text}".strip()
                        likeness = _ratio(_sound(said), _sound(text)) + _ratio(name_key(said), name_key(text))
                        allowance = name.fame * (_SAME_SOUND if _sound(said) == _sound(text) else _NEAR_SOUND)
                        one = _Try(likeness + name.fame / 4, first, last, text, allowance)
                        if name.expected or _calls_for_place(
                            _with(words, one), first + bool(cut), name.text, known, self._knowledge
                        ):
                            yield one

    def _index(self, language: str) -> dict[str, list[_Name]]:
        names = {one.label(language) or one.name: one.popularity for one in reversed(self._best_known)}
        found = defaultdict(list)
        for name in sorted({*self._expected}):
            found[_sound(name)].append(_Name(name, 1.0, expected=True))
            names.pop(name, None)
        for name, popularity in names.items():
            # Many a large city is seldom spoken of in this language.
            if all(map(get_language(language).lexicon.zipf, name.lower().split())):
                found[_sound(name)].append(_Name(name, popularity))
        return dict(found)

    @cached_property
    def _best_known(self) -> list[Entity]:
        return [one for type, count in _BEST_KNOWN.items() for one in self._knowledge.of_type(type, count)]


def _ratio(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def _calls_for_place(words: Sequence[Word], at: int, name: str, known: Lexicon, knowledge: Knowledge) -> bool:
    """As "in", "the port of" and "we flew to" do, before the name that starts at that word."""
    text = Text("".join(word.text for word in words), get_language(known.code))
    tokens = text.all_words
    begin = sum(len(word.text) for word in words[:at])
    first = sum(token.begin < begin for token in tokens)
    starts = [index for index, token in enumerate(tokens) if {*token.gap} & {*".!?"}]
    passage = Passage(text, starts, knowledge)
    return passage.place_cue(first, first + len(passage.words_of(name))) == STRONG


def _with(words: Sequence[Word], one: _Try) -> list[Word]:
    old = words[one.first : one.last]
    before, _, after = _parts("".join(word.text for word in old))
    texts = re.findall(r"\s*\S+", before + one.text + after)
    start, step = old[0].start, (old[-1].end - old[0].start) / len(texts)
    new = [Word(start + at * step, start + (at + 1) * step, text) for at, text in enumerate(texts)]
    return [*words[: one.first], *new, *words[one.last :]]
