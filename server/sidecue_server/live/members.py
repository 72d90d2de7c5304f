"""The connections that one node has in a session, and the ways to write to all of them."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from sidecue_server.live.frames import Write
from sidecue_server.live.metrics import Counters
from sidecue_server.live.records import Answer, RefusedError, ViewerRecord
from sidecue_server.live.sending import send_to_each

Shared = TypeVar("Shared", str, Answer)


class Member(Protocol):
    write: Write
    descriptor: int
    """Its socket, for as long as frames may be sent straight to that."""

    def tell(self, error: RefusedError, **about: object) -> None:
        """Send the error, and leave the connection open."""

    def refuse(self, error: RefusedError) -> None:
        """Send the error, and close the connection."""

    def dismiss(self) -> None:
        """Say that the viewer has been forgotten, and close the connection."""


class Viewer:
    """Held only while connected. The broker has the truth."""

    __slots__ = ("answers", "id", "lag", "members", "name", "score", "unstored")

    def __init__(self, record: ViewerRecord, score: int) -> None:
        self.id, self.name, self.score, self.lag = record.id, record.name, score, record.lag
        self.answers: dict[str, Answer] = {}
        self.unstored = 0  # Answers that are on their way to the broker.
        self.members: list[Member] = []

    def keep(self, cue: str, answer: Answer) -> None:
        """Viewers share one copy of each id and each answer, so a question adds only a dictionary entry to each."""
        self.answers[one_copy(cue)] = one_copy(answer)

    def write(self, data: bytes) -> None:
        for member in self.members:
            member.write(data)


class Members:
    def __init__(self, counters: Counters) -> None:
        self.viewers: dict[str, Viewer] = {}
        self.screens: dict[Member, str | None] = {}  # Hosts with their ids, and consoles.
        self.phones: dict[Member, int] = {}  # With their descriptors.
        self._counters = counters
        self._queued: list[bytes] = []

    def all(self) -> list[Member]:
        return [*self.phones, *self.screens]

    def add_phone(self, member: Member, record: ViewerRecord, score: int) -> Viewer:
        viewer = self.viewers.get(record.id)
        if viewer is None:
            viewer = self.viewers[record.id] = Viewer(record, score)
        for cue, answer in record.answers.items():
            viewer.keep(cue, answer)
        viewer.members.append(member)
        self.phones[member] = member.descriptor
        return viewer

    def remove(self, member: Member, viewer: Viewer | None) -> None:
        self.phones.pop(member, None)
        self.screens.pop(member, None)
        if viewer:
            viewer.members.remove(member)
            if not viewer.members:
                del self.viewers[viewer.id]

    def to_all(self, data: bytes) -> None:
        self.to_screens(data)
        self.to_phones(data)

    def to_screens(self, data: bytes) -> None:
        for member in self.screens:
            member.write(data)

    def to_phones(self, data: bytes) -> None:
        """It waits for `flush`, so that the messages of one change share a packet."""
        self._queued.append(data)

    def flush(self) -> None:
        if self._queued:
            frames, self._queued = self._queued, []
            write_to_each(self.phones, list(self.phones.values()), b"".join(frames))
            self._counters.deliveries += len(self.phones) * len(frames)

    def to_each(self, key: Callable[[Viewer], Hashable], build: Callable[[Viewer], bytes]) -> None:
        """Send each phone its own message, unless that is empty. Viewers with the same key share a frame."""
        self.flush()
        frames: dict[Hashable, bytes] = {}
        for viewer in self.viewers.values():
            shared = key(viewer)
            if (data := frames.get(shared)) is None:
                data = frames[shared] = build(viewer)
            for member in viewer.members if data else ():
                member.write(data)
                self._counters.deliveries += 1


def write_to_each(members: Iterable[Member], descriptors: list[int], data: bytes) -> None:
    counts = send_to_each(descriptors, data)
    if counts.count(len(data)) < len(counts):
        for member, sent in zip(members, counts, strict=True):
            if sent < len(data):
                member.write(data[max(sent, 0) :])


@lru_cache(4096)
def one_copy(value: Shared) -> Shared:
    return value
