"""WebSockets straight on the transport, as uvicorn's `http` and `ws` protocol classes.

Past the upgrade a connection has no task, queue or timer, and a message is handled in the callback that read it.
"""

import asyncio
import re
from collections.abc import Callable
from functools import partial
from typing import Any, cast
from urllib.parse import unquote

from uvicorn.protocols.http.auto import AutoHTTPProtocol
from websockets.utils import accept_key

try:
    from websockets.speedups import apply_mask
except ImportError:
    from websockets.utils import apply_mask

from sidecue_server.live.client import MAX_BACKLOG_BYTES, Client
from sidecue_server.live.frames import BINARY, CLOSE, PING, PONG, TEXT, frame
from sidecue_server.live.hub import Hub
from sidecue_server.live.records import RefusedError
from sidecue_server.live.sending import NO_DESCRIPTOR, send

CLOSING_SECONDS = 2
RESTARTING = 1012
MAX_PLAIN_REQUEST_BYTES = 8192

AddressOf = Callable[[str, str], str]
"""Gives a client's address from its peer's and from `X-Forwarded-For`."""

_REQUEST = re.compile(rb"GET [^ ?]*/ws/([^ ?/]+)(?:\?[^ ]*)? HTTP/1\.1\r\n")
_WHOLE_REQUEST = re.compile(rb"GET [!-~]+ HTTP/1\.1\r\n(?:[A-Za-z0-9-]+: [ -~]*\r\n)+\r\n")
_UPGRADING = re.compile(rb"\r\nconnection: (?:keep-alive, )?upgrade\r\n")
_KEY = re.compile(rb"\r\nsec-websocket-key: ([!-~]{24})\r\n")
_FORWARDED = re.compile(rb"\r\nx-forwarded-for: ([^\r]*)")
_SHORT_TEXTS = {6 + size: bytes((0x80 | TEXT, 0x80 | size)) for size in range(126)}  # Their first two bytes.
_PING = frame(b"", PING)
_ACCEPTED = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: "
_REJECTED = "HTTP/1.1 {}\r\nSec-WebSocket-Version: 13\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"


class Socket(Client, asyncio.Protocol):
    """Speaks RFC 6455 without extensions: compression would have to run once for each phone.

    With `receives`, it is the first to read a new connection. It keeps one that opens with a browser's upgrade, and
    passes any other to uvicorn's own class, which costs more to set up, and also finds the unusual upgrades.
    """

    __slots__ = (
        "_address_of",
        "_checking",
        "_connections",
        "_details",
        "_fragments",
        "_reading",
        "_rest",
        "_transport",
        "_upgraded",
    )

    def __init__(self, hub: Hub, address_of: AddressOf, receives: bool, /, **details: Any) -> None:
        super().__init__(hub)
        self._address_of = address_of
        self._connections: set[object] = details["server_state"].connections
        self._details = details if receives else None
        self._upgraded = self._checking = False
        self._reading = NO_DESCRIPTOR
        self._rest: bytearray | None = None
        self._fragments: bytearray | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.discard(self)
        self.leave()
        self.hub.intake.give_back(self._reading)

    def pause_writing(self) -> None:
        self.set_descriptor(NO_DESCRIPTOR)

    def resume_writing(self) -> None:
        # The transport closes it only after `connection_lost`, so it cannot be another connection's by then.
        if not self.closed and (socket := self._transport.get_extra_info("socket")):
            self.set_descriptor(socket.fileno())

    def shutdown(self) -> None:
        if not self._upgraded:
            self._transport.close()
        elif not self.closed:
            self.hang_up(RESTARTING)
            self.leave()

    def retire(self, within: float) -> None:
        """Uvicorn announces a shutdown with this. Phones are told when it comes."""

    def ping(self) -> None:
        self.missed += 1
        self.write(_PING)

    def hang_up(self, code: int) -> None:
        # Closing with input unread would reset the connection, and the other end might never see why.
        self.write(frame(code.to_bytes(2), CLOSE))
        if self._transport.can_write_eof():
            self._transport.write_eof()
        asyncio.get_running_loop().call_later(CLOSING_SECONDS, self.abort)

    def abort(self) -> None:
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        if self._upgraded:
            self.handle(data)
            return
        details, self._details, lower = self._details, None, data[:MAX_PLAIN_REQUEST_BYTES].lower()
        if details and not _is_plain_upgrade(data, lower):
            protocol = cast(Any, AutoHTTPProtocol)(**details)
            self._connections.discard(self)
            self._transport.set_protocol(protocol)
            protocol.connection_made(self._transport)
            protocol.data_received(data)
        elif details:
            self._transport.pause_reading()
            self.hub.rush.add(partial(self._upgrade, data, lower))
        else:
            self._upgrade(data, data.lower())

    def handle(self, data: bytes) -> None:
        if self.closed:
            return
        if data[:2] == _SHORT_TEXTS.get(len(data)) and self._rest is self._fragments is None:
            if self.admit():  # Nearly every read is one short message.
                self.receive(apply_mask(data[6:], data[2:6]))
        elif self._rest is None:
            used = self._read_frames(data)
            if used < len(data):
                self._rest = bytearray(data[used:])
        else:
            self._rest += data
            del self._rest[: self._read_frames(self._rest)]
            self._rest = self._rest or None

    def _write(self, data: bytes) -> None:
        if (sent := send(self.descriptor, data)) < len(data):
            self._transport.write(data[max(sent, 0) :])
            if not self._checking and self._backlog() > MAX_BACKLOG_BYTES:
                self._check_later()

    def _check_later(self) -> None:
        # One large burst, such as a welcome, may pass the limit. A phone that is reading soon clears it.
        self._checking = True
        asyncio.get_running_loop().call_later(CLOSING_SECONDS, self._check_backlog, self._backlog())

    def _backlog(self) -> int:
        return self._transport.get_write_buffer_size()

    def _check_backlog(self, before: int) -> None:
        if self.closed or self._backlog() <= MAX_BACKLOG_BYTES // 4:
            self._checking = False
        elif self._backlog() < before:
            self._check_later()
        else:
            self.drop("slow")

    def _upgrade(self, request: bytes, lower: bytes) -> None:
        """The request comes whole and well formed."""
        if self.closed:
            return
        target, key = _REQUEST.match(request), _KEY.search(lower)
        if not (target and key and b"\r\nsec-websocket-version: 13\r\n" in lower):
            self._transport.write(_REJECTED.format("400 Bad Request" if target else "404 Not Found").encode())
            self._transport.close()
            self.closed = True
            return
        self._upgraded = True
        self._transport.set_write_buffer_limits(0)  # Writing is paused just while anything is queued.
        self.resume_writing()
        self._reading = self.descriptor
        self.hub.intake.take(self._reading, self._transport, self)
        self._write(f"{_ACCEPTED}{accept_key(request[key.start(1) : key.end(1)].decode())}\r\n\r\n".encode())
        peer = self._transport.get_extra_info("peername")
        address = self._address_of(peer[0] if peer else "", b",".join(_FORWARDED.findall(lower)).decode("latin-1"))
        self.arrive(unquote(target[1].decode("latin-1")), address, self._write)

    def _read_frames(self, data: bytes | bytearray) -> int:
        """Handle each whole frame, and return the number of bytes used."""
        start, size = 0, len(data)
        while size - start >= 2 and not self.closed:
            first, length, mask = data[start], data[start + 1] - 0x80, start + 2
            if first & 0x70 or length < 0:
                self._refuse_frame()
                break
            if length > 125:
                mask += 2 if length == 126 else 8
                if mask > size:
                    break
                length = int.from_bytes(data[start + 2 : mask])
            if length > self.max_bytes:
                self.refuse_size()
                break
            end = mask + 4 + length
            if end > size:
                break
            payload = apply_mask(data[mask + 4 : end], data[mask : mask + 4])
            start = end
            if not self.admit():
                break
            if first == 0x80 | TEXT and self._fragments is None:
                self.receive(payload)
            else:
                self._other_frame(first & 0x0F, bool(first & 0x80), payload)
        return size if self.closed else start

    def _other_frame(self, opcode: int, final: bool, payload: bytes) -> None:
        if opcode in (CLOSE, PING, PONG) and final and len(payload) < 126:
            if opcode == PING:
                self.write(frame(payload, PONG))
            elif opcode == CLOSE:
                self.write(frame(payload[:2] if len(payload) > 1 else b"", CLOSE))
                self.leave()
                self._transport.close()
                if self._backlog():
                    self.abort()
        elif opcode == BINARY:
            self.refuse(RefusedError("bad_message", "expected a text frame"))
        elif opcode != (TEXT if self._fragments is None else 0):
            self._refuse_frame()
        else:
            self._fragments = self._fragments or bytearray()
            self._fragments += payload
            if len(self._fragments) > self.max_bytes:
                self.refuse_size()
            elif final:
                whole, self._fragments = bytes(self._fragments), None
                self.receive(whole)

    def _refuse_frame(self) -> None:
        self.refuse(RefusedError("bad_message", "not a valid WebSocket frame"))


def _is_plain_upgrade(request: bytes, lower: bytes) -> bool:
    asks = b"\r\nupgrade: websocket\r\n" in lower and _UPGRADING.search(lower)
    return bool(asks and len(request) == len(lower) and _WHOLE_REQUEST.fullmatch(request))
