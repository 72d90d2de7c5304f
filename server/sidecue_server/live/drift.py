"""Which of a host's reports are worth telling every phone."""

from sidecue_core.timeline import Timeline

JUMP_MS = 100
STAMPED_MS = 15
UNSTAMPED_MS = 50
LASTING_MS, LASTING_REPORTS = 6, 8


class Drift:
    """A small error must show twice in a row, so that one late report costs no fan-out."""

    __slots__ = ("_last", "_lasting")

    def __init__(self) -> None:
        self._last = 0.0
        self._lasting = 0  # Reports in a row that were a little ahead or, if negative, a little behind.

    def matters(self, known: Timeline, report: Timeline, *, stamped: bool) -> bool:
        last, self._last = self._last, 0.0
        lasting, self._lasting = self._lasting, 0
        error = (report.position - known.position_at(report.at)) * 1000
        if report.rate != known.rate:
            return True
        if report.rate == 0:
            return abs(error) >= 1
        error /= max(1, report.rate)
        large = abs(error) > (STAMPED_MS if stamped else UNSTAMPED_MS)
        if abs(error) >= JUMP_MS or (large and error * last > 0):
            return True
        if stamped and abs(error) > LASTING_MS:
            lasting = (lasting if error * lasting > 0 else 0) + (1 if error > 0 else -1)
            if abs(lasting) >= LASTING_REPORTS:
                return True
            self._lasting = lasting
        if large:
            self._last = error
        return False
