"""Sessions on Valkey or Redis, for any number of nodes. The atomic steps are in valkey_broker.lua."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections import deque
from collections.abc import Awaitable
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec.json import decode, encode

from sidecue_core.errors import SidecueError
from sidecue_server.live import broker
from sidecue_server.live.broker import Broker, Follower, Handle, NewAnswer, NewViewer, Part, Report
from sidecue_server.live.events import Entry, Event, Removed, Settled, read_entry
from sidecue_server.live.records import Answer, Pulse, SessionRecord, Show, UnavailableError, ViewerRecord
from sidecue_server.live.tasks import Tasks
from sidecue_server.live.valkey_link import Link

VERSION = 1
DEAD_MS = 5000

_SHOWS = "sidecue:shows"

log = logging.getLogger("sidecue")


def _key(owner: str, name: str) -> str:
    return f"sidecue:{owner}:{name}"


class ValkeyBroker(Broker):
    """A session's log is a Stream. Pub/Sub only hurries its entries along: what a node misses, it reads by id."""

    shared = True

    def __init__(self, url: str) -> None:
        super().__init__()
        self._link = Link(url)
        self._redis, self._call = self._link.redis, self._link.call
        self._script = self._redis.register_script(Path(__file__).with_suffix(".lua").read_text())
        self._followers: dict[str, Follower] = {}
        self._handle: Handle | None = None
        self._errands = Tasks()
        self._replies: dict[bytes, asyncio.Queue[bytes]] = {}
        self._steps = 0  # How many of this node's steps the broker is known to have counted.
        self._offsets: deque[tuple[float, float]] = deque(maxlen=16)  # Round trips, with the offset that each found.
        self._offset = 0.0
        self._seen: dict[str, float] = {}
        self._dead: set[str] = set()
        self._beaten = self._judge_from = 0.0

    def now(self) -> float:
        return time.monotonic() * 1000 + self._offset

    async def start(self) -> None:
        try:
            version = int(await self._call(self._redis.get("sidecue:version")) or VERSION)
            if version > VERSION:
                cause = f"written by a newer Sidecue (format {version}; this one reads {VERSION})"
                raise SidecueError(cause, file=self._link.shown)
            for _ in range(4):
                await self.beat(playing=False)
        except (UnavailableError, TypeError, ValueError) as error:
            cause = f"the broker cannot be used: {error.__cause__ or error}"
            raise SidecueError(cause, file=self._link.shown) from error
        with contextlib.suppress(UnavailableError):  # A hosted broker may refuse INFO.
            about = await self._call(self._redis.info())
            if about.get("aof_enabled") == 0 or about.get("maxmemory_policy", "").startswith("allkeys"):
                log.warning("the broker can lose answers: it needs appendonly yes and maxmemory-policy noeviction")
        self._link.start(_key(self.node, "news"), self._hear_own)

    async def stop(self) -> None:
        await self._link.unsubscribe(_key(self.node, "news"))  # Errands go to another node from here on.
        await self._errands.finish(0)
        await self._link.stop()

    async def beat(self, playing: bool) -> None:
        sent = time.monotonic() * 1000
        # Every restart leaves a dead node behind, so only the first beat reads them all.
        about = {"node": self.node, "since": round(self._beaten - DEAD_MS), "forget": broker.NODE_MEMORY_MS}
        clock, seen = await self._step("beat", {**about, "version": VERSION})
        received, now = time.monotonic() * 1000, float(clock)
        self._offsets.append((received - sent, now - (sent + received) / 2))
        self._offset = min(self._offsets)[1]
        if self._beaten and now - self._beaten > DEAD_MS / 2:
            self._judge_from = now + DEAD_MS  # If the broker was away, no other node could beat either.
        self._beaten = now
        self._seen |= decode(seen)
        dead = {node for node in self._seen if self.lost_at(node, 0) is not None}
        if dead != self._dead:
            self._dead = dead
            for follower in self._followers.values():
                follower.doubt()

    def lost_at(self, node: str, known_at: float) -> float | None:
        seen = max(self._seen.get(node, 0), known_at)
        return seen if self._beaten >= self._judge_from and self._beaten - seen > DEAD_MS else None

    async def on_one_node(self, uid: str, errand: bytes, handle: Handle, seconds: float) -> bytes:
        self._handle, ticket = handle, secrets.token_hex(8)
        reply = self._replies[ticket.encode()] = asyncio.Queue[bytes]()
        try:
            if await self._step(
                "pass_errand", {"uid": uid, "node": self.node, "dead": DEAD_MS, "ticket": ticket}, errand
            ):
                async with asyncio.timeout(seconds):
                    return await reply.get()
        except TimeoutError as error:
            raise UnavailableError from error
        finally:
            del self._replies[ticket.encode()]
        return await handle(errand)

    async def hear_out(self) -> None:
        await self._link.hear_out()

    async def add_show(self, show: Show, parts: dict[Part, bytes]) -> None:
        steps = self._redis.pipeline()
        steps.mset({_key(show.id, part): data for part, data in parts.items()}).hset(_SHOWS, show.id, encode(show))
        await self._call(steps.execute())

    async def update_show(self, show: Show) -> None:
        await self._step("update_show", {"show": show.id}, encode(show))

    async def show(self, show: str) -> Show | None:
        record = await self._call(self._redis.hget(_SHOWS, show))
        return decode(record, type=Show) if record else None

    async def show_part(self, show: str, part: Part) -> bytes | None:
        data: bytes | None = await self._call(self._redis.get(_key(show, part)))
        return data

    async def shows(self) -> list[Show]:
        return [decode(record, type=Show) for record in await self._call(self._redis.hvals(_SHOWS))]

    async def delete_show(self, show: str) -> bool:
        return bool(await self._step("delete_show", {"show": show}))

    async def add_session(self, session: SessionRecord) -> bool:
        return bool(await self._step("add_session", _about(session), encode(session)))

    async def session(self, code: str) -> SessionRecord | None:
        return next(iter(await self._sessions({"code": code.lower()})), None)

    async def sessions(self, before: float, limit: int, skip: int = 0) -> list[SessionRecord]:
        return await self._sessions({"before": round(before), "limit": limit, "skip": skip})

    async def delete_session(self, session: SessionRecord) -> None:
        await self._step("delete_session", _about(session))

    async def read(self, uid: str, after: int) -> list[Entry]:
        page = await self._call(self._redis.xrange(_key(uid, "log"), f"0-{after + 1}", count=broker.LOG_PAGE))
        return [read_entry(int(name[2:]), fields[b"event"], fields[b"standings"]) for name, fields in page]

    async def follow(self, uid: str, follower: Follower | None) -> None:
        if follower:
            self._followers[uid] = follower
            await self._link.subscribe(_key(uid, "news"), partial(_tell, follower))
        else:
            self._followers.pop(uid, None)
            await self._link.unsubscribe(_key(uid, "news"))

    async def rename(self, uid: str, viewer: str, name: str) -> None:
        await self._step("rename", {"uid": uid, "viewer": viewer, "name": name})

    async def answers(self, uid: str, cue: str, viewers: list[str]) -> list[Answer | None]:
        found = await self._call(self._redis.hmget(_key(uid, f"answers:{cue}"), viewers))
        return decode(b"[%b]" % b",".join([answer or b"null" for answer in found]), type=list[Answer | None])

    async def viewers(self, uid: str, offset: int) -> list[ViewerRecord]:
        page = await self._step("viewers", {"uid": uid, "first": offset, "last": offset + broker.VIEWER_PAGE - 1})
        return decode(page, type=list[ViewerRecord])

    async def report(self, reports: list[Report]) -> list[Pulse]:
        about = {"node": self.node, "reports": reports, "dead": DEAD_MS, "step": broker.AUDIENCE_STEP_MS}
        return decode(await self._step("report", about), type=list[Pulse])

    async def audience(self, uid: str) -> list[tuple[int, int]]:
        points = await self._call(self._redis.hgetall(_key(uid, "audience")))
        return sorted((int(at), int(viewers)) for at, viewers in points.items())

    async def _append(self, uid: str, seq: int, event: Event) -> Entry | None:
        about: dict[str, object] = {"uid": uid, "seq": seq}
        if isinstance(event, Settled):
            about |= {"cue": event.cue, "sign": event.sign}
        elif isinstance(event, Removed):
            about["viewer"] = event.viewer
        data = encode(event)
        standings = await self._step("append", about, data)
        return None if standings is None else read_entry(seq, data, standings)

    async def _add_viewers(self, viewers: list[NewViewer]) -> list[bool]:
        return decode(await self._step("add_viewers", viewers), type=list[bool])

    async def _find_viewers(self, viewers: list[tuple[str, str]]) -> list[ViewerRecord | None]:
        return decode(await self._step("find_viewers", viewers), type=list[ViewerRecord | None])

    async def _add_answers(self, answers: list[NewAnswer]) -> list[Answer | None]:
        return decode(await self._step("add_answers", answers), type=list[Answer | None])

    async def _sessions(self, query: dict[str, object]) -> list[SessionRecord]:
        found = decode(await self._step("sessions", query), type=list[tuple[SessionRecord, int]])
        return [msgspec.structs.replace(record, active=active) for record, active in found]

    async def _step(self, name: str, argument: object, data: bytes = b"") -> Any:
        counter, known = _key(self.node, "steps"), self._steps
        count, result = await self._call(self._script(args=[name, encode(argument), data, counter, known]))
        if count < known:
            log.warning("the broker has lost data")
            self._steps = 0
            for follower in self._followers.values():
                follower.doubt(lost=True)
            raise UnavailableError
        self._steps = max(self._steps, count)
        return result

    def _hear_own(self, message: bytes | None) -> None:
        match (message or b"").split(b"\n", 3):
            case [b"errand", node, ticket, errand] if self._handle:
                self._errands.spawn(self._reply(node.decode(), ticket, self._handle(errand)))
            case [b"reply", _, ticket, reply] if ticket in self._replies:
                self._replies[ticket].put_nowait(reply)

    async def _reply(self, node: str, ticket: bytes, reply: Awaitable[bytes]) -> None:
        message = b"\n".join([b"reply", self.node.encode(), ticket, await reply])
        with contextlib.suppress(UnavailableError):
            await self._call(self._redis.publish(_key(node, "news"), message))


def _tell(follower: Follower, message: bytes | None) -> None:
    match message and message.split(b"\n", 3):
        case [b"entry", seq, event, standings]:
            follower.heard(read_entry(int(seq), event, standings))
        case [b"pulse", pulse]:
            follower.pulsed(decode(pulse, type=Pulse))
        case [b"gone"] | None:
            follower.doubt()


def _about(session: SessionRecord) -> dict[str, object]:
    return {"code": session.code.lower(), "uid": session.uid, "show": session.show, "active": session.active}
