"""Reads WebSockets on Linux in place of their transports, which costs a crowd's short messages much less.

It also spreads a burst over several turns of the event loop, so that cues and commits go on between them.
"""

import asyncio
import logging
import os
import select
import sys
from typing import Protocol

from sidecue_server.live.aio import ENTRIES, FEWEST, READ_BYTES, shared_aio

log = logging.getLogger("sidecue")


class Reader(Protocol):
    def handle(self, data: bytes) -> None: ...

    def abort(self) -> None: ...


class Intake:
    """Only new data is reported, so any socket that one read may not have emptied goes back to its transport."""

    def __init__(self) -> None:
        self._readers: dict[int, Reader] = {}
        self._transports: dict[int, asyncio.Transport] = {}

    def take(self, descriptor: int, transport: asyncio.Transport, reader: Reader) -> None:
        """The descriptor must be given back before it is closed."""
        if sys.platform == "linux" and descriptor >= 0:
            if not self._readers:
                self._epoll = select.epoll()
                asyncio.get_running_loop().add_reader(self._epoll.fileno(), self._read)
            self._epoll.register(descriptor, select.EPOLLIN | select.EPOLLRDHUP | select.EPOLLET)
            self._readers[descriptor], self._transports[descriptor] = reader, transport
            transport.pause_reading()
        else:
            transport.resume_reading()

    def give_back(self, descriptor: int) -> None:
        if self._readers.pop(descriptor, None):
            self._epoll.unregister(descriptor)
            self._transports.pop(descriptor).resume_reading()
            if not self._readers:
                asyncio.get_running_loop().remove_reader(self._epoll.fileno())
                self._epoll.close()

    def _read(self) -> None:
        events = dict(self._epoll.poll(0, ENTRIES))
        aio = len(events) >= FEWEST and shared_aio()
        reads = aio.receive(list(events)) if aio else map(_receive, events)
        for (descriptor, event), data in zip(events.items(), reads, strict=True):
            reader = self._readers[descriptor]
            if event != select.EPOLLIN or not 0 < len(data) < READ_BYTES:
                self.give_back(descriptor)
            try:
                reader.handle(data)
            except Exception:
                log.exception("a message could not be handled")
                reader.abort()


def _receive(descriptor: int) -> bytes:
    try:
        return os.read(descriptor, READ_BYTES)
    except OSError:
        return b""
