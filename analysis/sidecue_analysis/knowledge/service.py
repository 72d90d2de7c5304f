"""What the online sources share: asking each thing once, keeping the answer, and carrying on when a service is down."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable

from sidecue_analysis.knowledge.database import batches
from sidecue_analysis.knowledge.records import Change, changing
from sidecue_analysis.knowledge.store import StoredKnowledge
from sidecue_analysis.knowledge.web import ServiceDown, Web, host_of
from sidecue_core.errors import SidecueError, Warn

FRESH_SECONDS = 30 * 24 * 3600
MAX_ASKED = 2000
MAX_NAME_LENGTH = 120
PROGRESS_SECONDS = 5

Save = Callable[[Change], object]


class Service(ABC):
    def __init__(self, store: StoredKnowledge, web: Web, warn: Warn) -> None:
        self.store = store
        self.web = web
        self.warn = warn
        self._down: set[str] = set()

    @abstractmethod
    def fetch_names(self, names: Collection[str], language: str) -> None: ...

    @abstractmethod
    def fetch_facts(self, ids: Collection[str], language: str) -> None: ...

    def ask(
        self,
        url: str,
        about: str,
        keys: Iterable[str],
        size: int,
        fetch: Callable[[list[str]], Save],
        most: int = MAX_ASKED,
    ) -> None:
        """Fetch, in batches, what `url` has not been asked lately. Each batch is saved whole, as it comes."""
        database, topic = self.store.database, f"{url} {about}"
        wanted = list(dict.fromkeys(keys))
        if len(wanted) > most:
            self.warn(f"{host_of(url)} is asked about the first {most:,} of {len(wanted):,} {about.split()[0]} only")
        known = database.memos(topic, wanted[:most], FRESH_SECONDS)
        unknown, told = [key for key in wanted[:most] if key not in known], time.monotonic()
        for number, batch in enumerate(batches(unknown, size)):
            if url in self._down:
                return
            if time.monotonic() - told >= PROGRESS_SECONDS:
                self.web.say(f"asking {host_of(url)}: {number * size:,} of {len(unknown):,} {about.split()[0]}")
                told = time.monotonic()
            try:
                save = fetch(batch)
                with changing(database) as change:
                    save(change)
                    database.remember(topic, dict.fromkeys(batch, b""))
            except (ServiceDown, SidecueError) as error:
                self._give_up(url, str(error))
            except (ValueError, RecursionError) as error:
                self._give_up(url, f"its reply is not of the expected form ({error})")

    def _give_up(self, url: str, cause: str) -> None:
        self._down.add(url)
        self.warn(f"{host_of(url)} is unavailable: {cause}. Carrying on with what is already known")


def askable(names: Iterable[str]) -> list[str]:
    """The names on one line each, without those that cannot be a title."""
    tidy = (" ".join(name.split()) for name in names)
    return [
        name
        for name in tidy
        if 1 < len(name) <= MAX_NAME_LENGTH and name.isprintable() and not any(mark in name for mark in "#<>[]|{}")
    ]
