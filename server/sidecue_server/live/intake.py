"""Spreads a burst of reads over several turns of the event loop, so that cues and commits go on between them."""

import asyncio
from itertools import islice
from typing import Protocol

READS_A_TURN = 1000
QUIET_READS = 20
MAX_WAITING_BYTES = 1024


class Reader(Protocol):
    def handle(self, data: bytes) -> None: ...


class Intake:
    """At most one short read waits for each connection, and its reads are handled in order.

    Reads that are handled together also cost less than those handled between one system call and the next.
    """

    def __init__(self) -> None:
        self._reads = 0
        self._waiting: dict[Reader, bytes] = {}

    def take(self, reader: Reader, data: bytes) -> None:
        # Turns are looked for only once in so many reads, which costs a quiet server nothing.
        self._reads += 1
        if self._reads == QUIET_READS:
            asyncio.get_running_loop().call_soon(self._turn)
        if self._reads <= 2 * QUIET_READS:
            reader.handle(data)
        elif reader in self._waiting or len(data) > MAX_WAITING_BYTES:
            reader.handle(self._waiting.pop(reader, b"") + data)
        else:
            self._waiting[reader] = data

    def finish(self, reader: Reader) -> None:
        """What a connection sent before it closed still counts."""
        if data := self._waiting.pop(reader, None):
            reader.handle(data)

    def _turn(self) -> None:
        try:
            for reader in list(islice(self._waiting, READS_A_TURN)):
                self.finish(reader)
        finally:
            if self._waiting:
                asyncio.get_running_loop().call_soon(self._turn)
            else:
                self._reads = 0
