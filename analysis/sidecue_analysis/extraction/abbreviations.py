"""Abbreviations whose letters start the words beside them, or those of one name earlier in the programme."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sidecue_analysis.extraction.tagging import Tagged
from sidecue_analysis.lang import fold

_FAMILIAR = 4.5
"""On the Zipf scale."""


def abbreviations(sentences: Sequence[Tagged]) -> Iterator[tuple[Tagged, int, str]]:
    """Yield the sentence and the word of each abbreviation's first use, and its long form."""
    if not sentences:
        return
    unlettered = sentences[0].text.language.table("terms").words("unlettered")
    initials = ["".join(_initial(word.text, word.key in unlettered) for word in one.words) for one in sentences]
    seen: set[str] = set()
    for number, sentence in enumerate(sentences):
        for index, word in enumerate(sentence.words):
            if word.text == word.lower:
                continue
            letters = word.text.removesuffix("s").replace(".", "")
            if not (2 <= len(letters) <= 6 and letters.isupper() and letters.isalpha()) or letters in seen:
                continue
            if sentence.text.lexicon.zipf(letters.lower()) > _FAMILIAR and len(letters) == 2:
                continue
            if long := _beside(sentence, initials[number], index, letters) or _alias(sentence, index, letters):
                seen.add(letters)
                yield sentence, index, long
            elif len(letters) > 2 and len(seen) < 200 and letters.lower() not in seen:
                seen.add(letters.lower())
                if long := _earlier_name(sentences[: number + 1], initials, letters):
                    yield sentence, index, long


@lru_cache(maxsize=20_000)
def _initial(written: str, unlettered: bool) -> str:
    """A word's first letter, or a dot for a small word that an abbreviation skips."""
    return (
        "."
        if unlettered
        else written[0]
        if written[0].isalpha() and not (len(written) > 1 and written.isupper())
        else " "
    )


def _beside(sentence: Tagged, initials: str, index: int, letters: str) -> str | None:
    for match in re.finditer(r"\.{0,2}".join(letters), initials, re.IGNORECASE):
        between = (match.end(), index) if match.end() <= index else (index + 1, match.start())
        tags = sentence.tags[match.start() : match.end()]
        linked = between[1] - between[0] <= 4 and re.fullmatch(
            "[,-]?[CI]?D?[AG]?|(,?W)?[VN][IO]D?", sentence.tags[between[0] : between[1]]
        )
        if linked and between[0] < between[1] and re.fullmatch("[NPAG][NPAGOICD]*[NPAG]", tags):
            return sentence.say(*match.span())
    return None


def _alias(sentence: Tagged, index: int, letters: str) -> str | None:
    """As in "DNA, or deoxyribonucleic acid,", where the letters lie within the words."""
    match = re.compile("(?:,C|-)([ANP]{2,4})[,.-]").match(sentence.tags, index + 1)
    long = sentence.say(*match.span(1)) if match else ""
    return long if len(letters) > 2 and re.match(".*".join(letters.lower()), fold(long)) else None


def _earlier_name(sentences: Sequence[Tagged], initials: Sequence[str], letters: str) -> str | None:
    pattern = re.compile(r"(?<![A-Z])" + r"\.{0,2}".join(letters) + r"(?![A-Z])")
    heads = sentences[0].text.lexicon.is_ordinary
    found = {
        sentence.say(*match.span())
        for sentence, own in zip(sentences, initials, strict=False)
        for match in pattern.finditer(own)
        if heads(sentence.words[match.end() - 1].lower)
    }
    return found.pop() if len(found) == 1 else None
