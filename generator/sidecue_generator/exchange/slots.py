"""Finds times at which no other question is open."""

from bisect import bisect_right, insort


class Slots:
    def __init__(self) -> None:
        self._taken: list[tuple[float, float]] = []

    def take(self, start: float, end: float) -> None:
        insort(self._taken, (start, end))

    def first_free(self, earliest: float, latest: float, seconds: float) -> float | None:
        """The first start between `earliest` and `latest` that leaves `seconds` clear."""
        start = earliest
        for index in range(max(bisect_right(self._taken, (earliest, earliest)) - 1, 0), len(self._taken)):
            opens, closes = self._taken[index]
            if start + seconds <= opens or start > latest:
                break
            start = max(start, closes)
        return start if start <= latest else None
