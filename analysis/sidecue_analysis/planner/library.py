"""Keeps each description's closure on disk, so that reasoning runs once and a warm start imports no RDF library."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from sidecue_analysis.cache import cached
from sidecue_analysis.planner.model import Description, Ontology, Pattern
from sidecue_core.errors import SidecueError

CACHE_VERSION = 1
"""Raise this whenever the model or the reasoning changes. Each version has its own folder, and reads no other."""

MAX_CHARACTERS = 65_536

T = TypeVar("T")


class Library:
    """Reads descriptions and goals against one ontology. A file of the cache is named by all that went into it."""

    def __init__(self, ontology: str, folder: Path) -> None:
        self._folder = folder / f"v{CACHE_VERSION}"
        self._salt = hashlib.sha256(ontology.encode()).hexdigest()
        self.ontology = self._cached(Ontology, "", "", lambda: _turtle().read_ontology(ontology))

    def describe(self, name: str, text: str) -> Description:
        return self._cached(Description, name, text, lambda: _turtle().read_description(name, text, self.ontology))

    def goal(self, text: str) -> Pattern:
        return self._cached(Pattern, "", text, lambda: _turtle().read_goal(text, self.ontology))

    def _cached(self, kind: type[T], name: str, text: str, read: Callable[[], T]) -> T:
        if len(text) > MAX_CHARACTERS:
            raise SidecueError(f"longer than the limit of {MAX_CHARACTERS:,} characters")
        key = hashlib.sha256(ascii((self._salt, kind.__name__, name, text)).encode()).hexdigest()
        return cached(self._folder / f"{key[:32]}.json", kind, read)


def _turtle() -> ModuleType:
    from sidecue_analysis.planner import turtle

    return turtle
