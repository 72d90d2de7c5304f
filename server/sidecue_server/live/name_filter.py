"""Whether a name is fit for a leaderboard, in English, German, Spanish, French and Italian.

The word lists are glin-profanity's. They are matched against a name's words, never inside them, so that Dickens and
Scunthorpe pass. Only a few roots that occur in no harmless word count wherever they stand.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

LONGEST_PHRASE = 5

_LOOKALIKES = str.maketrans("авекмнорстухіѕјαβεικνορτυχøłđ", "abekmhopctyxisjabeikvoptuxold")
_SIGNS = "01345789@$!|€+"
_LETTERS = [str.maketrans(_SIGNS, letters) for letters in ("oieastbgasiiet", "oleastbgasllet")]
_WORD = re.compile(r"(?:[^\W_]|[@$!|€+*])+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_STRETCH = re.compile(r"(.)\1\1+")


class _Lists(NamedTuple):
    words: frozenset[str]
    phrases: frozenset[str]
    roots: re.Pattern[str]
    glued: re.Pattern[str]
    """A word glued to a common part, as in "bigdick"."""
    pictures: tuple[str, ...]
    openings: frozenset[str]
    """The first words of the phrases."""


@lru_cache(4096)
def is_obscene(name: str) -> bool:
    lists = load_word_lists()
    if any(map(name.__contains__, lists.pictures)):
        return True
    parted = name if name.istitle() else _HUMP.sub(" ", name)
    return _has_listed(_fold(name), lists) or (parted != name and _has_listed(_fold(parted), lists))


def _has_listed(text: str, lists: _Lists) -> bool:
    words = _WORD.findall(text)
    for word in words + _spelled_out(words) if 1 in map(len, words) else words:
        for reading in (word,) if word.isalpha() and not _STRETCH.search(word) else _readings(word):
            if reading in lists.words or lists.roots.search(reading) or lists.glued.fullmatch(reading):
                return True
    plain = " ".join(words).translate(_LETTERS[0]).split()
    return not lists.openings.isdisjoint(plain) and any(
        " ".join(plain[start : start + length]) in lists.phrases
        for start in range(len(plain) - 1)
        for length in range(2, LONGEST_PHRASE + 1)
    )


@cache
def load_word_lists() -> _Lists:
    from glin_profanity.data.dictionary import dictionary  # type: ignore[import-untyped]

    ours = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    listed = [entry for language in ours["languages"] for entry in dictionary.get_words(language)]
    entries = {" ".join(_WORD.findall(_fold(entry))) for entry in listed + ours["more"].split()}
    entries -= {
        "",
        *(" ".join(_WORD.findall(_fold(entry))) for entry in ours["harmless"].replace("\n", ",").split(",")),
    }
    phrases = {entry for entry in entries if " " in entry}
    words = (entries - phrases) | {phrase.replace(" ", "") for phrase in phrases}
    roots, glued, parts = ("|".join(ours[name].split()) for name in ("roots", "glued", "parts"))
    return _Lists(
        frozenset(words),
        frozenset(phrases),
        re.compile(roots),
        re.compile(f"(?:{parts})*(?:{glued})(?:{parts})*"),
        tuple(one for one in listed if not _WORD.search(one)),
        frozenset(phrase.split()[0] for phrase in phrases),
    )


def _fold(text: str) -> str:
    """In lower case, without accents or invisible joiners, and with Latin letters for those that look like them."""
    if text.isascii():
        return text.lower()
    bare = (char for char in unicodedata.normalize("NFKD", text) if unicodedata.category(char) not in ("Mn", "Cf"))
    return "".join(bare).casefold().translate(_LOOKALIKES)


def _spelled_out(words: list[str]) -> list[str]:
    """Runs of single letters, each as one word."""
    return "".join(word if len(word) == 1 else " " for word in words).split()


def _readings(word: str) -> Iterator[str]:
    """With digits and signs read as letters or left off the ends, and with stretched letters shortened."""
    if word.isdigit():
        return
    spellings = {word}
    if not word.isalpha():
        trimmed = {word, word.rstrip("0123456789!"), word.strip("0123456789" + _SIGNS + "*")}
        spellings |= {one.translate(letters) for one in trimmed for letters in _LETTERS}
        spellings |= {one.replace("*", vowel) for one in spellings if "*" in one for vowel in "aeiou"}
        spellings.update(re.findall(r"[a-z]+", word))
    for spelling in spellings:
        yield spelling
        if _STRETCH.search(spelling):
            yield _STRETCH.sub(r"\1", spelling)
            yield _STRETCH.sub(r"\1\1", spelling)
