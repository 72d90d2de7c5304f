"""All that the desk asks of the analysers, the archive and the knowledge. It lives in a child process."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec.json import encode

from sidecue_core.errors import SidecueError, Warn

if TYPE_CHECKING:
    from sidecue_analysis.knowledge import Knowledge
    from sidecue_analysis.search import Index
    from sidecue_analysis.store import Store
    from sidecue_server.desk.messages import ArchiveState

MAX_SHOWN_TEXT = 200_000


@dataclass(frozen=True)
class Sources:
    """It must pickle."""

    data: Path
    store: str | Path
    index: str | Path
    index_queue: str
    open_knowledge: "Callable[[], AbstractContextManager[Knowledge]]"


class Researcher:
    """Imports are late, so that neither the server nor a process that only searches loads the analysers."""

    def __init__(self, sources: Sources, warn: Warn) -> None:
        self._sources, self._warn = sources, warn
        self._stack = ExitStack()

    @cached_property
    def _store(self) -> "Store":
        from sidecue_analysis.store import open_store

        return open_store(self._sources.store)

    @cached_property
    def _index(self) -> "Index":
        from sidecue_analysis.search import open_index

        return open_index(self._sources.index)

    @cached_property
    def _knowledge(self) -> "Knowledge":
        return self._stack.enter_context(self._sources.open_knowledge())

    def suggest(self, text: str) -> bytes:
        """The names need no archive, so they still come while it is out of reach."""
        from sidecue_analysis.analyser import Context
        from sidecue_analysis.store import Unavailable
        from sidecue_server.desk.reading import read
        from sidecue_server.desk.related import related

        if not any(map(str.isalpha, text)):
            return encode({"names": [], "related": {}})
        found = read(text, Context(knowledge=self._knowledge, data=self._sources.data, warn=self._warn))
        try:
            return encode({"names": found.names, "related": related(text, found, self._store, self._index)})
        except Unavailable as error:
            return encode({"names": found.names, "related": {}, "problem": str(error)})

    def search(self, body: bytes) -> bytes:
        from sidecue_server.desk.exploring import Asked, explore

        try:
            asked = msgspec.json.decode(body, type=Asked)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise SidecueError(str(error)[:300]) from error
        return encode(explore(asked, self._store, self._index, self._knowledge))

    def add_file(self, path: Path, name: str) -> bytes:
        from sidecue_server.desk.intake import add_file

        return encode(add_file(self._store, self._sources.data, path, name))

    def add_address(self, url: str, may_be_private: bool) -> bytes:
        from sidecue_server.desk.intake import add_address

        return encode(add_address(self._store, self._sources.data, url, may_be_private))

    def archive_state(self) -> "ArchiveState":
        from sidecue_server.desk.intake import archive_state

        return archive_state(self._store, self._sources.data, self._sources.index_queue)

    def land(self) -> bytes:
        from sidecue_server.desk.world import land_path

        return encode({"path": land_path(self._knowledge)})

    def text(self, item: str) -> bytes | None:
        if item not in self._store:
            return None
        found = self._store.results(item)
        text = found.text or found.description
        return encode({"text": text[:MAX_SHOWN_TEXT], "cut": len(text) > MAX_SHOWN_TEXT})

    def media(self, item: str) -> str | None:
        path = self._store.item(item).files.get("media") if item in self._store else None
        return path if path and Path(path).is_file() else None
