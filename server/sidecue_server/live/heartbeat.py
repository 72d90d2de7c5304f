"""Finds dead connections and keeps proxies from closing quiet ones, without a timer for each."""

from typing import Protocol

MISSES_ALLOWED = 3


class Pingable(Protocol):
    missed: int
    """Pings since anything came from the other end."""

    def ping(self) -> None: ...

    def drop(self, reason: str) -> None: ...


class Heartbeat:
    """A wheel that visits each connection once in `turns` turns, an even share of them on each."""

    def __init__(self, turns: int) -> None:
        self._slots: list[set[Pingable]] = [set() for _ in range(max(1, turns))]
        self._filling = self._visiting = 0

    def add(self, connection: Pingable) -> set[Pingable]:
        """Returns the set that the connection must leave when it closes."""
        self._filling = (self._filling + 1) % len(self._slots)
        self._slots[self._filling].add(connection)
        return self._slots[self._filling]

    def turn(self) -> None:
        self._visiting = (self._visiting + 1) % len(self._slots)
        for connection in list(self._slots[self._visiting]):
            if connection.missed >= MISSES_ALLOWED:
                connection.drop("silent")
            else:
                connection.ping()
