"""Sends straight to sockets whose transport has nothing queued, with the C library's `send` or with AIO.

A transport's `write` costs a tenth more for each phone. `socket.send` gives up Python's lock, and so a fan-out would
wait for a busy thread once for every phone.
"""

import ctypes
import sys
from collections.abc import Callable
from itertools import repeat

from sidecue_server.live.aio import ENTRIES, FEWEST, shared_aio

NO_DESCRIPTOR = -1
"""Sending to it fails, which leaves the data to the transport."""

_send: Callable[..., int]
if sys.platform == "win32":

    def _send(*_: object) -> int:
        return -1

else:
    _send = ctypes.PyDLL(None).send


def send(descriptor: int, data: bytes) -> int:
    """How many bytes the socket took, or -1."""
    return _send(descriptor, data, ctypes.c_size_t(len(data)), 0)


def send_to_each(descriptors: list[int], data: bytes) -> list[int]:
    """For each, how many bytes it took, or less than 0."""
    if len(descriptors) < FEWEST or not (aio := shared_aio()):
        # Converting the arguments that stay the same just once halves what ctypes costs.
        same = ctypes.c_char_p.from_param(data), ctypes.c_size_t.from_param(len(data)), ctypes.c_int.from_param(0)
        return list(map(_send, descriptors, *map(repeat, same)))
    counts: list[int] = []
    for start in range(0, len(descriptors), ENTRIES):
        counts += aio.send(descriptors[start : start + ENTRIES], data)
    return counts
