"""The names that the recogniser is told to expect: from name captions, the glossary and the metadata."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from sidecue_analysis.document import Document
from sidecue_analysis.knowledge import Knowledge, name_key
from sidecue_analysis.lang import get_language
from sidecue_analysis.layers import OnScreen

MAX_NAMES = 2000
_NEAR = 60.0
_NAMING = ("actor", "author", "contributor", "creator", "director", "keywords", "about", "contentLocation")
_PROSE = ("name", "headline", "description")
_CAPITALISED = re.compile(r"[^\W\d_][\w'’-]*|[^\w\s]")


class Vocabulary(Struct, frozen=True):
    """`shown` has the time of each name caption. `given` is in order, the hardest to guess first."""

    shown: list[tuple[float, str]]
    given: list[str]

    def around(self, start: float, end: float) -> list[str]:
        """The prompt has little room, so the names on screen at about this time come first."""
        near = [name for time, name in self.shown if start - _NEAR <= time <= end + _NEAR]
        names: dict[str, str] = {}
        for name in (*near, *self.given, *(name for _, name in self.shown)):
            names.setdefault(name_key(name), name)
        return list(names.values())


def expected_names(document: Document, knowledge: Knowledge) -> Vocabulary:
    shown = [(span.start, span.name) for span in document.select(OnScreen) if span.name]
    given = [entry.name for entry in knowledge.glossary()]
    given += [name for key in _NAMING for name in _texts(document.metadata.get(key))]
    given += [name for key in _PROSE for text in _texts(document.metadata.get(key)) for name in _names_in(text[:5000])]
    given = [name for name in dict.fromkeys(given) if len(name) <= 60 and name_key(name)][:MAX_NAMES]
    return Vocabulary(
        shown, sorted(given, key=lambda name: min(map(get_language("en").lexicon.zipf, name_key(name).split())))
    )


def _texts(value: Any) -> Iterator[str]:
    for each in value if isinstance(value, list) else [value]:
        if isinstance(text := each.get("name") if isinstance(each, dict) else each, str):
            yield text


def _names_in(text: str) -> Iterator[str]:
    """Runs of capitalised words that are not all ordinary ones, as those of a title in title case are."""
    run: list[str] = []
    for word in [*_CAPITALISED.findall(text), "."]:
        if word[0].isupper() and word.replace("-", "").replace("'", "").isalpha():
            run.append(word)
            continue
        if not all(get_language("en").lexicon.is_ordinary(one.lower()) for one in run):
            yield " ".join(run)
        run = []
