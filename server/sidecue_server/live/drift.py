"""Which of a host's reports are worth telling every phone."""

from sidecue_core.timeline import Timeline

JUMP_MS = 100
STAMPED_MS = 15
UNSTAMPED_MS = 50


class Drift:
    """A small error must show twice in a row, so that one late report costs no fan-out."""

    __slots__ = ("_last",)

    def __init__(self) -> None:
        self._last = 0.0

    def matters(self, known: Timeline, report: Timeline, *, stamped: bool) -> bool:
        last, self._last = self._last, 0.0
        error = (report.position - known.position_at(report.at)) * 1000
        if report.rate != known.rate:
            return True
        if report.rate == 0:
            return abs(error) >= 1
        error /= max(1, report.rate)
        if abs(error) <= (STAMPED_MS if stamped else UNSTAMPED_MS):
            return False
        if abs(error) >= JUMP_MS or error * last > 0:
            return True
        self._last = error
        return False
