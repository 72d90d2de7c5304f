"""The keys of outside analysers. Each opens one queue, and only its hash is kept."""

import hashlib
import hmac
import secrets

import msgspec

from sidecue_analysis.document import TRANSCRIPT
from sidecue_analysis.store.layers import check_name
from sidecue_analysis.store.records import Records
from sidecue_core.errors import SidecueError


class Keys:
    def __init__(self, records: Records) -> None:
        self._records = records

    def add(self, queue: str) -> str:
        check_name(queue)
        declared = self._records.rules().queues.get(queue)
        if queue == TRANSCRIPT or (declared and not declared.outside):
            raise SidecueError(f"the queue {queue} belongs to Sidecue's own workers: choose another name")
        key = f"analyser-{secrets.token_urlsafe(24)}"

        def edit(hashes: dict[str, str]) -> None:
            if queue in hashes:
                raise SidecueError(f"{queue} has a key already. To replace it, first run: sidecue keys revoke {queue}")
            hashes[queue] = _hash(key)

        self._records.change_setting("keys", dict[str, str], edit)
        return key

    def revoke(self, queue: str) -> None:
        def edit(hashes: dict[str, str]) -> None:
            if hashes.pop(queue, None) is None:
                raise SidecueError(f"{queue!r} has no key. These have one: {', '.join(sorted(hashes)) or 'none'}")

        self._records.change_setting("keys", dict[str, str], edit)

    def names(self) -> list[str]:
        return sorted(self._hashes())

    def queue_of(self, key: str) -> str | None:
        given = _hash(key)
        return next((queue for queue, known in self._hashes().items() if hmac.compare_digest(known, given)), None)

    def _hashes(self) -> dict[str, str]:
        return msgspec.json.decode(self._records.backend.setting("keys")[1], type=dict[str, str])


def _hash(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
