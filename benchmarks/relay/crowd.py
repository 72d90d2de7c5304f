"""The load generator: many WebSocket clients on one epoll, talking to one port on loopback."""

import contextlib
import json
import select
import socket
import struct
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from websockets.frames import Frame, Opcode

PATIENCE = 90
JOINING_AT_ONCE = 200

_RESET_ON_CLOSE = struct.pack("ii", 1, 0)  # Sockets in TIME_WAIT would use up the ports.
_UPGRADE = (
    "GET {} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


class LoadError(Exception):
    """A server did not do what a measurement relies on."""


@dataclass(frozen=True)
class Door:
    """How a client gets in. It has joined after `greetings` messages."""

    path: str
    hello: str | None = None
    greetings: int = 0


@lru_cache(256)
def masked(payload: bytes, opcode: Opcode = Opcode.TEXT) -> bytes:
    return Frame(opcode, payload).serialize(mask=True)


def message(kind: str, /, **fields: object) -> str:
    return json.dumps({"type": kind, **fields}, separators=(",", ":"))


class Client:
    __slots__ = ("awaited", "door", "joined", "rest", "socket", "upgraded", "welcome")

    def __init__(self, door: Door) -> None:
        self.door, self.awaited = door, door.greetings
        self.upgraded = False
        self.joined = 0.0
        self.rest = self.welcome = b""
        self.socket = socket.socket(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)

    def send(self, text: str) -> None:
        data = masked(text.encode())
        while data := data[self.socket.send(data) :]:
            waiting = select.poll()
            waiting.register(self.socket, select.POLLOUT)
            waiting.poll(PATIENCE * 1000)


class Crowd:
    """`heard` has the time and the text of each client's first message that holds the marker being listened for.

    A connection that the server ends, or an error that it sends, fails the measurement.
    """

    def __init__(self, port: int) -> None:
        self.heard: dict[Client, tuple[float, bytes]] = {}
        self._address = ("127.0.0.1", port)
        self._marker = b"\0"
        self._epoll = select.epoll()
        self._clients: dict[int, Client] = {}
        self._joining = 0

    def __enter__(self) -> "Crowd":
        return self

    def __exit__(self, *_: object) -> None:
        self.leave(list(self._clients.values()))
        self._epoll.close()

    def join(self, doors: Iterable[Door], at_once: int = JOINING_AT_ONCE) -> list[Client]:
        clients = []
        for door in doors:
            if self._joining >= at_once:
                self.wait(lambda: self._joining < at_once, "a join")
            elif len(clients) % 50 == 49:
                self._pump()
            clients.append(self.arrive(door))
        self.wait(lambda: not self._joining, "a join")
        return clients

    def arrive(self, door: Door) -> Client:
        """Begin to join. The client's `joined` is the time of its last greeting."""
        client = Client(door)
        client.socket.connect_ex(self._address)
        self._clients[client.socket.fileno()] = client
        self._epoll.register(client.socket, select.EPOLLOUT)
        self._joining += 1
        return client

    def leave(self, clients: Iterable[Client]) -> None:
        for client in clients:
            del self._clients[client.socket.fileno()]
            client.socket.close()

    def stop_reading(self, client: Client) -> None:
        self._epoll.unregister(client.socket)

    def listen(self, marker: str) -> None:
        self._marker, self.heard = marker.encode(), {}

    def hear(self, clients: list[Client]) -> list[float]:
        """When each of `clients` got the marked message."""
        waiting = list(clients)

        def all_heard() -> bool:
            while waiting and waiting[-1] in self.heard:
                waiting.pop()
            return not waiting

        self.wait(all_heard, f"a message with {self._marker.decode()}")
        return [self.heard[client][0] for client in clients]

    def wait(self, condition: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise LoadError(f"waited {PATIENCE} s for {what}")
            if not self._pump():
                time.sleep(0.0005)  # A server would be billed for waking a generator that slept in epoll.

    def idle(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if not self._pump():
                time.sleep(min(left, 0.005))

    def pace(self, count: int, seconds: float) -> Iterator[float]:
        """Yield `count` evenly spread times, each when it has come. Time from these, so that lateness counts."""
        start = time.monotonic()
        for number in range(count):
            due = start + seconds * number / count
            if (early := due - time.monotonic()) > 0:
                self.idle(early)
            elif number % 500 == 499:
                self._pump()
            yield due

    def _pump(self) -> bool:
        events = self._epoll.poll(0, 512)
        for descriptor, event in events:
            client = self._clients[descriptor]
            if event == select.EPOLLOUT:
                client.socket.send(_UPGRADE.format(client.door.path).encode())
                self._epoll.modify(descriptor, select.EPOLLIN)
            else:
                self._read(client)
        return bool(events)

    def _read(self, client: Client) -> None:
        data = b""
        with contextlib.suppress(ConnectionError):
            data = client.socket.recv(65536)
        if not data:
            raise LoadError(f"the server closed a connection to {client.door.path}")
        data, start = client.rest + data, 0
        if not client.upgraded and b"\r\n\r\n" in data:
            data = self._upgrade(client, data)
        while client.upgraded and len(data) - start >= 2:
            size, body = data[start + 1], start + 2
            if size > 125:
                body += 2 if size == 126 else 8
                size = int.from_bytes(data[start + 2 : body])
            if body + size > len(data):
                break
            self._receive(client, data[start] & 15, data[body : body + size])
            start = body + size
        client.rest = data[start:]

    def _upgrade(self, client: Client, data: bytes) -> bytes:
        head, _, rest = data.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            raise LoadError(f"expected an upgrade, got {head[:80]!r}")
        client.upgraded = True
        self._joining -= not client.awaited
        if client.door.hello:
            client.send(client.door.hello)
        return rest

    def _receive(self, client: Client, opcode: int, payload: bytes) -> None:
        if opcode == 9:
            client.socket.send(masked(payload, Opcode.PONG))
        elif payload.startswith(b'{"type":"error"'):
            raise LoadError(f"the server sent {payload.decode()}")
        elif client.awaited:
            client.welcome, client.joined = payload, time.monotonic()
            client.awaited -= 1
            self._joining -= not client.awaited
        elif self._marker in payload:
            self.heard.setdefault(client, (time.monotonic(), payload))
        elif payload == b"2":  # Engine.IO's ping.
            client.send("3")
