"""A session on one node: its copy of the log, kept in step with the broker's."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Callable
from typing import Any, Protocol

from sidecue_core.timeline import Timeline
from sidecue_server.live import commands, events, messages
from sidecue_server.live.audience import Audience
from sidecue_server.live.broker import LOG_PAGE, Broker, Report
from sidecue_server.live.metrics import Counters
from sidecue_server.live.records import Pulse, RefusedError, Show, UnavailableError
from sidecue_server.live.session import NEVER, Session
from sidecue_server.live.tasks import Tasks

RETRY_MS = 500
LOOKUP_PAGE = 5000

Decide = Callable[[float], events.Event | None]

log = logging.getLogger("sidecue")


class Node(Protocol):
    broker: Broker
    counters: Counters
    tasks: Tasks
    changed: set["Room"]

    def evict(self, room: "Room", error: RefusedError) -> None: ...


async def replay(broker: Broker, session: Session) -> events.Entry | None:
    """Bring a new session up to the end of its log, and return the last entry."""
    last = None
    while page := await broker.read(session.record.uid, session.seq):
        for last in page:
            session.apply(last)
        if len(page) < LOG_PAGE:
            break
    return last


class Room:
    """Every change is decided on this copy, and appended only if the broker's log has not moved on meanwhile.

    So any node may close a question, exactly one does, and never on a timeline that a host has since replaced.
    """

    def __init__(self, node: Node, session: Session, show: Show | None, last: events.Entry | None) -> None:
        self.session = session
        self.record = session.record
        self.show = show
        self.title = show.title if show else ""
        self.audience = Audience(session, self.title, node.counters)
        self.used = self.reported = node.broker.now()
        self.busy = 0
        self.gone = False
        self._node = node
        self._broker = node.broker
        self._last = last
        self._hosts: dict[str, None] = {}
        self._lock = asyncio.Lock()
        self._inbox: dict[int, events.Entry] = {}
        self._behind = self._doubting = self._lost = False
        self._unmoved: tuple[str, Timeline] | None = None
        self._close_after = 0.0
        self._timer: asyncio.TimerHandle | None = None

    async def command(self, command: messages.Command) -> None:
        """Do what a host's message says. Raises RefusedError if that cannot be done."""
        await self._run(lambda now: commands.decide(self.session, command, now))

    async def propose(self, cue: str, body: dict[str, Any], duration: float) -> None:
        """Run a cue now, or hold it for the host's approval if the session asks for that."""
        await self.command(messages.Propose({**body, "id": cue}, duration))

    async def retract(self, cue: str) -> None:
        await self.command(messages.Retract(cue))

    async def move(self, host: str, timeline: Timeline) -> None:
        try:
            await self._run(lambda now: commands.move(self.session, host, timeline, now))
            self._unmoved = None
        except UnavailableError:
            self._unmoved = host, timeline  # A paused host does not report again.

    async def add_host(self) -> str:
        commands.check_room(self.session)
        host = secrets.token_hex(6)
        self._hosts[host] = None
        try:
            await self._run(_nothing)
        except BaseException:
            self.remove_host(host)
            raise
        return host

    def remove_host(self, host: str) -> None:
        self._node.tasks.spawn(self._remove_host(host))

    @property
    def in_use(self) -> bool:
        return bool(self.audience.viewers or self.audience.screens or self._hosts or self.busy)

    @property
    def has_unstored_move(self) -> bool:
        return self._unmoved is not None

    async def settle(self) -> None:
        """Catch up with other nodes and with the time, as far as the broker allows."""
        with contextlib.suppress(RefusedError):
            await self._run(_nothing)
            if self._unmoved and not self.busy:
                await self.move(*self._unmoved)

    async def catch_up(self) -> None:
        """Settle, after asking the broker for entries that this node has yet to hear of."""
        self._behind = True
        await self.settle()

    async def hear_out(self) -> None:
        """Wait for all that other nodes have done so far. It is cheap enough for every hello of a crowd."""
        await self._broker.hear_out()
        if self._lock.locked():
            async with self._lock:
                pass

    def wake(self) -> None:
        self._node.tasks.spawn(self.settle())

    def has_lost_host(self) -> bool:
        return any(self._lost_at(host) is not None for host in self.session.hosts.values())

    def report(self) -> Report:
        return Report(self.record.uid, len(self.audience.viewers), list(self.session.open))

    def close(self) -> None:
        self.gone = True
        if self._timer:
            self._timer.cancel()

    def heard(self, entry: events.Entry) -> None:
        if entry.seq > self.session.seq:
            self._inbox[entry.seq] = entry
            self.wake()

    def pulsed(self, pulse: Pulse) -> None:
        self.audience.pulsed(pulse)

    def doubt(self, *, lost: bool = False) -> None:
        self._doubting = True
        self._lost |= lost
        self._recount()
        self.wake()

    async def _remove_host(self, host: str) -> None:
        async with self._lock:  # What the host sent before it left still counts.
            del self._hosts[host]
        await self.settle()

    async def _run(self, decide: Decide) -> None:
        self.busy += 1
        try:
            async with self._lock:
                await self._advance(decide)
        finally:
            self.busy -= 1

    async def _advance(self, decide: Decide) -> None:
        now, wake_at = self.session.since, None
        try:
            while True:
                await self._read()
                if self.gone:
                    raise RefusedError("unknown_session", "the session is gone")
                now = max(self._broker.now(), self.session.since)
                owed = self._owed(now)
                self.audience.refresh(now)
                event = owed or decide(now)
                if event is None:
                    return
                try:
                    if await self._append(event) and not owed:
                        decide = _nothing
                except UnavailableError:
                    if not isinstance(owed, events.Settled):
                        raise
                    # With a full disk no question can close, but the timeline and the cues go on.
                    self._close_after = self._broker.now() + RETRY_MS
        except UnavailableError:
            wake_at = self._broker.now() + RETRY_MS
            self.audience.refresh(self._broker.now())
            raise
        finally:
            self._sleep_until(wake_at or self.session.wake_at(now))

    def _sleep_until(self, time: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None
        if time != NEVER and not self.gone:
            now = self._broker.now()
            delay = (time if time > now else max(now, self._close_after)) - now
            self._timer = asyncio.get_running_loop().call_later(min(delay, 3_600_000) / 1000 + 0.001, self.wake)

    def _owed(self, now: float) -> events.Event | None:
        """The next event that no message asked for: one that time brought, or a host that came or went."""
        session, closing = self.session, now >= self._close_after
        for host in session.hosts.values():
            if (lost := self._lost_at(host)) is not None:
                # The show stopped when its host's node did, however much later we hear of it.
                then = max(lost, session.since)
                return session.due(then, closing=closing) or events.HostLeft(then, host.host)
        if due := session.due(now, closing=closing):
            return due
        for host in session.hosts.values():
            if host.node == self._broker.node and host.host not in self._hosts:
                return events.HostLeft(now, host.host)
        joined = next((host for host in self._hosts if host not in session.hosts), None)
        return events.HostJoined(now, joined, self._broker.node) if joined else None

    def _lost_at(self, host: events.HostJoined) -> float | None:
        return None if host.node == self._broker.node else self._broker.lost_at(host.node, host.at)

    async def _append(self, event: events.Event) -> bool:
        entry = await self._broker.append(self.record.uid, self.session.seq + 1, event)
        if entry:
            self._inbox[entry.seq] = entry
        elif self.session.seq + 1 not in self._inbox:
            self._doubting = True
        return entry is not None

    async def _read(self) -> None:
        """Apply the entries that have come, in order, fetching any that are missing."""
        while not self.gone:
            if self._doubting:
                await self._verify()
            elif entry := self._inbox.get(self.session.seq + 1):
                await self._apply(entry)
            elif self._behind or self._inbox:
                expected = bool(self._inbox)
                page = await self._broker.read(self.record.uid, self.session.seq)
                self._behind = len(page) == LOG_PAGE
                self._inbox.update((entry.seq, entry) for entry in page)
                if expected and not page:
                    self._inbox.clear()
            else:
                return

    async def _verify(self) -> None:
        """Check that the broker still has this session, and the log that this copy was built from."""
        self._doubting = False
        try:
            stored = await self._broker.session(self.record.code)
            page = await self._broker.read(self.record.uid, max(0, self.session.seq - 1))
        except UnavailableError:
            self._doubting = True
            raise
        if stored is None or stored.uid != self.record.uid:
            self._node.evict(self, RefusedError("unknown_session", "the session was deleted"))
        elif self._lost or (self._last and page[:1] != [self._last]):
            log.warning("the broker lost events", extra={"session": self.record.code})
            self._node.evict(self, UnavailableError())
        else:
            self._inbox.update((entry.seq, entry) for entry in page if entry.seq > self.session.seq)
            self._behind = len(page) == LOG_PAGE

    async def _apply(self, entry: events.Entry) -> None:
        if isinstance(entry.event, events.Settled) and entry.event.cue in self.session.open:
            await self._fetch_answers(entry.event.cue)
        match entry.event:
            case events.HostLeft(host=host) if host in self._hosts and host == self.session.driver:
                # This node was taken for dead. Its host has played on, and may never say so again.
                self._unmoved = self._unmoved or (host, self.session.timeline)
            case events.HostJoined(host=host) if self._unmoved and host != self._unmoved[0]:
                self._unmoved = None
        self.audience.apply(entry, max(self._broker.now(), entry.event.at))
        self._last = entry
        del self._inbox[entry.seq]
        match entry.event:
            case events.Moved():
                pass
            case events.Added(cue=cue) if cue not in self.session.open:
                pass
            case _:
                self._recount()

    def _recount(self) -> None:
        """A report marks the session as active, so a room with nobody in it makes none."""
        if self.audience.viewers or self.audience.screens:
            self._node.changed.add(self)

    async def _fetch_answers(self, cue: str) -> None:
        """A viewer who is here may have answered on another node, or on a connection that has since dropped."""
        silent = [viewer.id for viewer in self.audience.viewers.values() if cue not in viewer.answers]
        for start in range(0, len(silent), LOOKUP_PAGE):
            page = silent[start : start + LOOKUP_PAGE]
            for viewer, answer in zip(page, await self._broker.answers(self.record.uid, cue, page), strict=True):
                if answer and viewer in self.audience.viewers:
                    self.audience.viewers[viewer].keep(cue, answer)


def _nothing(now: float) -> None:
    return None
