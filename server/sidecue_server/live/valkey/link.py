"""A node's connections to Valkey or Redis: a pool for commands, and one that listens to Pub/Sub."""

import asyncio
import contextlib
import logging
import re
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from sidecue_core.errors import SidecueError
from sidecue_server.live.batcher import Batcher
from sidecue_server.live.records import UnavailableError
from sidecue_server.live.tasks import Tasks

TIMEOUT_SECONDS = 10
SILENCE_SECONDS = 5

Hear = Callable[[bytes | None], None]
"""Takes a channel's messages, and None each time that the subscription begins, since some may have been missed."""

_FAILURES = (RedisError, OSError)

log = logging.getLogger("sidecue")


class Link:
    """It has its own subscriber: redis-py's reconnects from whichever task is writing, under the one that reads."""

    def __init__(self, url: str) -> None:
        self.shown = re.sub(r"[^/]*@|\?.*", "", url)[:200]
        # No retries: a step that timed out may have run.
        fixed = {"retry": Retry(NoBackoff(), 0), "protocol": 2, "decode_responses": False, "max_connections": 16}
        waits = {"timeout": TIMEOUT_SECONDS, "socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": 3}
        options: dict[str, Any] = {**waits, **_read_url(url, self.shown), **fixed}
        self.redis: Any = Redis.from_pool(BlockingConnectionPool(**options))
        self._channels: dict[bytes, Hear] = {}
        self._subscriber: Any = None
        self._listener = Tasks()
        self._pings = Batcher(self._ping, 100_000)
        self._pinged = 0
        self._ponged = asyncio.Event()
        self._started = self._failing = False

    def start(self, channel: str, hear: Hear) -> None:
        """The node must publish on `channel` every second, for silence is taken to mean a dead connection."""
        self._channels[channel.encode()], self._started = hear, True
        self._listener.spawn(self._listen())

    async def stop(self) -> None:
        await self._listener.finish(0)
        with contextlib.suppress(*_FAILURES):
            await self.redis.aclose()

    async def call(self, command: Awaitable[Any]) -> Any:
        """The reply to a command of `redis`, or UnavailableError."""
        try:
            result = await _cancellable(command)
        except _FAILURES as error:
            if self._started and not self._failing:
                log.error("the broker failed", extra={"cause": str(error)})
            self._failing = True
            if "read only replica" in str(error):  # In a script, Redis 6 gives this no error code of its own.
                await self._hang_up()
            raise UnavailableError from error
        if self._started and self._failing:
            log.info("the broker works again")
        self._failing = False
        return result

    async def subscribe(self, channel: str, hear: Hear) -> None:
        self._channels[channel.encode()] = hear
        await self._say("SUBSCRIBE", channel)

    async def unsubscribe(self, channel: str) -> None:
        self._channels.pop(channel.encode(), None)
        await self._say("UNSUBSCRIBE", channel)

    async def hear_out(self) -> None:
        """Wait for all that has been published so far, unless the subscriber's connection fails."""
        await self._pings.submit(None)

    async def _ping(self, waiting: list[None]) -> list[None]:
        self._pinged += 1
        self._ponged.clear()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(SILENCE_SECONDS):
                if await self._say("PING", self._pinged):
                    await self._ponged.wait()
        return waiting

    async def _say(self, *words: object) -> bool:
        """Only the listener may connect the subscriber. If a write fails, so does its read."""
        if self._subscriber and self._subscriber.is_connected:
            with contextlib.suppress(*_FAILURES):
                await _cancellable(self._subscriber.send_command(*words, check_health=False))
                return True
        return False

    async def _listen(self) -> None:
        while True:
            subscriber = self.redis.connection_pool.make_connection()
            try:
                await _cancellable(subscriber.connect())
                self._subscriber = subscriber
                await self._say("SUBSCRIBE", *self._channels)
                while heard := await subscriber.read_response(timeout=SILENCE_SECONDS):
                    self._pass_on(heard)
            except _FAILURES:
                pass
            except Exception:
                log.exception("listening to the broker failed")
            finally:
                self._subscriber = None
                self._ponged.set()
                await subscriber.disconnect(nowait=True)
            await asyncio.sleep(0.2)

    def _pass_on(self, heard: list[Any]) -> None:
        match heard:
            case [b"message", channel, message] if channel in self._channels:
                self._channels[channel](message)
            case [b"subscribe", channel, _] if channel in self._channels:
                self._channels[channel](None)
            case [b"pong", number] if int(number) == self._pinged:
                self._ponged.set()

    async def _hang_up(self) -> None:
        """After a failover the address leads to the new primary, while open connections stay with the old one."""
        with contextlib.suppress(*_FAILURES):
            if self._subscriber:
                await self._subscriber.disconnect(nowait=True)
            await self.redis.connection_pool.disconnect(inuse_connections=False)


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
