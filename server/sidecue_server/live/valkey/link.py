"""A node's connections to Valkey or Redis: a pool for commands, and one that listens to Pub/Sub."""

import asyncio
import contextlib
import logging
import re
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any, cast
from urllib.parse import urlsplit

from hiredis import PushNotification, pack_command
from redis import RedisError, ResponseError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from sidecue_core.errors import SidecueError
from sidecue_server.live.batcher import Batcher, resolve
from sidecue_server.live.records import UnavailableError
from sidecue_server.live.tasks import Tasks

TIMEOUT_SECONDS = 10
SILENCE_SECONDS = 5
CROWD_PING_SECONDS = 0.01

Hear = Callable[[bytes | None], None]
"""Takes a channel's messages, and None each time that the subscription begins, since some may have been missed."""

_FAILURES = (RedisError, OSError)

log = logging.getLogger("sidecue")


class Link:
    """It has its own subscriber: redis-py's reconnects from whichever task is writing, under the one that reads.

    The subscriber speaks RESP3, so it can run commands too.
    """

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
        self._pings = Batcher(self._ping, 100_000, CROWD_PING_SECONDS)
        self._replies: deque[asyncio.Future[Any] | None] = deque()  # None stands for a change of one subscription.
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

    async def ask(self, *words: bytes | str | int) -> Any:
        """The reply to a quick command, by way of the subscriber. None if that is away, or the broker gave an error.

        This costs a third of what the pool does, and what the command publishes comes back in the same packet.
        """
        if not (self._subscriber and self._subscriber.is_connected):
            return None
        self._replies.append(reply := asyncio.get_running_loop().create_future())
        await self._say(*words)
        return await reply

    async def subscribe(self, channel: str, hear: Hear) -> None:
        self._channels[channel.encode()] = hear
        await self._change("SUBSCRIBE", channel)

    async def unsubscribe(self, channel: str) -> None:
        self._channels.pop(channel.encode(), None)
        await self._change("UNSUBSCRIBE", channel)

    async def hear_out(self) -> None:
        """Wait for all that has been published so far, unless the subscriber's connection fails."""
        await self._pings.submit(None)

    async def _ping(self, waiting: list[None]) -> list[None]:
        with contextlib.suppress(UnavailableError):
            await self.ask("PING")
        return waiting

    async def _change(self, command: str, *channels: bytes | str) -> None:
        if self._subscriber and self._subscriber.is_connected:
            self._replies += [None] * len(channels)
            await self._say(command, *channels)

    async def _say(self, *words: bytes | str | int) -> None:
        """Only the listener may connect the subscriber. If a write fails, so does its read."""
        with contextlib.suppress(*_FAILURES):
            await self._subscriber.send_packed_command(pack_command(cast(Any, words)), check_health=False)

    async def _listen(self) -> None:
        while True:
            pool = self.redis.connection_pool
            subscriber = pool.connection_class(**pool.connection_kwargs | {"protocol": 3})
            try:
                await _cancellable(subscriber.connect())
                self._subscriber, subscriber.socket_timeout = subscriber, None  # The reads' own timeout covers writes.
                await self._change("SUBSCRIBE", *self._channels)
                while await self._hear(subscriber):
                    pass
            except _FAILURES:
                pass
            except Exception:
                log.exception("listening to the broker failed")
            finally:
                self._subscriber = None
                for reply in filter(None, self._replies):
                    resolve(reply, UnavailableError())
                self._replies.clear()
                await subscriber.disconnect(nowait=True)
            await asyncio.sleep(0.2)

    async def _hear(self, subscriber: Any) -> bool:
        """Pass on one message or reply. False after a silence."""
        try:
            heard = await subscriber.read_response(timeout=SILENCE_SECONDS, push_request=True)
        except ResponseError:
            if not (reply := self._replies and self._replies.popleft()):
                raise  # A subscription was refused, so all of them begin again.
            resolve(reply, None)
            return True
        match heard:
            case None:
                return False
            case _ if not isinstance(heard, PushNotification):
                resolve(cast(asyncio.Future[Any], self._replies.popleft()), heard)
            case [b"message", channel, message] if channel in self._channels:
                self._channels[channel](message)
            case [b"subscribe" | b"unsubscribe" as change, channel, _]:
                self._replies.popleft()
                if change == b"subscribe" and channel in self._channels:
                    self._channels[channel](None)
        return True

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
