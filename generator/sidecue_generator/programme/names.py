"""The names in a show, sorted into kinds whose members could stand in for one another."""

import random
import re
import string
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from sidecue_analysis.document import Layer, Span
from sidecue_analysis.knowledge import Entity
from sidecue_analysis.knowledge.entity import CONTINENT, COUNTRY, INSTANCE_OF, SOVEREIGN_STATE
from sidecue_analysis.lang import fold, get_language
from sidecue_analysis.text import text_of
from sidecue_generator.programme.common import is_tragic
from sidecue_generator.show import Show

WRONG = 3
_TITLE = re.compile(r""":? ["“„«]\s?([^"“”«»]{3,32}?)[,.]?\s?["”“»]""")
_COINED = re.compile(r"(?!Ma?c[A-Z])[A-Z]?[a-z]+[A-Z][a-z]+")
"""As "YouTube" and "iPlayer" are."""
_RARE = 2.4
_NEAREST = 12
"""How many names on each side of a question are considered as its wrong options."""


@dataclass(frozen=True)
class Name:
    begin: int
    end: int
    text: str
    kind: tuple[str, ...]
    """Its type and its form. Empty when either is in doubt."""
    entry: Entity | None
    company: frozenset[str]
    """The stems of the rest of its sentence."""


class Cast:
    """Names heard in a tragedy are left out, so that no victim becomes a wrong option."""

    def __init__(self, show: Show) -> None:
        self.show, self.reading = show, text_of(show.document)
        self._linked = {(one.begin, one.end): one.entry for one in show.mentions}
        self._dictionary = get_language(show.language).lexicon
        self._heard = Counter(show.text[span.begin : span.end] for span in show.spans("names"))
        self._peers = cache(self._look_up_peers)
        titles = Layer("titles", spans=list(self._titles()))
        spans = titles.spans + [span for span in show.spans("names") if not titles.at(span.end - 1)]
        spans.sort(key=lambda span: span.begin)
        self.names = [self._name(span) for span in spans if not is_tragic(show, span.begin, span.end)]
        self._kinds: dict[tuple[str, ...], list[Name]] = defaultdict(list)
        self._company: dict[str, set[frozenset[str]]] = defaultdict(set)
        for name in self.names:
            if not self._company[name.text]:
                self._kinds[name.kind].append(name)
            if len(self._company[name.text]) < _NEAREST:
                self._company[name.text].add(name.company)

    def wrong(self, name: Name, sentence: str, chance: random.Random) -> list[str]:
        """Names of its kind from near by in the show. For a place, those from its own part of the world come first."""
        kind = self._kinds[name.kind]
        index = bisect_left(kind, name.begin, key=lambda other: other.begin)
        near = sorted(kind[max(index - _NEAREST, 0) : index + _NEAREST], key=lambda one: abs(one.begin - name.begin))
        others = [other for other in near if _is_alike(other, name) and not self._might_fit(other, name)]
        others = others[: WRONG + 2]
        chance.shuffle(others)
        neighbours = []
        if name.entry and (area := _area(name.entry)):
            peers = self._like(name, name.entry, area)
            neighbours = [other.text for other in others if other.entry and _area(other.entry) == area]
            neighbours += chance.sample(peers, len(peers))
        return _distinct(neighbours + [other.text for other in others], f"{name.text} {sentence}")

    def people(self) -> list[str]:
        return [name.text for name in self._kinds["person", ""]]

    def _might_fit(self, other: Name, name: Name) -> bool:
        """It is the same one by another name, or the programme says much the same of it."""
        if name.entry and other.entry and name.entry.id == other.entry.id:
            return True
        if _initials(other.text) == name.text or _initials(name.text) == other.text:
            return True
        return any(
            len(company & name.company) >= max(2, len(name.company) / 2) for company in self._company[other.text]
        )

    def _like(self, name: Name, entry: Entity, area: tuple[str, str]) -> list[str]:
        """Places of the same area, about as well known, that fit the same words."""
        language = self.show.language
        if name.text != entry.label(language) or name.kind[1] or (entry.type == "country" and language == "fr"):
            return []
        peers = sorted(self._peers(*area, entry.type), key=lambda peer: abs(peer.popularity - entry.popularity))
        labels = [label for peer in peers if peer.id != entry.id and (label := peer.label(language))]
        plain = [label for label in labels if label.count(" ") <= name.text.count(" ") and "," not in label]
        return [label for label in plain if not self.reading.language.pattern("with_article").search(fold(label))][:8]

    def _look_up_peers(self, within: str, area: str, type: str) -> list[Entity]:
        found = self.show.knowledge.having(within, area, limit=40)
        return [
            one for one in found if one.type == type and (type == "city" or SOVEREIGN_STATE in one.items(INSTANCE_OF))
        ]

    def _titles(self) -> Iterator[Span]:
        """As in `a website called "Open Shelf"`."""
        for cue in self.reading.language.pattern("naming").finditer(self.reading.folded):
            if (title := _TITLE.match(self.reading.text, cue.end())) and title[1].count(" ") < 4:
                yield Span(*title.span(1), {"type": "title"})

    def _name(self, span: Span) -> Name:
        sentence = self.show.document.layers["sentences"].at(span.begin) or span
        words = self.reading.tokens(sentence.begin, sentence.end)
        company = frozenset(word.stem for word in words if word.stem and not span.begin <= word.begin < span.end)
        text = " ".join(self.show.text[span.begin : span.end].split())
        entry = self._linked.get((span.begin, span.end))
        before = [word.key for word in words if word.end <= span.begin][-1:]
        article = before[0] if before and before[0] in self.reading.language.words("determiners") else ""
        after = [word for word in words if word.begin >= span.end][:1]
        if after and after[0].stem and article == "the":
            article = ""  # It belongs to the next noun, as in "the Leeds office".
        type = self._type(span, text, entry)
        if type == "place" and not entry and before and before[0] in self.reading.language.words("locating"):
            type = "city" if self._heard[text] > 1 else ""
        if type == "country" and self.show.language == "fr":
            article = "".join(before)  # "en France", but "au Japon".
        return Name(span.begin, span.end, text, (type, article) if type else (), entry, company)

    @cached_property
    def _bodies(self) -> set[str]:
        """Initials that are heard as an institution's are: "at MIT", "the FBI"."""
        return {
            self.show.text[span.begin : span.end]
            for span in self.show.spans("names")
            for word in self.reading.tokens(span.begin - 4, span.begin)[-1:]
            for after in self.reading.tokens(span.end, span.end + 2)[:1]
            if word.key in ("at", "bei") or (word.key in self.reading.language.words("definite") and not after.stem)
        }

    def _is_misspelt(self, surname: str) -> bool:
        """Never seen, but one letter short of a well-known word or name."""
        zipf = self._dictionary.zipf
        longer = (
            surname[:at] + letter + surname[at:] for at in range(1, len(surname)) for letter in string.ascii_lowercase
        )
        return zipf(surname) < _RARE and any(zipf(word) >= _RARE + 0.3 for word in longer)

    def _is_role(self, span: Span) -> bool:
        return bool(self.reading.opens_with("role", span.begin, span.end))

    def _type(self, span: Span, text: str, entry: Entity | None) -> str:
        type = entry.type if entry and span.features["type"] != "title" else span.features["type"]
        if self.reading.find("private", span.begin, span.end):
            return ""
        if type != "title" and (self._dictionary.is_nationality(text.lower()) or self._is_role(span)):
            return ""
        if type == "person":
            known = entry is not None or self._dictionary.is_given_name(text.split()[0].lower())
            surname = entry is not None or not all(map(self._dictionary.is_ordinary, text.lower().split()))
            shaped = 2 <= len(text.split()) <= 4 and not text.split()[-1].isupper()
            sure = entry is not None or self._heard[text] > 1 or not self._is_misspelt(text.split()[-1].lower())
            return "person" if shaped and known and surname and sure else ""
        if type in ("city", "country", "region", "title"):
            return str(type)
        if _COINED.fullmatch(text):
            return "" if self._dictionary.is_in_dictionary(text.lower()) else "coined"
        if text.isalpha() and text.isupper() and 3 <= len(text) <= 5:
            return "" if text in string.ascii_uppercase else "body" if text in self._bodies else "initials"
        if type == "organisation" and not entry and all(map(self._dictionary.is_ordinary, text.lower().split())):
            return ""
        if type == "organisation" and self.reading.find("school", span.begin, span.end):
            return "school"
        return str(type) if type in ("organisation", "work", "event") or (type == "place" and " " in text) else ""


def other_speakers(speaker: str, others: list[str], quote: str, chance: random.Random) -> list[str]:
    """People whose names have the speaker's form. None if the quote names its own speaker."""
    alike = [other for other in chance.sample(others, len(others)) if (" " in other) == (" " in speaker)]
    return [] if _parts(speaker) & _parts(quote) else _distinct(alike, f"{speaker} {quote}")


def _is_alike(other: Name, name: Name) -> bool:
    """Not known to be another sort of thing, and near enough in length to give nothing away."""
    if name.kind[0] in ("initials", "body", "coined"):
        sorts = {one.entry.type for one in (name, other) if one.entry}
        if len(sorts) > 1 or name.text[0].islower() != other.text[0].islower():
            return False
    shorter, longer = sorted((len(other.text), len(name.text)))
    return longer <= max(1.6 * shorter, shorter + 6)


def _area(entry: Entity) -> tuple[str, str] | None:
    """A city's country or a country's continent, as a property and its value."""
    within = {"city": COUNTRY, "country": CONTINENT}.get(entry.type)
    return next(((within, area) for area in entry.items(within)), None) if within else None


def _parts(text: str) -> set[str]:
    return {part.strip('.,!?"“”').removesuffix("'s") for part in fold(text).split() if len(part) > 2} - {"the", "and"}


def _initials(text: str) -> str:
    return "".join(part[0] for part in text.split() if part[0].isupper())


def _distinct(names: list[str], beside: str) -> list[str]:
    """The first few that share no word with the question, the answer or each other."""
    taken = _parts(beside)
    chosen: list[str] = []
    for name in names:
        if len(chosen) < WRONG and _parts(name) and taken.isdisjoint(_parts(name)):
            chosen.append(name)
            taken |= _parts(name)
    return chosen
