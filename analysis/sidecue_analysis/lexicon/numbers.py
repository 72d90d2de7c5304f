"""Numbers, in figures or spelled out."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from sidecue_analysis.lexicon.reading import Reading, Word

_ENGLISH = re.compile(r"([1-9][0-9]{0,2}(?:,[0-9]{3}){1,4}|0|[1-9][0-9]{0,11})(?:\.([0-9]{1,3}))?")
_CONTINENTAL = re.compile(r"([1-9][0-9]{0,2}(?:[.\s][0-9]{3}){1,4}|0|[1-9][0-9]{0,11})(?:,([0-9]{1,2}))?")
_LONGEST_RUN = 12
_VAGUE = frozenset({"hundreds", "thousands", "millions", "billions", "cientos", "miles"})


class Number(NamedTuple):
    """`words[first:last]` of the sentence. A scale such as "million" is left as the next word."""

    first: int
    last: int
    value: Decimal
    spelled: bool


def find_numbers(reading: Reading, words: list[Word]) -> list[Number]:
    """The cardinal numbers among these words, in order."""
    figure = _ENGLISH if reading.language == "en" else _CONTINENTAL
    numbers = [
        Number(index, index + 1, Decimal(re.sub(r"\D", "", match[1]) + "." + (match[2] or "")), False)
        for index, word in enumerate(words)
        if word.key[0].isdigit() and (match := figure.fullmatch(word.key))
    ]
    return sorted([*numbers, *_spelled(reading, words)])


class _Token(NamedTuple):
    """What text2num asks of a word."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _spelled(reading: Reading, words: list[Word]) -> Iterator[Number]:
    import text_to_num

    skipped = reading.lexicon.words("scales") | _VAGUE
    tokens = [_Token("," if word.key in skipped else reading.written(word).lower()) for word in words]
    for found in text_to_num.find_numbers(tokens, reading.language, 0):
        if not found.is_ordinal and found.end - found.start <= _LONGEST_RUN and found.value < 1e12:
            yield Number(found.start, found.end, Decimal(f"{found.value:.12g}"), True)
