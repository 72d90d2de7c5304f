"""Rate limits."""

import asyncio
import ipaddress
import time
from collections import OrderedDict
from typing import Generic, TypeVar

from sidecue_server.live.records import RefusedError

MAX_RECENT = 100_000
GUESS_BURST, GUESSES_A_SECOND = 20, 0.2
CROWD = 10
CROWD_BURST, CROWDS_A_SECOND = 20, 0.2

Key = TypeVar("Key")
Value = TypeVar("Value")


class GuessingError(RefusedError):
    """It may reach an honest neighbour of the guesser, who is to try again."""

    def __init__(self) -> None:
        super().__init__("rate_limited", "too many wrong session IDs from this address; wait a little")


class Recent(Generic[Key, Value]):
    """A mapping that keeps only what was put in it most recently."""

    def __init__(self) -> None:
        self._values: OrderedDict[Key, Value] = OrderedDict()

    def __contains__(self, key: Key) -> bool:
        return key in self._values

    def get(self, key: Key, default: Value) -> Value:
        return self._values.get(key, default)

    def put(self, key: Key, value: Value) -> Value:
        self._values[key] = value
        self._values.move_to_end(key)
        if len(self._values) > MAX_RECENT:
            self._values.popitem(last=False)
        return value


class Bucket:
    """Allows `burst` at once, and `rate` a second after that."""

    __slots__ = ("_burst", "_left", "_rate", "_then")

    def __init__(self, burst: float, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._left, self._then = burst, time.monotonic()

    def take(self, cost: float = 1) -> bool:
        """A cost of 0 only asks whether there is room for one more."""
        now = time.monotonic()
        left = self._left + (now - self._then) * self._rate
        if left < 1:
            return False
        self._left, self._then = (left if left < self._burst else self._burst) - cost, now
        return True

    async def wait(self) -> None:
        """Take one as soon as there is room."""
        if not self.take():
            await asyncio.sleep(1 / self._rate)
            self.take()


class AddressLimit:
    """A bucket for each of the addresses seen most recently."""

    def __init__(self, burst: float, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._buckets = Recent[str, Bucket]()

    def take(self, address: str) -> bool:
        network = _network(address)
        return self._buckets.put(network, self._buckets.get(network, Bucket(self._burst, self._rate))).take()

    def has_room(self, address: str) -> bool:
        return self._buckets.get(_network(address), Bucket(self._burst, self._rate)).take(0)


class Guesses:
    """Limits wrong session IDs by address, without locking out the crowd that shares the guesser's address.

    An address that is over the limit learns nothing, since a right guess is refused like a wrong one. But an ID that
    the address has tried before is no new guess, and an ID that a crowd keeps asking for has an allowance of its own.
    """

    def __init__(self) -> None:
        self._wrong = AddressLimit(GUESS_BURST, GUESSES_A_SECOND)
        self._crowds = AddressLimit(CROWD_BURST, CROWDS_A_SECOND)
        self._tried = Recent[tuple[str, str], None]()
        self._refusals = Recent[tuple[str, str], int]()

    def check(self, address: str, code: str) -> None:
        key = _key(address, code)
        if key in self._tried or self._wrong.has_room(address):
            return
        if self._refusals.put(key, self._refusals.get(key, 0) + 1) <= CROWD or not self._crowds.take(address):
            raise GuessingError
        self._tried.put(key, None)

    def missed(self, address: str, code: str) -> None:
        if _key(address, code) not in self._tried:
            self._wrong.take(address)
        self.hit(address, code)

    def hit(self, address: str, code: str) -> None:
        self._tried.put(_key(address, code), None)


def _key(address: str, code: str) -> tuple[str, str]:
    return _network(address), code[:100].lower()


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64 to choose addresses from."""
    if ":" not in address:
        return address
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.packed[:8].hex())
