"""The names in a show, sorted into kinds whose members could stand in for one another."""

import random
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from sidecue_analysis.document import Span
from sidecue_analysis.knowledge import Entity
from sidecue_analysis.knowledge.entity import CONTINENT, COUNTRY, INSTANCE_OF, SOVEREIGN_STATE
from sidecue_analysis.lexicon import fold, reading_of
from sidecue_generator.programme.common import is_tragic
from sidecue_generator.show import Show

WRONG = 3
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
        self.show, self.reading = show, reading_of(show.document)
        self._linked = {(one.begin, one.end): one.entry for one in show.mentions}
        self._peers = cache(self._look_up_peers)
        self.names = [self._name(span) for span in show.spans("names") if not is_tragic(show, span.begin, span.end)]
        self.counts = Counter(part for name in self.names for part in _parts(name.text))
        self._kinds: dict[tuple[str, ...], list[Name]] = defaultdict(list)
        self._company: dict[str, set[frozenset[str]]] = defaultdict(set)
        for name in self.names:
            if not self._company[name.text]:
                self._kinds[name.kind].append(name)
            if len(self._company[name.text]) < _NEAREST:
                self._company[name.text].add(name.company)

    def wrong(self, name: Name, sentence: str, chance: random.Random) -> list[str]:
        """Names of its kind from near by in the show, then places like it from the knowledge."""
        kind = self._kinds[name.kind]
        index = bisect_left(kind, name.begin, key=lambda other: other.begin)
        near = sorted(kind[max(index - _NEAREST, 0) : index + _NEAREST], key=lambda one: abs(one.begin - name.begin))
        others = [other.text for other in near if not self._might_fit(other, name)][: WRONG + 2]
        chance.shuffle(others)
        if name.entry and name.entry.type in ("city", "country"):
            peers = self._like(name, name.entry)
            others += chance.sample(peers, len(peers))
        return _distinct(others, f"{name.text} {sentence}")

    def other_speakers(self, speaker: str, speakers: list[str], quote: str, chance: random.Random) -> list[str]:
        """People whose names have the speaker's form: first those who also speak."""
        if _parts(speaker) & _parts(quote):
            return []
        people = [name.text for name in self._kinds["person", ""][: 4 * _NEAREST]]
        others = [other for group in (speakers[: 4 * _NEAREST], people) for other in chance.sample(group, len(group))]
        return _distinct([other for other in others if (" " in other) == (" " in speaker)], f"{speaker} {quote}")

    def _might_fit(self, other: Name, name: Name) -> bool:
        """It is the same one by another name, or the programme says much the same of it."""
        if name.entry and other.entry and name.entry.id == other.entry.id:
            return True
        if _initials(other.text) == name.text or _initials(name.text) == other.text:
            return True
        return any(
            len(company & name.company) >= max(2, len(name.company) / 2) for company in self._company[other.text]
        )

    def _like(self, name: Name, entry: Entity) -> list[str]:
        """Cities of its country or countries of its continent, about as well known, that fit the same words."""
        language = self.show.language
        if name.text != entry.label(language) or name.kind[1] or (entry.type == "country" and language == "fr"):
            return []
        within = COUNTRY if entry.type == "city" else CONTINENT
        peers = [peer for area in entry.items(within)[:1] for peer in self._peers(within, area, entry.type)]
        peers.sort(key=lambda peer: abs(peer.popularity - entry.popularity))
        labels = [label for peer in peers if peer.id != entry.id and (label := peer.label(language))]
        plain = [label for label in labels if label.count(" ") <= name.text.count(" ")]
        return [label for label in plain if not self.reading.lexicon.pattern("with_article").search(fold(label))][:8]

    def _look_up_peers(self, within: str, area: str, type: str) -> list[Entity]:
        found = self.show.knowledge.having(within, area, limit=40)
        return [
            one for one in found if one.type == type and (type == "city" or SOVEREIGN_STATE in one.items(INSTANCE_OF))
        ]

    def _name(self, span: Span) -> Name:
        sentence = self.show.document.layers["sentences"].at(span.begin) or span
        words = self.reading.words(sentence.begin, sentence.end)
        company = frozenset(word.stem for word in words if word.stem and not span.begin <= word.begin < span.end)
        text = " ".join(self.show.text[span.begin : span.end].split())
        entry = self._linked.get((span.begin, span.end))
        before = [word.key for word in words if word.end <= span.begin][-1:]
        article = before[0] if before and before[0] in self.reading.lexicon.words("determiners") else ""
        type = self._type(span, text, entry)
        if type == "country" and self.show.language == "fr":
            article = "".join(before)  # "en France", but "au Japon".
        return Name(span.begin, span.end, text, (type, article) if type else (), entry, company)

    def _type(self, span: Span, text: str, entry: Entity | None) -> str:
        type = entry.type if entry else span.features["type"]
        if self.reading.find("private", span.begin, span.end) or self.reading.find("role", span.begin, span.end):
            return ""
        if type == "person":
            return "person" if 2 <= len(text.split()) <= 4 else ""
        if type in ("city", "country", "region"):
            return str(type)
        if text.isalpha() and text.isupper() and 3 <= len(text) <= 5:
            return f"short {type}"
        return str(type) if type in ("organisation", "work", "event") or (type == "place" and " " in text) else ""


def _parts(text: str) -> set[str]:
    return {part.strip('.,!?"“”').removesuffix("'s") for part in fold(text).split() if len(part) > 2} - {"the", "and"}


def _initials(text: str) -> str:
    return "".join(part[0] for part in text.split() if part[0].isupper())


def _distinct(names: list[str], beside: str) -> list[str]:
    """The first few that share no word with the question, the answer or each other."""
    taken, chosen = _parts(beside), []
    for name in names:
        if len(chosen) < WRONG and _parts(name) and taken.isdisjoint(_parts(name)):
            chosen.append(name)
            taken |= _parts(name)
    return chosen
