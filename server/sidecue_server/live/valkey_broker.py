"""Sessions on Valkey or Redis, for any number of nodes. The atomic steps are in valkey_broker.lua."""

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections import deque
from collections.abc import Awaitable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec.json import decode, encode
from redis import RedisError, ResponseError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.client import PubSub
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from sidecue_core.errors import SidecueError
from sidecue_server.live import broker
from sidecue_server.live.batcher import Batcher
from sidecue_server.live.broker import Broker, Follower, Handle, NewAnswer, NewViewer, Part, Report
from sidecue_server.live.events import Entry, Event, Removed, Settled, read_entry
from sidecue_server.live.records import Answer, Pulse, SessionRecord, Show, UnavailableError, ViewerRecord
from sidecue_server.live.tasks import Tasks

VERSION = 1
DEAD_MS = 5000
TIMEOUT_SECONDS = 10

_FAILURES = (RedisError, OSError)
_SHOWS = "sidecue:shows"

log = logging.getLogger("sidecue")


def _key(owner: str, name: str) -> str:
    return f"sidecue:{owner}:{name}"


def _read_url(url: str, shown: str) -> dict[str, Any]:
    """redis-py alone takes a mistyped database for number 0, and the start of an unescaped password for the host."""
    try:
        parts = urlsplit(url)
        if parts.netloc.rpartition("@")[2] and "@" in parts.path + parts.query + parts.fragment:
            raise SidecueError("in a password, write / as %2F, ? as %3F, # as %23 and @ as %40", place="broker")
        if parts.scheme != "unix" and not (parts.hostname and re.fullmatch(r"/?[0-9]*/?", parts.path)):
            raise ValueError
        return dict(parse_url(parts.scheme.replace("valkey", "redis") + url[url.index("://") :]))
    except ValueError as error:
        expected = "a URL like redis://:password@host:6379/0 or redis://host:6379"
        raise SidecueError(f"expected {expected}, got {shown!r}", place="broker") from error


class ValkeyBroker(Broker):
    """A session's log is a Stream. Pub/Sub only hurries its entries along: what a node misses, it reads by id."""

    shared = True

    def __init__(self, url: str) -> None:
        super().__init__()
        self._shown = re.sub(r"[^/]*@|\?.*", "", url)[:200]
        # No retries: a step that timed out may have run.
        fixed = {"retry": Retry(NoBackoff(), 0), "protocol": 2, "decode_responses": False, "max_connections": 16}
        waits = {"timeout": TIMEOUT_SECONDS, "socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": 3}
        options: dict[str, Any] = {**waits, **_read_url(url, self._shown), **fixed}
        self._redis: Any = Redis.from_pool(BlockingConnectionPool(**options))
        self._script = self._redis.register_script(Path(__file__).with_suffix(".lua").read_text())
        self._followers: dict[str, Follower] = {}
        self._news: PubSub | None = None
        self._listener: asyncio.Task[None] | None = None
        self._pings = Batcher(self._ping, 100_000)
        self._ponged = asyncio.Event()
        self._handle: Handle | None = None
        self._errands = Tasks()
        self._replies: dict[bytes, asyncio.Queue[bytes]] = {}
        self._failing = False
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
            version = int(await self._redis.get("sidecue:version") or VERSION)
            if version > VERSION:
                cause = f"written by a newer Sidecue (format {version}; this one reads {VERSION})"
                raise SidecueError(cause, file=self._shown)
            for _ in range(4):
                await self.beat(playing=False)
        except (*_FAILURES, UnavailableError, TypeError, ValueError) as error:
            raise SidecueError(f"the broker cannot be used: {error.__cause__ or error}", file=self._shown) from error
        with contextlib.suppress(*_FAILURES):  # A hosted broker may refuse INFO.
            about = await self._redis.info()
            if about.get("aof_enabled") == 0 or about.get("maxmemory_policy", "").startswith("allkeys"):
                log.warning("the broker can lose answers: it needs appendonly yes and maxmemory-policy noeviction")
        self._listener = asyncio.create_task(self._listen())

    async def stop(self) -> None:
        if self._listener:
            self._listener.cancel()
            await asyncio.wait([self._listener])
        await self._errands.finish(0)
        with contextlib.suppress(*_FAILURES):
            await self._redis.aclose()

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
        await self._pings.submit(None)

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

    async def sessions(self, before: float, limit: int) -> list[SessionRecord]:
        return await self._sessions({"before": round(before), "limit": limit})

    async def delete_session(self, session: SessionRecord) -> None:
        await self._step("delete_session", _about(session))

    async def read(self, uid: str, after: int) -> list[Entry]:
        page = await self._call(self._redis.xrange(_key(uid, "log"), f"0-{after + 1}", count=broker.LOG_PAGE))
        return [read_entry(int(name[2:]), fields[b"event"], fields[b"standings"]) for name, fields in page]

    async def follow(self, uid: str, follower: Follower | None) -> None:
        channel = _key(uid, "news")
        if follower:
            self._followers[channel] = follower
        else:
            self._followers.pop(channel, None)
        if self._news:
            with contextlib.suppress(*_FAILURES):  # The listener fails too, and subscribes again.
                await (self._news.subscribe(channel) if follower else self._news.unsubscribe(channel))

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
        counter = _key(self.node, "steps")
        try:
            count, result = await self._call(self._script(args=[name, encode(argument), data, counter, self._steps]))
        except UnavailableError as error:
            if isinstance(error.__cause__, ResponseError) and str(error.__cause__) == "LOST":
                log.warning("the broker has lost data")
                self._steps = 0
                for follower in self._followers.values():
                    follower.doubt(lost=True)
            raise
        self._steps = max(self._steps, count)
        return result

    async def _ping(self, waiting: list[None]) -> list[None]:
        """The pong comes after all that was published before the ping."""
        if self._news:
            self._ponged.clear()
            with contextlib.suppress(*_FAILURES):
                async with asyncio.timeout(1):
                    await _cancellable(self._news.ping())
                    await self._ponged.wait()
        return waiting

    async def _call(self, command: Awaitable[Any]) -> Any:
        try:
            result = await _cancellable(command)
        except _FAILURES as error:
            if self._listener and not self._failing:
                log.error("the broker failed", extra={"cause": str(error)})
            self._failing = True
            raise UnavailableError from error
        if self._failing:
            log.info("the broker works again")
        self._failing = False
        return result

    async def _listen(self) -> None:
        """This node's own beats come back every second, so silence means that the connection is dead."""
        while True:
            news = self._redis.pubsub()
            try:
                await _cancellable(news.subscribe(_key(self.node, "news")))
                self._news = news
                if self._followers:
                    await _cancellable(news.subscribe(*self._followers))
                while heard := await _cancellable(news.get_message(timeout=DEAD_MS / 1000)):
                    self._pass_on(heard)
            except _FAILURES:
                await asyncio.sleep(0.2)
            finally:
                self._news = None
                with contextlib.suppress(*_FAILURES):
                    await news.aclose()

    def _pass_on(self, heard: dict[str, Any]) -> None:
        follower = self._followers.get((heard["channel"] or b"").decode())
        match heard["data"].split(b"\n", 3) if heard["type"] == "message" else heard["type"]:
            case [b"entry", seq, event, standings] if follower:
                follower.heard(read_entry(int(seq), event, standings))
            case [b"pulse", pulse] if follower:
                follower.pulsed(decode(pulse, type=Pulse))
            case [b"gone"] | "subscribe" if follower:  # A new subscription may have missed something.
                follower.doubt()
            case "pong":
                self._ponged.set()
            case [b"errand", node, ticket, errand] if self._handle:
                self._errands.spawn(self._reply(node.decode(), ticket, self._handle(errand)))
            case [b"reply", _, ticket, reply] if ticket in self._replies:
                self._replies[ticket].put_nowait(reply)

    async def _reply(self, node: str, ticket: bytes, reply: Awaitable[bytes]) -> None:
        message = b"\n".join([b"reply", self.node.encode(), ticket, await reply])
        with contextlib.suppress(UnavailableError):
            await self._call(self._redis.publish(_key(node, "news"), message))


async def _cancellable(command: Awaitable[Any]) -> Any:
    """redis-py writes under `asyncio.wait_for`, which on Python 3.11 can swallow a cancellation, and so hang a stop."""
    task = asyncio.current_task()
    assert task
    before = task.cancelling()
    try:
        return await command
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError


def _about(session: SessionRecord) -> dict[str, object]:
    return {"code": session.code.lower(), "uid": session.uid, "show": session.show, "active": session.active}
