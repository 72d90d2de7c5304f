"""A document's sentences as lists of words."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sidecue_analysis.document import Document
from sidecue_analysis.lexicon.lists import fold, lexicon_of

SOUND = re.compile(r"\[[^][]{1,60}\]|\([^()\d]{1,24}\)")
"""A caption's note, such as [MUSIC] or (applause). Its words are not part of the sentence."""

_FIGURE = r"\d+(?:[.,:/]\d+)*\w*"
_SPACED_FIGURE = r"\d{1,3}(?:\s\d{3}(?!\d)){1,4}(?:,\d+)?"
_ELISION = r"(?:[cdjlmnst]|\w{0,4}qu)'"
_WORD = r"\w+(?:['.&-]\w+)*|\S"
_TOKENS = {"en": re.compile(f"{_FIGURE}|{_WORD}"), "fr": re.compile(f"{_SPACED_FIGURE}|{_FIGURE}|{_ELISION}|{_WORD}")}
_OTHER_TOKENS = re.compile(f"{_SPACED_FIGURE}|{_FIGURE}|{_WORD}")


class Word(NamedTuple):
    """A word, a figure or one punctuation mark. Only a word with a meaning of its own has a `stem`."""

    begin: int
    end: int
    key: str
    stem: str


class Reading:
    def __init__(self, text: str, language: str) -> None:
        self.text = text
        self.folded = fold(text)
        self.lexicon = lexicon_of(language)
        self.language = self.lexicon.language

    def words(self, begin: int, end: int) -> list[Word]:
        return self._words[bisect_left(self._words, (begin,)) : bisect_left(self._words, (end,))]

    def written(self, word: Word) -> str:
        return self.text[word.begin : word.end]

    def find(self, pattern: str, begin: int, end: int) -> re.Match[str] | None:
        return self.lexicon.pattern(pattern).search(self.folded, begin, end)

    def opens_with(self, pattern: str, begin: int, end: int) -> re.Match[str] | None:
        return self.lexicon.pattern(pattern).match(self.folded, begin, end)

    def covered(self, pattern: str, begin: int, end: int) -> set[int]:
        """Every offset inside a match."""
        matches = self.lexicon.pattern(pattern).finditer(self.folded, begin, end)
        return {offset for match in matches for offset in range(*match.span())}

    @cached_property
    def _words(self) -> list[Word]:
        stemmer = stemmer_for(self.language)
        stems: dict[str, str] = {}
        words = []
        spoken = SOUND.sub(lambda sound: " " * len(sound[0]), self.folded)
        for match in _TOKENS.get(self.language, _OTHER_TOKENS).finditer(spoken):
            key = match[0]
            if key not in stems:
                empty = len(key) < 3 or not key[0].isalpha() or key.removesuffix("'s") in self.lexicon.empty
                stems[key] = "" if empty else stemmer.stemWord(key)
            words.append(Word(match.start(), match.end(), key, stems[key]))
        return words


def reading_of(document: Document) -> Reading:
    """Of the cased view. Analysers of one document share the work."""
    return _reading(document.views["cased"].text, document.layers["language"].data["language"])


_reading = lru_cache(maxsize=1)(Reading)


def stemmer_for(language: str) -> Any:
    """Snowball's stemmer. It raises KeyError for a language that it lacks."""
    import Stemmer

    return Stemmer.Stemmer(language)
