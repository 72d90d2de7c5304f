"""Times as editors type them, and as spreadsheets store them."""

import re
from datetime import datetime, time, timedelta

from sidecue_core.errors import SidecueError
from sidecue_core.tables import Cell

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d{1,9})?)(?: ?([ap])\.?m\.?)?")
_UNITS = re.compile(
    r"(?:(\d{1,4}) ?h ?)?(?:(\d{1,5}) ?(?:min|m|') ?)?(?:(\d{1,7}(?:[.,]\d{1,9})?) ?(?:secs?|seconds|s|\")?)?"
)
_MINUTES_WITH_A_POINT = re.compile(r"\d{1,2}[.,][0-5]\d")


def read_time(cell: Cell, column: str) -> float:
    """Seconds, from `65`, `1:05`, `00:01:05,5`, `1m 5s` or a time cell."""
    if isinstance(cell, datetime) and cell.year <= 1904:  # A time of 24 hours or more, counted from the epoch.
        cell = cell - datetime(1899, 12, 31)
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    text = " ".join(str(cell).lower().split())
    if isinstance(cell, timedelta):
        seconds = cell.total_seconds()
    elif isinstance(cell, int | float) and not isinstance(cell, bool) and cell >= 0:
        seconds = cell
    elif (clock := _CLOCK.fullmatch(text)) and (clock[1] is None or int(clock[2]) < 60) and (clock[1] or not clock[4]):
        hours = int(clock[1] or 0) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1] or 0)
        seconds = hours * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    elif text and (units := _UNITS.fullmatch(text)):
        hours_, minutes, rest = (float((part or "0").replace(",", ".")) for part in units.groups())
        seconds = hours_ * 3600 + minutes * 60 + rest
    else:
        raise SidecueError(f"expected {column} like 1:05, 00:01:05.5 or 65, got {str(cell or '')[:40]!r}")
    if 0 < seconds < 0.25 and ":" not in text:
        raise SidecueError(f"{column} {text} could be seconds or a fraction of a day; write it like 00:01:05")
    if isinstance(cell, timedelta) and cell.days and not seconds % 60:
        typed = f"{seconds // 3600:.0f}:{seconds // 60 % 60:02.0f}"
        raise SidecueError(f"the spreadsheet took {column} {typed} for hours; write it as 00:{typed}")
    return round(seconds, 3)


def could_be_minutes(text: str) -> bool:
    """`1.05` is a second and a bit to a program, and 65 seconds to many people."""
    return _MINUTES_WITH_A_POINT.fullmatch(text) is not None
