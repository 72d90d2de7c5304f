"""How far a viewer's TV is behind the session."""

from msgspec import Struct

MAX_LAG = 120
MAX_EARLIER = 8


class Lag(Struct, frozen=True, array_like=True, gc=False):
    """`earlier` has each smaller lag that the viewer had, oldest first, and the time at which it was given up.

    A question keeps the smallest lag since it opened, so no change can reopen or lengthen it.
    """

    seconds: float = 0
    earlier: tuple[tuple[float, float], ...] = ()

    def since(self, time: float) -> float:
        """The smallest lag from `time` until now."""
        for seconds, until in self.earlier:
            if until >= time:
                return seconds
        return self.seconds

    def changed(self, seconds: float, now: float) -> "Lag":
        earlier = [one for one in (*self.earlier, (self.seconds, now)) if one[0] < seconds]
        if len(earlier) > MAX_EARLIER:  # Merging the oldest two can only shorten a question.
            earlier[:2] = [(earlier[0][0], earlier[1][1])]
        return Lag(seconds, tuple(earlier))


NO_LAG = Lag()
