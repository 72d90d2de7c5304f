"""WebSocket frames (RFC 6455, section 5), serialised once however many sockets they go to."""

import struct
from collections.abc import Callable, Iterator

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


def payloads_of(frames: bytes) -> Iterator[bytes]:
    end = 0
    while end < len(frames):
        start = end + {126: 4, 127: 10}.get(frames[end + 1], 2)
        end = start + (int.from_bytes(frames[end + 2 : start]) or frames[end + 1])
        yield frames[start:end]


def message(kind: str, /, **fields: object) -> bytes:
    return frame(encode({"type": kind, **fields}))
