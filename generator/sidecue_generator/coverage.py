"""The broadcaster's own stories, and how close each is to a passage of the show."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from sidecue_analysis.document import TRANSCRIPT
from sidecue_analysis.lang import frequencies, get_language
from sidecue_analysis.search import Index, Query
from sidecue_analysis.store import Mentioned, NoSuchItem, Results, Store

CANDIDATES = 10
SEARCHED_ENTITIES = 3
MAX_COMPARED = 200_000
COPIED = 0.4
"""Two texts are near duplicates when this share of the shorter one's runs of four words is in the other."""
HALF_LIFE_DAYS = 180

_NO_STORIES = ("CollectionPage", "SocialMediaPosting")
_WORD = re.compile(r"[^\W_]+")
_COMMON, _RARE = 5.5, 3.0
"""Zipf frequencies: a word this common says nothing, and all that are rarer than this say as much."""


@dataclass(frozen=True)
class Coverage:
    """An archive to find related stories in. `own_urls` are the show's own pages, which are never linked to."""

    store: Store
    index: Index
    own_urls: tuple[str, ...] = ()

    def near(self, text: str, entities: list[Mentioned]) -> Iterator[str]:
        """The items with the most similar text, and the newest about each of the main entities."""
        yield from (hit.id for hit in self.index.similar(text, limit=2 * CANDIDATES))
        for entity in entities[:SEARCHED_ENTITIES]:
            query = Query(filters=[("entity", entity.id)], sort="newest", limit=CANDIDATES)
            yield from (hit.id for hit in self.index.search(query).hits)

    def story(self, item: str) -> Results | None:
        """The item, if it is a story that viewers can be sent to: not a front page or a post, and with an address."""
        with suppress(NoSuchItem):
            results = self.store.results(item)
            public = results.url and _plain(results.url) not in map(_plain, self.own_urls)
            if public and self.store.document(item, [TRANSCRIPT]).metadata.get("@type") not in _NO_STORIES:
                return results
        return None


def _plain(url: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?", "", url.strip().lower()).partition("#")[0].rstrip("/")


class Profile:
    """A text as it is compared: its words weighed by their rarity in the language, and its entities."""

    def __init__(self, text: str, entities: list[Mentioned], language: str) -> None:
        self._words = _WORD.findall(text[:MAX_COMPARED].casefold())
        self._language = language
        self.entities = _unit({entity.id: 1 + math.log(entity.count) for entity in entities})

    @cached_property
    def terms(self) -> dict[str, float]:
        zipf = frequencies(self._language, _RARE)
        words = [word for word in self._words if zipf.get(word, 0) < _COMMON and len(word) > 2 and word.isalpha()]
        stemmed = list(map(get_language(self._language).stem, words))
        counts, rarity = Counter(stemmed), dict[str, float]()
        for word, stem in zip(words, stemmed, strict=True):
            rarity[stem] = min(rarity.get(stem, _COMMON), _COMMON - zipf.get(word, _RARE))
        return _unit({stem: (1 + math.log(count)) * rarity[stem] for stem, count in counts.items()})

    @cached_property
    def _runs(self) -> set[int]:
        return set(map(hash, zip(self._words, self._words[1:], self._words[2:], self._words[3:], strict=False)))

    def copies(self, other: "Profile") -> bool:
        return len(self._runs & other._runs) >= COPIED * min(len(self._runs), len(other._runs))


def _unit(weights: dict[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values())
    return {key: weight / length for key, weight in weights.items()}


def cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other.get(key, 0.0) for key, weight in one.items())


def freshness(published: str, today: datetime.date) -> float:
    """1 on the show's day, and half of that for each half-life before or after it. A story with no date is old."""
    middle = published + "0000-07-15"[len(published) :]
    try:
        return float(0.5 ** (abs((today - datetime.date.fromisoformat(middle)).days) / HALF_LIFE_DAYS))
    except ValueError:
        return 0.0
