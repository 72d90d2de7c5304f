"""Watches the lower part of a video, and has it read only when something like lettering appears and stands still."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

if TYPE_CHECKING:
    from sidecue_analysis.media import Pixels

    Mask = NDArray[np.bool_]

EVERY = 0.5
WIDTH = 960
LOWER = 0.6
"""Captions lie below this share of the picture's height."""

_EDGE, _STILL = 40, 14
"""Grey levels: the least step at the side of a letter, and the most by which a still pixel flickers."""
_SKETCH_WIDTH = 480
_ROWS, _COLUMNS = 8, 32
_LETTERS = 0.1
"""The share of a patch of so many rows and columns that is new edges, where a word has appeared."""
_GONE = 0.6
_LONGEST_REST = 2.5
_CUT = 14.0


class Line(NamedTuple):
    """Its box is in shares of the picture that was read."""

    text: str
    score: float
    left: float
    top: float
    right: float
    bottom: float


class Shown(Struct, frozen=True):
    """Lines that stood one above the other, from `start` to `end`."""

    start: float
    end: float
    lines: list[str]


class Shots:
    """A shot starts where the picture changes far more than it has lately."""

    def __init__(self) -> None:
        self.starts: list[float] = []
        self._last: NDArray[np.int16] | None = None
        self._lately: deque[float] = deque([0.0], maxlen=5)

    def see(self, time: float, picture: Pixels) -> bool:
        step = max(len(picture) // 36, 1)
        small = picture[::step, ::step].astype(np.int16)
        change = 0.0 if self._last is None or self._last.shape != small.shape else np.abs(small - self._last).mean()
        is_cut = self._last is None or bool(change > _CUT + 2 * median(self._lately))
        self._last = small
        self._lately.append(float(change))
        self.starts += [time] * is_cut
        return is_cut


@dataclass(eq=False)
class _Standing:
    start: float
    end: float
    edges: Mask
    readings: Counter[tuple[str, ...]] = field(default_factory=Counter)

    @property
    def lines(self) -> tuple[str, ...]:
        return max(self.readings, key=lambda lines: (len(lines), self.readings[lines]))


class Watcher:
    """Give it each picture in turn, then ask what was `shown`. `reads` counts the pictures that were read."""

    def __init__(self, read: Callable[[Pixels], list[Line]]) -> None:
        self._read = read
        self.shots = Shots()
        self.reads = 0
        self._all: list[_Standing] = []
        self._standing: list[_Standing] = []
        self._before: NDArray[np.int16] | None = None
        self._known: Mask | None = None
        self._recent: deque[tuple[float, Mask]] = deque(maxlen=round(_LONGEST_REST / EVERY) + 3)
        self._rest = self._resting_until = 0.0

    def see(self, time: float, picture: Pixels) -> None:
        if self.shots.see(time, picture):
            self._resting_until = min(self._resting_until, time + 2 * EVERY)
        lower = picture[round(len(picture) * LOWER) :]
        step = max(round(lower.shape[1] / _SKETCH_WIDTH), 1)
        red, green, blue = np.moveaxis(lower[::step, ::step], 2, 0)
        grey = (red.astype(np.int16) + green + blue) // 3
        edges = np.zeros(grey.shape, bool)
        edges[:, 1:-1] = np.abs(grey[:, 2:] - grey[:, :-2]) > _EDGE
        before, self._before = self._before, grey
        self._recent.append((time, edges))
        if before is None or self._known is None or before.shape != grey.shape:
            self._known, self._standing = np.zeros(grey.shape, bool), []
            return
        still = edges & (np.abs(grey - before) <= _STILL)
        for one in self._standing:
            if _remains(one.edges, edges):
                one.end = time + EVERY
        self._standing = [one for one in self._standing if one.end > time]
        self._known &= _widened(edges)
        if time >= self._resting_until and _has_letters(still & ~self._known):
            self._known = _widened(still)
            found = self._take(time, self._read(lower))
            self.reads += 1
            # Scenery that keeps looking like letters is read less and less often.
            self._rest = 0 if found else min(self._rest + EVERY, _LONGEST_REST)
            self._resting_until = time + max(self._rest, 2 * EVERY)

    def _take(self, time: float, lines: list[Line]) -> bool:
        """Merge a reading into those before it, and say whether any of it was new."""
        fresh = False
        (_, before), (_, now) = self._recent[-2], self._recent[-1]
        height, width = now.shape
        for block in _blocks(lines):
            top, edges = block[0], np.zeros_like(now)
            box = np.s_[
                int(top.top * height) : int(top.bottom * height) + 1, int(top.left * width) : int(top.right * width) + 1
            ]
            edges[box] = now[box]
            if not edges.any() or not _remains(edges, before):  # It is moving, as a ticker does.
                continue
            edges &= before
            start = time
            for earlier, seen in reversed(self._recent):
                if seen.shape != edges.shape or not _remains(edges, seen):
                    break
                start = earlier
            lately = (one for one in (*self._standing, *self._all[-8:]) if one.end >= start - EVERY)
            same = next((one for one in lately if _alike(one.lines[0], top.text)), None)
            if same is None:
                self._all.append(same := _Standing(start, time, edges))
                fresh = True
            for replaced in [one for one in self._standing if one is not same and (one.edges & edges).any()]:
                replaced.end = min(replaced.end, start)
                self._standing.remove(replaced)
            same.end, same.edges = time + EVERY, edges
            same.readings[tuple(line.text for line in block)] += round(100 * top.score)
            self._standing += [same] * (same not in self._standing)
        for one in self._all[-40:-8]:
            if one not in self._standing:
                one.edges = np.zeros((0, 0), bool)
        return fresh

    def shown(self) -> list[Shown]:
        lasting = (one for one in self._all if one.end - one.start > 2.5 * EVERY)
        found = [Shown(one.start, round(one.end, 3), list(one.lines)) for one in lasting]
        return sorted(found, key=lambda one: one.start)


def _remains(lettering: Mask, edges: Mask) -> bool:
    return bool(np.count_nonzero(lettering & edges) >= _GONE * np.count_nonzero(lettering))


def _widened(edges: Mask) -> Mask:
    wide = edges.copy()
    wide[:, 1:] |= edges[:, :-1]
    wide[:, :-1] |= edges[:, 1:]
    return wide


def _has_letters(edges: Mask) -> bool:
    if np.count_nonzero(edges) < _LETTERS * _ROWS * _COLUMNS:
        return False
    sums = np.pad(edges, ((1, 0), (1, 0))).cumsum(axis=0, dtype=np.int32).cumsum(axis=1)
    rows = sums[_ROWS:] - sums[:-_ROWS]
    patches = rows[:, _COLUMNS:] - rows[:, :-_COLUMNS]
    return bool(patches.size and patches.max() >= _LETTERS * _ROWS * _COLUMNS)


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio() >= 0.9


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """A line belongs to the one close above it."""
    blocks: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.top):
        for block in blocks:
            last = block[-1]
            height = last.bottom - last.top
            if line.left < last.right and last.left < line.right and line.top - last.bottom < 0.8 * height:
                block.append(line)
                break
        else:
            blocks.append([line])
    yield from blocks
