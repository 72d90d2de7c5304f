"""Where sessions are kept: the guarantees that SQLite and Valkey both give."""

import asyncio
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple, Protocol

from sidecue_server.live.batcher import Batcher
from sidecue_server.live.events import Entry, Event, Removed, Settled
from sidecue_server.live.records import Answer, Pulse, SessionRecord, Show, ViewerRecord

LOG_PAGE = 1000
VIEWER_PAGE = 250
SESSION_PAGE = 1000
AUDIENCE_STEP_MS = 10_000
NODE_MEMORY_MS = 90 * 86_400_000

Part = Literal["cues", "captions"]
NewViewer = tuple[str, str, str, int]
"""A session's uid, the viewer's id and name, and the session's capacity."""
NewAnswer = tuple[str, str, str, int, int]
"""A session's uid, the cue, the viewer, the choice and its points."""
Handle = Callable[[bytes], Awaitable[bytes]]


class Report(NamedTuple):
    """How many viewers a session has on this node, and its open questions."""

    uid: str
    viewers: int
    cues: list[str]


class Follower(Protocol):
    """Hears what other nodes do to a session."""

    def heard(self, entry: Entry) -> None:
        """Entries can be missed, and repeated."""

    def pulsed(self, pulse: Pulse) -> None: ...

    def doubt(self, *, lost: bool = False) -> None:
        """The session may have been deleted, or entries missed or lost. `lost`: so may viewers and answers."""


class Broker(ABC):
    """A call that returns has been stored. One that raises UnavailableError may or may not have been."""

    shared = False
    """Whether there may be other nodes."""

    def __init__(self) -> None:
        self.node = secrets.token_hex(4)
        self._joins = Batcher(self._add_viewers, 1000)
        self._finds = Batcher(self._find_viewers, VIEWER_PAGE)
        self._answers = Batcher(self._add_answers, 2000)

    def now(self) -> float:
        """Unix milliseconds, on a clock that all nodes share."""
        return time.time() * 1000

    def add_viewer(self, session: SessionRecord, viewer: str, name: str) -> asyncio.Future[bool]:
        """False if the session is full."""
        return self._joins.submit((session.uid, viewer, name, session.capacity))

    def find_viewer(self, uid: str, viewer: str) -> asyncio.Future[ViewerRecord | None]:
        return self._finds.submit((uid, viewer))

    def add_answer(self, answer: NewAnswer) -> asyncio.Future[Answer | None]:
        """The answer that stands, which is the viewer's first. None if there is none and the question is settled."""
        return self._answers.submit(answer)

    async def append(self, uid: str, seq: int, event: Event) -> Entry | None:
        """Make `event` entry number `seq`, or return None if the log does not end just before that.

        `Settled` and `Removed` change the scores in the same atomic step, after every answer that this node has
        submitted. Other events may be stored a moment later, but before any viewer or answer that follows them.
        """
        if isinstance(event, Settled | Removed):
            await self._answers.flush()
        return await self._append(uid, seq, event)

    async def on_one_node(self, uid: str, errand: bytes, handle: Handle, seconds: float) -> bytes:
        """Run `handle` on the node that ran the session's earlier errands, while it lives. Nodes have one `handle`."""
        return await handle(errand)

    async def hear_out(self) -> None:  # noqa: B027
        """Wait until followers have been told all that other nodes have done so far, unless the broker is away."""

    @abstractmethod
    async def start(self) -> None:
        """Raises SidecueError if the broker cannot be used."""

    @abstractmethod
    async def stop(self) -> None: ...

    @abstractmethod
    async def beat(self, playing: bool) -> None:
        """Called once a second, to record that this node is alive. `playing` says whether any timeline runs."""

    @abstractmethod
    def lost_at(self, node: str, known_at: float) -> float | None:
        """When another node was last alive, if it is dead. It was alive at `known_at`."""

    @abstractmethod
    async def add_show(self, show: Show, parts: dict[Part, bytes]) -> None: ...

    @abstractmethod
    async def update_show(self, show: Show) -> None: ...

    @abstractmethod
    async def show(self, show: str) -> Show | None: ...

    @abstractmethod
    async def show_part(self, show: str, part: Part) -> bytes | None: ...

    @abstractmethod
    async def shows(self) -> list[Show]: ...

    @abstractmethod
    async def delete_show(self, show: str) -> bool:
        """False if a session uses it."""

    @abstractmethod
    async def add_session(self, session: SessionRecord) -> bool:
        """False if its code is taken, in any letter case, or its show is gone."""

    @abstractmethod
    async def session(self, code: str) -> SessionRecord | None: ...

    @abstractmethod
    async def sessions(self, before: float, limit: int, skip: int = 0) -> list[SessionRecord]:
        """Those last active before a time, the most recent first."""

    async def find_sessions(self, wanted: Callable[[SessionRecord], bool], limit: int) -> list[SessionRecord]:
        """The most recent of those that are wanted, however many others there are."""
        found: dict[str, SessionRecord] = {}
        skip = 0
        while len(found) < limit and (page := await self.sessions(self.now() + 1000, SESSION_PAGE, skip)):
            found |= {one.uid: one for one in page if wanted(one)}
            skip += len(page)
        return list(found.values())[:limit]

    @abstractmethod
    async def delete_session(self, session: SessionRecord) -> None: ...

    @abstractmethod
    async def read(self, uid: str, after: int) -> list[Entry]:
        """Up to LOG_PAGE entries."""

    @abstractmethod
    async def follow(self, uid: str, follower: Follower | None) -> None:
        """Start telling `follower` about a session, or with None, stop."""

    @abstractmethod
    async def rename(self, uid: str, viewer: str, name: str) -> None: ...

    @abstractmethod
    async def answers(self, uid: str, cue: str, viewers: list[str]) -> list[Answer | None]: ...

    @abstractmethod
    async def viewers(self, uid: str, offset: int) -> list[ViewerRecord]:
        """Up to VIEWER_PAGE viewers, in order of joining."""

    @abstractmethod
    async def report(self, reports: list[Report]) -> list[Pulse]:
        """Mark the sessions as active, record their audience, and tell their followers on other nodes."""

    @abstractmethod
    async def audience(self, uid: str) -> list[tuple[int, int]]:
        """Times and numbers of connected viewers, in order."""

    @abstractmethod
    async def _append(self, uid: str, seq: int, event: Event) -> Entry | None: ...

    @abstractmethod
    async def _add_viewers(self, viewers: list[NewViewer]) -> list[bool]: ...

    @abstractmethod
    async def _find_viewers(self, viewers: list[tuple[str, str]]) -> list[ViewerRecord | None]: ...

    @abstractmethod
    async def _add_answers(self, answers: list[NewAnswer]) -> list[Answer | None]: ...
