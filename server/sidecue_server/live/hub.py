"""One node's sessions: starting, finding, expiring and deleting them, and the one timer that they all share."""

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from sidecue_server.live import messages
from sidecue_server.live.audience import Member
from sidecue_server.live.broker import Broker
from sidecue_server.live.guards import Guesses
from sidecue_server.live.heartbeat import Heartbeat
from sidecue_server.live.intake import Intake
from sidecue_server.live.metrics import Counters
from sidecue_server.live.records import Options, Pulse, RefusedError, SessionRecord, UnavailableError, digest
from sidecue_server.live.room import Room, replay
from sidecue_server.live.script import Script
from sidecue_server.live.session import Session
from sidecue_server.live.shows import Shows
from sidecue_server.live.tasks import Tasks

TICK_SECONDS = 0.5
HELLO_SECONDS = 8
UNLOAD_MS = 30_000
REPORT_MS = 60_000
SWEEP_SECONDS = 600
DAY_MS = 86_400_000

CODE = re.compile(r"[A-Za-z0-9_-]{1,64}")
# No vowels, so no words, and nothing that reads like another character.
_CODE_CHARACTERS = "BCDFGHJKMNPQRSTVWXZ346789"

log = logging.getLogger("sidecue")


@dataclass(frozen=True)
class Lifetimes:
    heartbeat_seconds: float = 20
    idle_days: float = 7
    retention_days: float = 30


class Hub:
    def __init__(self, broker: Broker, lifetimes: Lifetimes) -> None:
        self.broker = broker
        self.shows = Shows(broker)
        self.counters = Counters()
        self.tasks = Tasks()
        self.guesses = Guesses()
        self.rooms: dict[str, Room] = {}
        self.changed: set[Room] = set()
        self.strangers: dict[Member, float] = {}  # Connections that have yet to say hello, oldest first.
        self.intake = Intake()
        self.heartbeat = Heartbeat(round(lifetimes.heartbeat_seconds / TICK_SECONDS))
        self.host_heartbeat = Heartbeat(round(lifetimes.heartbeat_seconds / TICK_SECONDS / 4))
        self.healthy = False
        self._lifetimes = lifetimes
        self._loading: dict[str, asyncio.Future[Room | None]] = {}
        self._loops = Tasks()

    async def start(self) -> None:
        await self.broker.start()
        self.healthy = True
        self._loops.spawn(self._tick())
        self._loops.spawn(_repeat(self._report, TICK_SECONDS))
        self._loops.spawn(_repeat(self._beat, 1))
        self._loops.spawn(_repeat(self._sweep, min(SWEEP_SECONDS, max(1, self._lifetimes.retention_days * 8640))))

    async def stop(self) -> None:
        self.healthy = False
        await self._loops.finish(0)
        await self.tasks.finish(5)
        with contextlib.suppress(UnavailableError):
            await self._report()
        for room in self.rooms.values():
            room.close()
        await self.broker.stop()

    async def start_session(
        self,
        show: str | None,
        code: str | None = None,
        options: Options | None = None,
        *,
        private: bool = False,
        key_for: Callable[[str], str] | None = None,
    ) -> tuple[SessionRecord, str]:
        """The new session, and its host key. Only the key's digest is kept. `key_for` derives it from the uid."""
        if code is not None and not CODE.fullmatch(code):
            raise RefusedError("bad_request", "expected `session` to be 1 to 64 letters, digits, - or _")
        now = round(self.broker.now())
        while True:
            chosen = code or "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(6))
            uid = secrets.token_hex(8)
            key = key_for(uid) if key_for else secrets.token_urlsafe(24)
            record = SessionRecord(chosen, uid, digest(key), show, options or Options(), private, now, now)
            if await self.broker.add_session(record):
                log.info("session started", extra={"session": chosen, "private": private})
                return record, key
            if show is not None:
                await self.shows.get(show)
            if code:
                raise RefusedError("taken", f"the session ID {code} is taken")

    async def room(self, code: str) -> Room | None:
        """The session with this ID, loaded if need be. The caller answers for limiting guesses."""
        if not CODE.fullmatch(code):
            return None
        code = code.lower()
        if self.broker.shared and (room := self.rooms.get(code)):
            await room.hear_out()  # The caller may have been told of a change by another node.
        if code not in self._loading and (room := self.rooms.get(code)):
            room.used = self.broker.now()
            return room
        if code not in self._loading:
            self._loading[code] = asyncio.ensure_future(self._load(code))
            self._loading[code].add_done_callback(lambda _: self._loading.pop(code))
        return await asyncio.shield(self._loading[code])

    async def room_for(self, address: str, code: str, key: str | None = None) -> Room:
        """The session that someone asks for by its ID, and its host key if they give one."""
        if key is None:
            self.guesses.check(address, code)
        room = await self.room(code)
        if room is None or (key is not None and not room.record.has_key(key)):
            raise self.wrong_guess(address, code, RefusedError("bad_key", "wrong host key") if room else None)
        if key is None:
            self.guesses.check(address, code)  # Guesses made side by side all passed the first check.
        self.guesses.hit(address, code)
        return room

    def wrong_guess(self, address: str, code: str, error: RefusedError | None) -> RefusedError:
        """What to tell someone who got the ID wrong or, with `error`, the key or token that goes with it."""
        try:
            self.guesses.check(address, code)
        except RefusedError as limited:
            return limited
        if error is None:
            self.guesses.missed(address)
        return error or RefusedError("unknown_session", "there is no such session")

    async def delete_session(self, record: SessionRecord) -> None:
        await self.broker.delete_session(record)
        room = self.rooms.get(record.code.lower())
        if room and room.record.uid == record.uid:
            self.evict(room, RefusedError("unknown_session", "the session was deleted"))
        show = await self.broker.show(record.show) if record.show else None
        if show and show.temporary:
            await self.broker.delete_show(show.id)
        log.info("session deleted", extra={"session": record.code})

    def evict(self, room: Room, error: RefusedError) -> None:
        if room.gone:
            return
        room.close()
        del self.rooms[room.record.code.lower()]
        self.tasks.spawn(self.broker.follow(room.record.uid, None))
        for member in room.audience.members():
            member.refuse(error)

    async def _load(self, code: str) -> Room | None:
        record = await self.broker.session(code)
        if record is None:
            return None
        show = await self.broker.show(record.show) if record.show else None
        session = Session(record, await self.shows.script(show.id) if show else Script())
        room = self.rooms[code] = Room(self, session, show, await replay(self.broker, session))
        await self.broker.follow(record.uid, room)
        await room.catch_up()
        if self.broker.now() - record.active > self._lifetimes.idle_days * DAY_MS:
            await room.command(messages.End())
        return None if room.gone else room

    async def _tick(self) -> None:
        while True:
            due = time.monotonic() + TICK_SECONDS
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            self.counters.longest_stall = max(self.counters.longest_stall, now - due)
            self.heartbeat.turn()
            self.host_heartbeat.turn()
            for stranger in [member for member, came in self.strangers.items() if now - came > HELLO_SECONDS]:
                stranger.refuse(RefusedError("no_hello", f"expected a hello within {HELLO_SECONDS} s"))

    async def _report(self) -> None:
        changed, self.changed, now = self.changed, set(), self.broker.now()
        rooms = [room for room in changed if not room.gone and not room.session.ended]
        for room in changed.difference(rooms):
            room.pulsed(Pulse())
        try:
            pulses = await self.broker.report([room.report() for room in rooms]) if rooms else []
        except UnavailableError:
            self.changed.update(rooms)
            raise
        for room, pulse in zip(rooms, pulses, strict=True):
            room.reported = now
            room.pulsed(pulse)

    async def _beat(self) -> None:
        try:
            await self.broker.beat(any(room.session.timeline.rate for room in self.rooms.values()))
        except UnavailableError:
            self.healthy = False
            raise
        self.healthy, now = True, self.broker.now()
        for room in list(self.rooms.values()):
            if room.has_lost_host():
                room.wake()
            if room.in_use:
                room.used = now
                if now - room.reported > REPORT_MS:
                    self.changed.add(room)
            elif now - room.used > UNLOAD_MS:
                self.evict(room, UnavailableError())

    async def _sweep(self) -> None:
        while old := await self.broker.sessions(self.broker.now() - self._lifetimes.retention_days * DAY_MS, 100):
            for record in old:
                await self.delete_session(record)


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await work()
        except UnavailableError:
            pass  # The broker has logged it.
        except Exception:
            log.exception("upkeep failed")
        await asyncio.sleep(seconds)
