"""Linux's AIO, for one job: reading or writing many sockets in one system call. See io_submit(2).

With non-blocking sockets all is done when the call returns. This is as quick as io_uring, which Docker forbids.
"""

import ctypes
import errno
import os
import platform
import struct
import sys
import threading
from array import array
from functools import cache

ENTRIES = 512
FEWEST = 30
"""For fewer sockets than this, a call for each costs less."""
READ_BYTES = 256

_CALLS = {"x86_64": (206, 209, 208), "aarch64": (0, 2, 4)}  # io_setup, io_submit and io_getevents.
_READ, _WRITE = 0, 1
_REQUEST = struct.Struct("16xHxxiQQ24x")  # `struct iocb`: opcode, descriptor, address and length.


class Aio:
    """Raises OSError on another system, or where AIO is switched off."""

    def __init__(self) -> None:
        if platform.system() != "Linux" or platform.machine() not in _CALLS or sys.maxsize < 1 << 32:
            raise OSError(errno.ENOSYS, "AIO is not used on this system")
        self._syscall = ctypes.PyDLL(None, use_errno=True).syscall
        self._lock = threading.RLock()
        setup, self._submit, self._collect = _CALLS[platform.machine()]
        context = array("Q", [0])
        if self._call(setup, ENTRIES, _address(context)) < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        self._context = context[0]
        self._requests = array("i", bytes(_REQUEST.size * ENTRIES))
        self._pointers = array("q", range(_address(self._requests), sys.maxsize, _REQUEST.size)[:ENTRIES])
        self._events = array("q", [0] * 4 * ENTRIES)  # Word 1 of each is its request, and word 2 the count.
        self._buffer = array("B", bytes(READ_BYTES * ENTRIES))
        reads = (_REQUEST.pack(_READ, 0, _address(self._buffer, n * READ_BYTES), READ_BYTES) for n in range(ENTRIES))
        self._reads = array("i", b"".join(reads))

    def send(self, descriptors: list[int], data: bytes) -> list[int]:
        """How many bytes each of up to ENTRIES sockets took, or less than 0."""
        address = ctypes.cast(data, ctypes.c_void_p).value  # type: ignore[arg-type]
        requests = array("i", _REQUEST.pack(_WRITE, 0, address, len(data))) * len(descriptors)
        return self._counts(requests, descriptors)

    def receive(self, descriptors: list[int]) -> list[bytes]:
        """Up to READ_BYTES from each of up to ENTRIES sockets. Empty after an error."""
        with self._lock:
            counts = self._counts(self._reads[: 16 * len(descriptors)], descriptors)
            places = zip(range(0, sys.maxsize, READ_BYTES), counts, strict=False)
            read = self._buffer[: len(counts) * READ_BYTES].tobytes()
        return [read[start : start + count] if count > 0 else b"" for start, count in places]

    def _counts(self, requests: "array[int]", descriptors: list[int]) -> list[int]:
        requests[5::16], pointers = array("i", descriptors), self._pointers[: len(descriptors)]
        with self._lock:
            self._requests[: len(requests)] = requests
            try:
                events = self._run(len(descriptors))
            except BaseException:
                shared_aio.cache_clear()  # This one may have events left over.
                raise
        if events[1::4] == pointers:
            return events[2::4].tolist()
        by_request = dict(zip(events[1::4], events[2::4], strict=True))
        return [by_request.get(pointer, -1) for pointer in pointers]

    def _run(self, count: int) -> "array[int]":
        """Submit the first requests, and return the events of those that were taken, in any order."""
        place = taken = done = 0
        while place < count:
            more = max(0, self._call(self._submit, self._context, count - place, _address(self._pointers, place)))
            taken += more
            place += more + 1  # The kernel stops at one that it refuses.
        while left := taken - done:
            more = self._call(self._collect, self._context, left, left, _address(self._events, 4 * done), 0)
            if more < 0 and ctypes.get_errno() != errno.EINTR:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
            done += max(0, more)
        return self._events[: 4 * taken]

    def _call(self, *arguments: int) -> int:
        return int(self._syscall(*map(ctypes.c_long, arguments)))


@cache
def shared_aio() -> Aio | None:
    try:
        return Aio()
    except OSError:
        return None


def _address(items: "array[int]", index: int = 0) -> int:
    return items.buffer_info()[0] + index * items.itemsize
