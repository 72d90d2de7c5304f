"""Ranks from a histogram of scores, and leaderboards."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from sidecue_server.live.records import Leader


class Ranks:
    __slots__ = ("_at_least", "_scores")

    def __init__(self, histogram: Mapping[int, int]) -> None:
        self._scores = sorted(histogram)
        self._at_least = list(accumulate((histogram[score] for score in reversed(self._scores)), initial=0))[::-1]

    def of(self, score: int) -> int:
        """1 plus the number of higher scores."""
        return 1 + self._at_least[bisect_right(self._scores, score)]


def in_order(leaders: Sequence[Leader]) -> list[Leader]:
    return sorted(leaders, key=lambda leader: (-leader[2], leader[1]))


def leaderboard(leaders: Sequence[Leader]) -> list[dict[str, Any]]:
    """A row for each of `in_order(leaders)`. Nobody else may have a higher score than any of them."""
    ranks: dict[int, int] = {}
    return [
        {"name": name, "score": score, "rank": ranks.setdefault(score, place)}
        for place, (_, name, score) in enumerate(in_order(leaders), 1)
    ]
