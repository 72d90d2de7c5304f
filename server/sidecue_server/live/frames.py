"""WebSocket frames (RFC 6455, section 5), serialised once however many sockets they go to."""

import struct
from collections.abc import Callable

import msgspec

TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10

Write = Callable[[bytes], None]
"""Takes whole frames, and never blocks."""

encode = msgspec.json.Encoder().encode


def frame(payload: bytes, opcode: int = TEXT) -> bytes:
    size = len(payload)
    if size < 126:
        return bytes((0x80 | opcode, size)) + payload
    if size < 1 << 16:
        return struct.pack("!BBH", 0x80 | opcode, 126, size) + payload
    return struct.pack("!BBQ", 0x80 | opcode, 127, size) + payload


def payload_of(framed: bytes) -> bytes:
    return framed[{126: 4, 127: 10}.get(framed[1], 2) :]


def message(kind: str, /, **fields: object) -> bytes:
    return frame(encode({"type": kind, **fields}))
