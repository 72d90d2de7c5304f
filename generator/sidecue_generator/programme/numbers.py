"""The years and quantities of a show that could be asked for, each with its wrong options."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from sidecue_analysis.text import Number, Text, Token, find_numbers
from sidecue_generator.show import Show

_CURRENCIES = frozenset("$£€¥")
_CEILINGS = {"percent": 100, "yearly": 365, "daily": 24, "weekly": 7}
_SMALL = {
    "en": "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
    "de": "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn "
    "siebzehn achtzehn neunzehn zwanzig",
    "es": "uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis diecisiete "
    "dieciocho diecinueve veinte",
    "it": "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici sedici "
    "diciassette diciotto diciannove venti",
    "fr": "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept "
    "dix-huit dix-neuf vingt",
}


@dataclass(frozen=True)
class Quantity:
    """A number at `begin:end`, and what it counts. `bounded` is so for "more than 200"."""

    begin: int
    end: int
    value: Decimal
    spelled: bool
    unit: str
    countable: bool
    """One can ask "how many" of it."""
    bounded: bool
    most: Decimal | None


def quantities(show: Show, reading: Text) -> Iterator[Quantity]:
    """Not the figures in dates, names, scores, ranges and labels."""
    layers = [show.document.layers[name] for name in ("dates", "names") if name in show.document.layers]
    for sentence in show.spans("sentences"):
        words = reading.tokens(sentence.begin, sentence.end)
        numbers = find_numbers(reading, words)
        edges = {index for number in numbers for index in range(number.first, number.last)}
        for number in numbers:
            # As in "10 to 20", "one in three" and "2 hours 30".
            paired = edges.intersection((number.first - 2, number.first - 1, number.last, number.last + 1))
            if paired or any(layer.at(words[number.first].begin) for layer in layers):
                continue
            if quantity := _quantity(reading, words, number):
                yield quantity


def said_values(found: list[Quantity]) -> dict[str, set[Decimal]]:
    """For each unit, every number said with it. None of them is safe as a wrong option."""
    values: dict[str, set[Decimal]] = defaultdict(set)
    for quantity in found:
        values[quantity.unit].add(quantity.value)
    return values


def written(values: list[Decimal], said: str, spelled: bool, language: str) -> list[str]:
    """All in one form, which is that of the number as `said` wherever that can be kept."""
    if spelled and all(value % 1 == 0 and value <= 20 for value in values):
        return [_SMALL[language].split()[int(value) - 1] for value in values]
    point, separator = (".", ",") if language == "en" else (",", " " if language == "fr" else ".")
    if grouping := re.search(r"\d([\s,.])\d{3}(?!\d)", said):
        separator = grouping[1] if grouping[1] != point else separator
    elif re.match(r"\d{4}", said):
        separator = ""
    places = max(-int(values[0].as_tuple().exponent), 0)
    return [f"{value:,.{places}f}".translate({ord(","): separator, ord("."): point}) for value in values]


def _quantity(reading: Text, words: list[Token], number: Number) -> Quantity | None:
    lexicon = reading.language
    begin, end = words[number.first].begin, words[number.last - 1].end
    before = words[max(number.first - 4, 0) : number.first]
    after = words[number.last : number.last + 4]
    last = before[-1].key if before else ""
    money = last in _CURRENCIES
    scaled = bool(after) and after[0].key in lexicon.words("scales")
    if last in lexicon.words("labels") or last in lexicon.months or last in ("-", "/", "+", "#", "an"):
        return None
    if number.spelled and number.value >= 100 and last in ("a", "few", "several", "the"):
        return None  # "A hundred" leaves no room for "a 150".
    if money:
        unit = last
    elif not (unit := _unit(reading, after[1:] if scaled else after, scaled)):
        return None
    capped = [name for name in _CEILINGS if after and reading.opens_with(name, after[0].begin, after[-1].end)]
    share = "percent" in capped
    leading = before[0].begin if before else begin
    bounded = any(
        match.end() >= begin - 2 for match in lexicon.pattern("bound").finditer(reading.folded, leading, begin)
    )
    plain = not (money or scaled or share or bounded) and reading.text[end] == " " and unit[0].isalpha()
    countable = plain and unit not in lexicon.words("singulars") and len(unit) > 2
    ceiling = _CEILINGS[capped[0]] if capped else 999 if scaled else None
    most = Decimal(ceiling) if ceiling and number.value <= ceiling else None
    return Quantity(begin, end, number.value, number.spelled, unit, countable, bounded, most)


def _unit(reading: Text, after: list[Token], scaled: bool) -> str:
    """What the number counts: a measure or a plural noun, perhaps after an adjective."""
    if after and (after[0].key == "-" or (scaled and after[0].key in ("de", "d'"))):
        after = after[1:]
    for word in after[:2]:
        if word.key.partition("-")[0] in reading.language.words("units"):
            return word.key
        if not word.stem:
            break
        if word.text.istitle() if reading.language.code == "de" else word.key.endswith(("s", "aux")):
            return word.key
    return ""
