"""Rate limits."""

import ipaddress
import time
from collections import OrderedDict

from sidecue_server.live.records import RefusedError

MAX_ADDRESSES = 100_000
GUESS_BURST, GUESSES_A_SECOND = 20, 0.2


class Bucket:
    """Allows `burst` at once, and `rate` a second after that."""

    __slots__ = ("_burst", "_left", "_rate", "_then")

    def __init__(self, burst: float, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._left, self._then = burst, time.monotonic()

    def take(self, cost: float = 1) -> bool:
        """A cost of 0 only asks whether there is room for one more."""
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._then) * self._rate)
        self._then = now
        if self._left < 1:
            return False
        self._left -= cost
        return True


class AddressLimit:
    """A bucket for each of the addresses seen most recently."""

    def __init__(self, burst: float, rate: float) -> None:
        self._burst, self._rate = burst, rate
        self._buckets: OrderedDict[str, Bucket] = OrderedDict()

    def take(self, address: str) -> bool:
        network = _network(address)
        bucket = self._buckets.setdefault(network, Bucket(self._burst, self._rate))
        self._buckets.move_to_end(network)
        if len(self._buckets) > MAX_ADDRESSES:
            self._buckets.popitem(last=False)
        return bucket.take()

    def has_room(self, address: str) -> bool:
        bucket = self._buckets.get(_network(address))
        return bucket is None or bucket.take(0)


class Guesses:
    """Limits wrong session IDs by address, without locking out the crowd that shares the guesser's address.

    An address that is over the limit learns nothing, since a right guess is refused like a wrong one. But an ID that
    the address has already used is no guess, and keeps working.
    """

    def __init__(self) -> None:
        self._wrong = AddressLimit(GUESS_BURST, GUESSES_A_SECOND)
        self._known: OrderedDict[tuple[str, str], None] = OrderedDict()

    def check(self, address: str, code: str) -> None:
        if (_network(address), code.lower()) not in self._known and not self._wrong.has_room(address):
            raise RefusedError("rate_limited", "too many wrong session IDs from this address; wait a little")

    def missed(self, address: str) -> None:
        self._wrong.take(address)

    def hit(self, address: str, code: str) -> None:
        key = _network(address), code.lower()
        self._known[key] = None
        self._known.move_to_end(key)
        if len(self._known) > MAX_ADDRESSES:
            self._known.popitem(last=False)


def _network(address: str) -> str:
    """One IPv6 customer has a whole /64 to choose addresses from."""
    if ":" not in address:
        return address
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.packed[:8].hex())
