"""Ranks from a histogram of scores."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from sidecue_server.live.records import Standings


class Ranks:
    __slots__ = ("_at_least", "_scores", "_top")

    def __init__(self, standings: Standings) -> None:
        self._scores = sorted(standings.histogram)
        self._at_least = list(accumulate((standings.histogram[s] for s in reversed(self._scores)), initial=0))[::-1]
        self._top = sorted(standings.top.values(), key=lambda best: (-best[1], best[0]))

    def of(self, score: int) -> int:
        """1 plus the number of higher scores."""
        return 1 + self._at_least[bisect_right(self._scores, score)]

    def leaderboard(self) -> list[dict[str, Any]]:
        return [{"name": name, "score": score, "rank": self.of(score)} for name, score in self._top]
