"""Checking passwords at a bounded cost, without locking out those who share a guesser's address."""

import asyncio
import time
from collections import OrderedDict

from sidecue_server.live import Bucket
from sidecue_server.site import ApiError
from sidecue_server.studio.accounts import MAX_NAME_LENGTH, Account, Accounts, name_key
from sidecue_server.studio.strings import _

TRIES_FROM_ONE_PLACE = 10
TRIES_FROM_ANYWHERE = 50
TRIES_A_SECOND = 1 / 60
MAX_BUCKETS = 50_000


class Passwords:
    """Wrong tries count against the name that was tried: at that address, and at all addresses together.

    A browser that has signed in under that name before has tries of its own, so no stranger can keep its owner out.
    One password is hashed at a time. A name that nobody has costs no hashing, yet is refused as slowly and as often.
    """

    def __init__(self, accounts: Accounts) -> None:
        self._accounts = accounts
        self._hashing = asyncio.Lock()
        self._hash_seconds = 0.1
        # Apart, so that a flood of made-up names cannot push the real ones out.
        self._real, self._made_up = OrderedDict[str, Bucket](), OrderedDict[str, Bucket]()

    async def check(self, name: str, password: str, address: str, device: str | None = None) -> Account | None:
        """`device` names a browser that is known to have signed in under this name."""
        key = name_key(name[: 4 * MAX_NAME_LENGTH])
        account = await asyncio.to_thread(self._accounts.named, key)
        table = self._real if account else self._made_up
        buckets = [_bucket(table, f"{key}\n{device or address}", TRIES_FROM_ONE_PLACE)]
        if not device:
            buckets.append(_bucket(table, key, TRIES_FROM_ANYWHERE))
        if not all(bucket.take() for bucket in buckets):
            raise ApiError(429, "rate_limited", _("too many wrong passwords for this name; wait a minute"))
        if not account:
            await asyncio.sleep(self._hash_seconds)
            return None
        async with self._hashing:
            began = time.monotonic()
            is_right = await asyncio.to_thread(self._accounts.has_password, account, password)
            self._hash_seconds = time.monotonic() - began
        if is_right:
            for used in (f"{key}\n{device or address}", *[key] * (not device)):
                table.pop(used, None)
        return account if is_right else None


def _bucket(table: OrderedDict[str, Bucket], key: str, burst: int) -> Bucket:
    bucket = table.setdefault(key, Bucket(burst, TRIES_A_SECOND))
    table.move_to_end(key)
    if len(table) > MAX_BUCKETS:
        table.popitem(last=False)
    return bucket
