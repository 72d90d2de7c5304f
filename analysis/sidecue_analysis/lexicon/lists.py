"""One language's word lists, from the TOML files of its name. `en.toml` says what each list is for.

Entries are separated by white space, and ignore case and accents. `[words]` holds plain words. `[patterns]` holds
regular expressions for whole words, in which `_` is a space, `*` the rest of a word, `~` up to two more words, and
`<name>` another pattern.
"""

import re
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "de", "es", "fr")

_PLAIN = {code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x180)}
_PLAIN |= {ord("’"): "'"} | dict.fromkeys(map(ord, "\n\r\t\xa0\u202f"), " ")


def fold(text: str) -> str:
    """In lower case and without accents, which captions in capitals often lack. Every offset stays the same."""
    return text.translate(_PLAIN).lower()


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / name).read_text(encoding="utf-8"))


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        self._tables = _read(f"{language}.toml")
        self._tables["patterns"] |= _read(f"guard/{language}.toml")
        self._words = {
            name: frozenset(fold(f"{words} {words.replace('ß', 'ss')}").split())
            for name, words in self._tables["words"].items()
        }
        self._patterns: dict[str, re.Pattern[str]] = {}
        self.months = {name: n for n, names in enumerate(self._tables["months"], 1) for name in fold(names).split()}
        grammar = ("determiners", "prepositions", "pointers", "personal", "connectives", "auxiliaries", "negations")
        self.grammar = self.words("joiners").union(*map(self.words, grammar))
        self.empty = self.grammar.union(self.words("common"), self.words("units"), self.words("scales"), self.months)

    def words(self, name: str) -> frozenset[str]:
        return self._words[name]

    def pattern(self, name: str) -> re.Pattern[str]:
        """To be matched against folded text."""
        if name not in self._patterns:
            self._patterns[name] = re.compile(rf"(?<!\w)(?=\S){self._source(name)}(?!\w)")
        return self._patterns[name]

    def _source(self, name: str) -> str:
        source = "|".join(fold(self._tables["patterns"][name]).split()) or "(?!)"
        for short, long in ("*", r"\w{0,24}"), ("~", r"(?: [\w'-]{1,30}){0,2}"), ("_", " "), ("ß", "(?:ß|ss)"):
            source = source.replace(short, long)
        source = re.sub(r"\((?!\?)", "(?:", source)
        return "(?:" + re.sub(r"<([a-z]+)>", lambda other: self._source(other[1]), source) + ")"


@cache
def lexicon_of(language: str) -> Lexicon:
    """Other languages get the English lists, which find little in them."""
    return Lexicon(language) if language in LANGUAGES else lexicon_of("en")
