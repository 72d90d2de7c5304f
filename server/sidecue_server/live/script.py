"""Cues as a session holds them, indexed by time."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from sidecue_core.cues import QUESTION_KINDS, SCORED_KINDS

_START = attrgetter("start")
_PUBLIC_FIELDS = {
    "quiz": ("v", "kind", "question", "guess", "options"),
    "multi": ("v", "kind", "question", "guess", "options"),
    "estimate": ("v", "kind", "question", "guess", "min", "max", "step", "unit"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A cue. `start` and `end` are media seconds or, `on_clock`, Unix milliseconds."""

    id: str
    body: dict[str, Any]
    start: float
    end: float
    on_clock: bool = False

    @property
    def is_question(self) -> bool:
        return self.body["kind"] in QUESTION_KINDS

    @property
    def is_scored(self) -> bool:
        return self.body["kind"] in SCORED_KINDS

    @property
    def seconds(self) -> float:
        return (self.end - self.start) / (1000 if self.on_clock else 1)

    def on_wire(self, *, revealed: bool = False) -> dict[str, Any]:
        body = self.body if revealed else sealed(self.body)
        if self.on_clock:
            return {"id": self.id, "at": round(self.start), "until": round(self.end), **body}
        return {"id": self.id, "start": self.start, "end": self.end, **body}


def sealed(body: dict[str, Any]) -> dict[str, Any]:
    """A scored question with only the fields that cannot give its answer away. Other kinds are left whole."""
    if body["kind"] not in _PUBLIC_FIELDS:
        return body
    return {**{name: body[name] for name in _PUBLIC_FIELDS[body["kind"]] if name in body}, "sealed": True}


class Script:
    """Items by id and by time. Those longer than `usual` are listed apart, so a search looks back only that far."""

    __slots__ = ("__weakref__", "_long", "_sorted", "_usual", "items")

    def __init__(self, items: Iterable[Item] = (), usual: float = 120) -> None:
        self.items = {item.id: item for item in items}
        self._usual = usual
        self._sorted = sorted(self.items.values(), key=_START)
        self._long = {item.id: item for item in self._sorted if item.end - item.start > usual}

    def add(self, item: Item) -> None:
        self.discard(item.id)
        self.items[item.id] = item
        insort(self._sorted, item, key=_START)
        if item.end - item.start > self._usual:
            self._long[item.id] = item

    def discard(self, cue: str) -> None:
        if item := self.items.pop(cue, None):
            del self._sorted[self._sorted.index(item, bisect_left(self._sorted, item.start, key=_START))]
            self._long.pop(cue, None)

    def overlapping(self, low: float, high: float) -> list[Item]:
        """Those that show at some point from `low` to `high`."""
        if not self.items:
            return []
        floor = low - self._usual
        near = self._sorted[bisect_left(self._sorted, floor, key=_START) : bisect_right(self._sorted, high, key=_START)]
        return [item for item in self._long.values() if item.start < floor and item.end > low] + [
            item for item in near if item.end > low
        ]

    def next_start(self, after: float) -> float:
        index = bisect_right(self._sorted, after, key=_START)
        return self._sorted[index].start if index < len(self._sorted) else float("inf")
