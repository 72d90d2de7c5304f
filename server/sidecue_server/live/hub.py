"""One node's sessions: starting, finding, expiring and deleting them, and the one timer that they all share."""

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from sidecue_server.live import events, messages
from sidecue_server.live.batcher import Rush
from sidecue_server.live.broker import Broker
from sidecue_server.live.frames import message
from sidecue_server.live.guards import Guesses, Recent
from sidecue_server.live.heartbeat import Heartbeat
from sidecue_server.live.intake import Intake
from sidecue_server.live.keys import HostKeys
from sidecue_server.live.lines import Lines
from sidecue_server.live.members import Member
from sidecue_server.live.metrics import Counters
from sidecue_server.live.name_filter import load_word_lists
from sidecue_server.live.records import (
    Options,
    Pulse,
    RefusedError,
    SessionRecord,
    Show,
    UnavailableError,
    digest,
    games,
)
from sidecue_server.live.replica import replay
from sidecue_server.live.room import Room
from sidecue_server.live.roster import Roster
from sidecue_server.live.script import Script
from sidecue_server.live.series import Series
from sidecue_server.live.session import Session
from sidecue_server.live.shows import Shows
from sidecue_server.live.tasks import Tasks

TICK_SECONDS = 0.5
HELLO_SECONDS = 8
UNLOAD_MS = 30_000
REPORT_MS = 60_000
SWEEP_SECONDS = 600
DAY_MS = 86_400_000
ON_DEMAND_CHECK_MS = 1000
MAX_DAYS_AHEAD = 400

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
    def __init__(self, broker: Broker, lifetimes: Lifetimes, secret: str) -> None:
        self.broker = broker
        self.keys = HostKeys(broker, secret)
        self.shows = Shows(broker, self.game_on)
        self.series = Series(self)
        self.roster = Roster(self)
        self.lines = Lines(broker)
        self.counters = Counters()
        self.tasks = Tasks()
        self.guesses = Guesses()
        self.rooms: dict[str, Room] = {}
        self.changed: set[Room] = set()
        self.strangers: dict[Member, float] = {}  # Connections that have yet to say hello, oldest first.
        self.crowds: dict[str, dict[Any, messages.Hello]] = {}  # By code, the newcomers who are gathering.
        self.intake = Intake()
        self.rush = Rush()
        self.heartbeat = Heartbeat(round(lifetimes.heartbeat_seconds / TICK_SECONDS))
        self.host_heartbeat = Heartbeat(round(lifetimes.heartbeat_seconds / TICK_SECONDS / 4))
        self._beating = False
        self._warned: set[Member] = set()  # The screens that know of the present failure of storage.
        self._finished = Recent[str, None]()  # The uids of sessions known to be over.
        self._on_demand_until = Recent[str, float]()
        self._lifetimes = lifetimes
        self._loading: dict[str, asyncio.Future[Room | None]] = {}
        self._loops = Tasks()

    @property
    def healthy(self) -> bool:
        return self._beating and not self.broker.failing

    async def start(self) -> None:
        await self.broker.start()
        load_word_lists()
        self._beating = True
        self._loops.spawn(self._tick())
        self._loops.spawn(_repeat(self._report, TICK_SECONDS))
        self._loops.spawn(_repeat(self._beat, 1))
        self._loops.spawn(_repeat(self._sweep, min(SWEEP_SECONDS, max(1, self._lifetimes.retention_days * 8640))))

    async def stop(self) -> None:
        self._beating = False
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
        derived: bool = False,
    ) -> tuple[SessionRecord, str]:
        """The new session, and its host key. Only the key's digest is kept. A `derived` key can be issued again."""
        now, options = round(self.broker.now()), options or Options()
        if (options.starts_at or 0) > now + MAX_DAYS_AHEAD * DAY_MS:
            raise RefusedError("bad_request", f"expected `starts_at` within {MAX_DAYS_AHEAD} days")
        uid = secrets.token_hex(8)
        key = self.keys.derive(uid) if derived else secrets.token_urlsafe(24)
        record = SessionRecord(
            *("", uid, digest(key), show, options, private, now, max(now, round(options.starts_at or 0))),
            family=(await self.shows.get(show)).family if show is not None else None,
            series_uid=(await self.series.get(options.series)).uid if options.series is not None else None,
        )
        return await self.register(record, code), key

    async def play_again(self, room: Room, options: Options) -> SessionRecord:
        """A session with the show and the host key of one that has ended. There is only ever one such.

        A private session need not have ended, since its viewer may start over. It stays unfinished.
        """
        session, old, now = room.session, room.record, round(self.broker.now())
        if not (session.ended or old.private):
            raise RefusedError("in_use", "the show has not ended yet")
        if session.next and (again := await self.broker.session(session.next)) and again.key_uid == old.key_uid:
            return again
        # It is played by hand, and must not add to a season's scores twice.
        options = replace(options, starts_at=None, breaks=(), series=None)
        fresh = replace(old, uid=secrets.token_hex(8), options=options, created=now, active=now, series_uid=None)
        stale, again = session.next, await self.register(replace(fresh, first_uid=old.key_uid), None)
        await room.change(lambda now: events.Continued(now, again.code) if session.next == stale else None)
        if session.next == again.code:
            return again
        await self.delete_session(again)
        return await self.play_again(room, options)

    async def register(self, record: SessionRecord, code: str | None) -> SessionRecord:
        """Store a session or a series under `code`, or else under a new one."""
        if code is not None and not CODE.fullmatch(code):
            field = "series" if record.is_series else "session"
            raise RefusedError("bad_request", f"expected `{field}` to be 1 to 64 letters, digits, - or _")
        while True:
            record = replace(record, code=code or "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(6)))
            if await self.broker.add_session(record):
                event = "series started" if record.is_series else "session started"
                log.info(event, extra={"session": record.code, "private": record.private})
                return record
            if record.show is not None:
                await self.shows.get(record.show)
            if record.options.series and (await self.series.get(record.options.series)).uid != record.series_uid:
                raise RefusedError("unknown_series", "the series was deleted")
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

    async def room_of(self, record: SessionRecord) -> Room | None:
        room = await self.room(record.code)
        return room if room and room.record.uid == record.uid else None

    async def unfinished(self, records: list[SessionRecord]) -> list[Room]:
        """The rooms of those sessions that have neither ended nor gone idle."""
        idle_before = self.broker.now() - self._lifetimes.idle_days * DAY_MS
        candidates = [one for one in records if one.uid not in self._finished and one.active >= idle_before]
        rooms = await asyncio.gather(*map(self.room_of, candidates))
        for room in filter(None, rooms):
            if room.audience.is_over:
                self._finished.put(room.record.uid, None)
        return [room for room in rooms if room and room.record.uid not in self._finished]

    async def game_on(self, show: Show) -> str | None:
        """The code of a hosted session that has yet to reveal an answer of any version of this show."""
        rooms = await self.unfinished(await self.broker.group(games(show.family or show.id)))
        return next((room.record.code for room in rooms if room.session.has_secrets()), None)

    async def is_on_demand(self, show: str, *, fresh: bool) -> bool:
        """Whether private sessions may play a show. Unless `fresh`, a yes may be a moment old."""
        if not fresh and self.broker.now() < self._on_demand_until.get(show, 0):
            return True
        found = await self.broker.show(show)
        allowed = found is not None and found.open and not await self.game_on(found)
        self._on_demand_until.put(show, self.broker.now() + ON_DEMAND_CHECK_MS if allowed else 0)
        return allowed

    async def room_behind(self, code: str) -> Room | RefusedError | None:
        """Where a phone that gives this code belongs: in that session, or in an episode of that series."""
        if not CODE.fullmatch(code):
            return None
        if not self.series.is_known(code) and (room := await self.room(code)):
            return room
        return await self.series.episode(code) or await self.room(code)

    async def room_for(self, address: str, code: str, key: str | None = None) -> Room:
        """The session that someone asks for by its ID, and its host key if they give one."""
        if key is None:
            self.guesses.check(address, code)
            return self.let_in(address, code, await self.room_behind(code))
        room = await self.room(code)
        if room is None or not await self.keys.opens(room.record, key):
            raise self.wrong_guess(address, code, RefusedError("bad_key", "wrong host key") if room else None)
        self.guesses.hit(address, code)
        return room

    def let_in(self, address: str, code: str, found: Room | RefusedError | None) -> Room:
        """The room that `room_behind` found, for someone who has only the code."""
        if not isinstance(found, Room):
            raise self.wrong_guess(address, code, found)
        self.guesses.check(address, code)  # Guesses made side by side all passed the check before the lookup.
        self.guesses.hit(address, code)
        return found

    def wrong_guess(self, address: str, code: str, error: RefusedError | None) -> RefusedError:
        """What to tell someone who got the ID wrong or, with `error`, the key or token that goes with it."""
        try:
            self.guesses.check(address, code)
        except RefusedError as limited:
            return limited
        if error is None:
            self.guesses.missed(address, code)
        return error or RefusedError("unknown_session", "there is no such session")

    async def delete_session(self, record: SessionRecord) -> None:
        """A series goes with its episodes. An episode leaves its points and its figures to the series."""
        if record.is_series:
            for episode in await self.series.episodes(record):
                await self.delete_session(episode)
        elif record.series_uid and (episode_room := await self.room_of(record)):
            await self.series.keep_figures(record.series_uid, episode_room)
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
        for member in room.audience.all():
            member.refuse(error)

    async def _load(self, code: str) -> Room | None:
        record = await self.broker.session(code)
        if record is None or record.is_series:
            return None
        series = await self.series.about(record)
        show = await self.broker.show(record.show) if record.show else None
        session = Session(record, await self.shows.script(show.id) if show else Script(), show.duration if show else 0)
        room = self.rooms[code] = Room(self, session, show, series, await replay(self.broker, session))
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
            self.counters.stalls.append(max(0, now - due))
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
            self._beating = False
            raise
        self._beating, now = True, self.broker.now()
        self._warn_hosts()
        for room in list(self.rooms.values()):
            if room.has_lost_host() or (room.session.barred and room.audience.screens and not room.session.ended):
                room.wake()
            if room.in_use:
                room.used = now
                if now - room.reported > REPORT_MS:
                    self.changed.add(room)
            elif now - room.used > UNLOAD_MS:
                self.evict(room, UnavailableError())
        await self.keys.close_revoked()

    def _warn_hosts(self) -> None:
        if not self.broker.failing:
            self._warned.clear()
            return
        said = "the server cannot store anything: the show goes on, but a restart would lose what happens now"
        for screen in {screen for room in self.rooms.values() for screen in room.audience.screens} - self._warned:
            screen.write(message("error", code="not_stored", message=said))
            self._warned.add(screen)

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
