"""Years, months of a year and full dates."""

import datetime
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer, Span
from sidecue_analysis.lexicon import Reading, Word, find_numbers, reading_of

_YEARS = range(1000, 2100)
_DAY = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th|er)?")
_DOTTED = re.compile(r"([0-9]{1,2})\.([0-9]{1,2})\.([0-9]{4})")
_ISO = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})(?![0-9])")
_BETWEEN = frozenset({"of", "de", "del", "the", ",", "."})


def _run(document: Document, context: Context) -> Layer:
    reading = reading_of(document)
    spans = [
        span
        for sentence in document.layers["sentences"].spans
        for span in _dates(reading, reading.words(sentence.begin, sentence.end))
    ]
    return Layer("dates", view="cased", spans=sorted(spans, key=lambda span: span.begin))


def _dates(reading: Reading, words: list[Word]) -> Iterator[Span]:
    for word in words:
        if match := _DOTTED.fullmatch(word.key):
            if reading.language != "en" and (value := _full(int(match[3]), int(match[2]), int(match[1]))):
                yield Span(word.begin, word.end, {"value": value})
        elif (match := _ISO.match(reading.folded, word.begin)) and (value := _full(*map(int, match.groups()))):
            yield Span(word.begin, match.end(), {"value": value})
    for first, last, year in _four_figures(reading, words):
        if _ISO.match(reading.folded, words[first].begin):
            continue
        if span := _with_month(reading, words[max(first - 6, 0) : first], words[last - 1].end, year):
            yield span
        elif _is_year(reading, words, first, last, year):
            yield Span(words[first].begin, words[last - 1].end, {"value": str(year)})


def _four_figures(reading: Reading, words: list[Word]) -> Iterator[tuple[int, int, int]]:
    numbers = [number for number in find_numbers(reading, words) if number.value % 1 == 0]
    for first, last, value, spelled in numbers:
        if int(value) in _YEARS and (spelled or words[first].key.isdigit()):
            yield first, last, int(value)
    for century, rest in pairwise(numbers):  # "nineteen sixty-nine"
        paired = reading.language == "en" and century.spelled and rest.spelled and century.last == rest.first
        if paired and 10 <= century.value <= 20 and 10 <= rest.value <= 99:
            yield century.first, rest.last, int(century.value * 100 + rest.value)


def _with_month(reading: Reading, before: list[Word], end: int, year: int) -> Span | None:
    """Such as "May 1969", "May 3rd, 1969", "3. Mai 1969" or "3 de mayo de 1969"."""
    *_, third, second, first = [Word(0, 0, "", "")] * 3 + [word for word in before if word.key not in _BETWEEN]
    months = reading.lexicon.months
    if second.key in months and (day := _DAY.fullmatch(first.key)):
        value = _full(year, months[second.key], int(day[1]))
        return Span(second.begin, end, {"value": value}) if value else None
    if first.key not in months:
        return None
    day = None if third.key in months else _DAY.fullmatch(second.key)
    if day and (value := _full(year, months[first.key], int(day[1]))):
        return Span(second.begin, end, {"value": value})
    return Span(first.begin, end, {"value": f"{year}-{months[first.key]:02}"})


def _full(year: int, month: int, day: int) -> str | None:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return None


def _is_year(reading: Reading, words: list[Word], first: int, last: int, year: int) -> bool:
    """As opposed to "1500 metres", "$1999", "room 1204" or "1200 BC"."""
    lexicon = reading.lexicon
    before = words[first - 1] if first else Word(0, 0, "", "")
    after = words[last] if last < len(words) else Word(0, 0, ".", "")
    if {before.key, after.key} & set("$£€#%") or reading.opens_with("era", after.begin, after.end + 16):
        return False
    counted = after.key in lexicon.words("units") or after.key in lexicon.words("scales")
    if reading.language == "de":
        counted = counted or (bool(after.stem) and reading.written(after).istitle())
    else:
        counted = counted or (bool(after.stem) and after.key.endswith("s"))
    if before.key in lexicon.words("dating"):
        sure = before.key in lexicon.words("dated") and year % 100 != 0
        return not counted or (sure and after.key not in lexicon.words("units"))
    if counted or not words[first].key.isdigit() or year % 100 == 0:
        return False
    # German needs no preposition before a year. Elsewhere, a figure after a noun is a label.
    return not before.stem or reading.language == "de"


ANALYSER = Analyser(name="dates", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
