"""Where sessions are kept: the guarantees that SQLite and Valkey both give, as five small interfaces.

A call that returns has been stored. One that raises UnavailableError may or may not have been.
"""

import asyncio
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from sidecue_server.live.batcher import Batcher
from sidecue_server.live.events import Entry, Event
from sidecue_server.live.lag import NO_LAG, Lag
from sidecue_server.live.records import NEVER, Answer, Leaders, Pulse, SessionRecord, Show, Team, ViewerRecord

LOG_PAGE = 1000
VIEWER_PAGE = 250
SESSION_PAGE = 1000
JOIN_BATCH = 1000
ANSWER_BATCH = 2000
CROWD_BATCH_SECONDS = 0.025
ARRIVALS = 30
MAX_TEAM_SIZE = 200
AUDIENCE_STEP_MS = 10_000
NODE_MEMORY_MS = 90 * 86_400_000

Part = Literal["cues", "captions", "fingerprint"]
Admission = Literal["joined", "taken", "full"]
Exceptions = dict[str, Answer | None]
"""The viewers for whom an answer does not stand, each with their first one. None if they are late or gone."""
Handle = Callable[[bytes], Awaitable[bytes]]


class Alike(NamedTuple):
    """Up to ANSWER_BATCH different viewers who gave one answer.

    With `seq`, the node knows that they all played when the log ended there. While it still does, none is looked up.
    """

    uid: str
    cue: str
    choice: int
    points: int
    viewers: list[str]
    seq: int = -1


class NewViewer(NamedTuple):
    """One who is `known` has their name from a series, so it is not checked, and may have joined already."""

    uid: str
    capacity: int
    id: str
    name: str
    lag: Lag = NO_LAG
    known: bool = False
    returning: bool = False


class Erasure(NamedTuple):
    """Viewers who lose their name, answers, points and team. With `ban`, a record stays to refuse their token."""

    viewers: Sequence[str]
    ban: bool = False


class Report(NamedTuple):
    """How many viewers a session has on this node, its open questions, and its series."""

    uid: str
    viewers: int
    cues: list[str]
    series_uid: str | None = None


class Follower(Protocol):
    """Hears what other nodes do to a session."""

    def heard(self, entry: Entry) -> None:
        """Entries can be missed, and repeated."""

    def pulsed(self, pulse: Pulse) -> None: ...

    def renamed(self, viewer: str) -> None: ...

    def resync(self, *, lost: bool = False) -> None:
        """The session may have been deleted, or entries missed or lost. `lost`: so may viewers and answers."""


class ShowStore(ABC):
    """Shows, and their large parts. Cues and captions never change."""

    @abstractmethod
    async def add_show(self, show: Show, parts: dict[Part, bytes]) -> None: ...

    @abstractmethod
    async def update_show(self, show: Show) -> None: ...

    @abstractmethod
    async def show(self, show: str) -> Show | None: ...

    @abstractmethod
    async def show_part(self, show: str, part: Part) -> bytes | None: ...

    @abstractmethod
    async def put_show_part(self, show: str, part: Part, data: bytes) -> None:
        """Add or replace a part, unless the show is gone."""

    @abstractmethod
    async def shows(self) -> list[Show]: ...

    @abstractmethod
    async def delete_show(self, show: str) -> bool:
        """False if a session uses it."""


class SessionStore(ABC):
    """Sessions and series, which share one space of codes. A series counts as active when an episode does."""

    @abstractmethod
    async def add_session(self, session: SessionRecord) -> bool:
        """False if its code is taken, in any letter case, or its show or series is gone."""

    @abstractmethod
    async def session(self, code: str) -> SessionRecord | None: ...

    @abstractmethod
    async def sessions(self, before: float, limit: int, skip: int = 0) -> list[SessionRecord]:
        """Those last active before a time, the most recent first. Series are among them."""

    @abstractmethod
    async def group(self, name: str) -> list[SessionRecord]:
        """Those with this name among their `groups`, in no order."""

    @abstractmethod
    async def delete_session(self, session: SessionRecord) -> None:
        """With all that is filed under its uid."""

    @abstractmethod
    async def report(self, reports: list[Report]) -> list[Pulse]:
        """Mark the sessions as active, record their audience, and tell their followers on other nodes."""

    @abstractmethod
    async def audience(self, uid: str) -> list[tuple[int, int]]:
        """Times and numbers of connected viewers, in order."""

    @abstractmethod
    async def revoke(self, holders: list[str]) -> None:
        """End the host keys that were issued to these holders, for good."""

    @abstractmethod
    async def revoked(self, holders: list[str]) -> list[str]:
        """Those of them whose keys were revoked."""

    async def find_sessions(self, wanted: Callable[[SessionRecord], bool], limit: int) -> list[SessionRecord]:
        """The most recent of those that are wanted, however many others there are. Series are left out."""
        found: dict[str, SessionRecord] = {}
        skip = 0
        while len(found) < limit and (page := await self.sessions(NEVER, SESSION_PAGE, skip)):
            found |= {one.uid: one for one in page if not one.is_series and wanted(one)}
            skip += len(page)
        return list(found.values())[:limit]


class Log(ABC):
    """Each session's events, in one order for all nodes."""

    @abstractmethod
    async def append(self, session: SessionRecord, seq: int, event: Event, out: Erasure | None = None) -> Entry | None:
        """Make `event` entry number `seq`, or return None if the log does not end just before that.

        `Settled` changes the scores, in the session's series too, and `Erased` carries out `out`. Each does so in the
        same atomic step, after every answer that this node has submitted. An event that `can_run_ahead` may be stored
        a moment later, but before any viewer or answer that follows it.
        """

    @abstractmethod
    async def read(self, uid: str, after: int) -> list[Entry]:
        """Up to LOG_PAGE entries."""

    @abstractmethod
    async def follow(self, uid: str, follower: Follower | None) -> None:
        """Start telling `follower` about a session, or with None, stop."""


class ViewerStore(ABC):
    """Who plays in a session or a series, and what they answered. The calls that a crowd makes are stored in groups."""

    def __init__(self) -> None:
        self._joins = Batcher(self._add_viewers, JOIN_BATCH, CROWD_BATCH_SECONDS)
        self._finds = Batcher(self._find_viewers, VIEWER_PAGE)
        self._lags = Batcher(self._set_lags, JOIN_BATCH, CROWD_BATCH_SECONDS)
        self._answers = Batcher(self._take_answers, ANSWER_BATCH)

    async def add_viewers(self, viewers: list[NewViewer]) -> list[Admission]:
        """A name is `taken` if another viewer has it, in any case of its ASCII letters."""
        return await self._joins.submit_all(viewers)

    def find_viewer(self, uid: str, viewer: str) -> asyncio.Future[ViewerRecord | None]:
        return self._finds.submit((uid, viewer))

    def set_lag(self, uid: str, viewer: str, lag: Lag) -> asyncio.Future[None]:
        return self._lags.submit((uid, viewer, lag))

    def add_answers(self, take: Callable[[], Alike], then: Callable[[Exceptions | Exception], None]) -> None:
        """`take` is called as the next batch begins, so more viewers can join until then. The first answer stands."""
        self._answers.call(take, then)

    async def _take_answers(self, takes: list[Callable[[], Alike]]) -> list[Exceptions]:
        return await self._add_answers([take() for take in takes])

    @abstractmethod
    async def _add_viewers(self, viewers: list[NewViewer]) -> list[Admission]: ...

    @abstractmethod
    async def _find_viewers(self, viewers: list[tuple[str, str]]) -> list[ViewerRecord | None]: ...

    @abstractmethod
    async def _set_lags(self, lags: list[tuple[str, str, Lag]]) -> list[None]: ...

    @abstractmethod
    async def _add_answers(self, groups: list[Alike]) -> list[Exceptions]: ...

    @abstractmethod
    async def rename(self, uids: Sequence[str], viewer: str, name: str) -> bool:
        """Rename a viewer in each of `uids`, and tell their followers. False if the name is taken in the first."""

    @abstractmethod
    async def answers(self, uid: str, cue: str, viewers: list[str]) -> list[Answer | None]: ...

    @abstractmethod
    async def has_answers(self, uid: str, cue: str) -> bool:
        """Counts every answer that this node has submitted."""

    @abstractmethod
    def viewers(self, uid: str) -> AsyncGenerator[list[ViewerRecord], None]:
        """Pages of those who were not removed, in order of joining. There is always one page, and any may be empty."""

    @abstractmethod
    async def leaders(self, uid: str) -> Leaders: ...


class SeasonStore(ABC):
    """What a series keeps besides its viewers."""

    @abstractmethod
    async def histogram(self, uid: str) -> dict[int, int]:
        """The number of viewers with each score above zero."""

    @abstractmethod
    async def returning(self, uid: str) -> int:
        """How many of an episode's viewers had joined the series before."""

    @abstractmethod
    async def erase_from_series(self, uid: str, out: Erasure) -> None: ...

    @abstractmethod
    async def set_team(self, uid: str, viewer: str, team: str | None, name: str | None = None) -> Admission | None:
        """Move a viewer to a team, which with `name` is founded. None if there is no such team.

        A team goes with its last member, and loses its name with its erased founder or any member who is banned.
        """

    @abstractmethod
    async def team(self, uid: str, team: str) -> Team | None: ...

    @abstractmethod
    async def keep_figures(self, uid: str, episode: str, figures: bytes) -> None:
        """Keep what is to outlast an episode."""

    @abstractmethod
    async def kept_figures(self, uid: str) -> list[bytes]: ...


class Broker(ShowStore, SessionStore, Log, ViewerStore, SeasonStore):
    """One node's access to all five, and what it knows of other nodes. `open_broker` makes one."""

    shared = False
    """Whether there may be other nodes."""

    def __init__(self) -> None:
        super().__init__()
        self.node = secrets.token_hex(4)

    @property
    def failing(self) -> bool:
        """Whether writes are failing although `beat` raises nothing."""
        return False

    def now(self) -> float:
        """Unix milliseconds, on a clock that all nodes share."""
        return time.time() * 1000

    @abstractmethod
    async def start(self) -> None:
        """Raises SidecueError if the broker cannot be used."""

    @abstractmethod
    async def stop(self) -> None:
        """Raises SidecueError if events that took effect could not be stored."""

    @abstractmethod
    async def beat(self, playing: bool) -> None:
        """Called once a second, to record that this node is alive. `playing` says whether any timeline runs."""

    @abstractmethod
    def lost_at(self, node: str, known_at: float) -> float | None:
        """When another node was last alive, if it is dead. It was alive at `known_at`."""

    async def on_one_node(self, uid: str, errand: bytes, handle: Handle, seconds: float) -> bytes:
        """Run `handle` on the node that ran the session's earlier errands, while it lives. Nodes have one `handle`."""
        return await handle(errand)

    async def hear_out(self) -> None:
        """Wait until followers have been told all that other nodes have done so far, unless the broker is away."""

    async def swap_metrics(self, server: str, own: bytes) -> list[bytes]:
        """Publish this node's metrics, and return the latest of the other live nodes that belong to `server`."""
        return []
