"""Times as editors type them, and as spreadsheets store them."""

import re
from datetime import datetime, time, timedelta

from sidecue_core.cells import Cell
from sidecue_core.errors import SidecueError
from sidecue_core.tables import Row, fold

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d{1,9})?)(?: ?([ap])\.?m\.?)?")
_UNITS = re.compile(
    r"(?:(\d{1,4}) ?(?:h|hrs?|hours?) ?)?(?:(\d{1,5}) ?(?:m|mins?\.?|minutes?|['’′]) ?)?"
    r"(?:(\d{1,7}(?:[.,]\d{1,9})?) ?(s|secs?\.?|seconds?|[\"”″]|['’]{2})?)?"
)
_FRAMES = re.compile(r"(\d\d?:\d\d:\d\d)[:;]\d\d")
_RANGE = re.compile(r"(.{0,30}\d\D{0,4}?) ?(?:-+>?|[–—]| to ) ?(\d.{0,30})")
_PLAIN_NUMBER = re.compile(r"\d{1,9}(?:[.,]\d{1,20})?")
_NUMBER = re.compile(rf"{_PLAIN_NUMBER.pattern}(?:e[-+]?0{{0,2}}\d)?")
_MINUTES_WITH_A_POINT = re.compile(r"\d{1,2}[.,][0-5]\d")
_SECONDS_IN = {"s|secs?|seconds?": 1, "min|mins|minutes?|minuto": 60, "ms": 0.001}


def read_span(row: Row, default_seconds: float) -> tuple[float, float]:
    """A row's start and end. They may share a cell, as in `1:05 - 1:20`. With neither, it starts at zero."""

    def time_in(column: str, what: str) -> float:
        cell = row.cells.get(column)
        if _counts_hours(row, column) and re.fullmatch(r"\d+:\d\d", row.get(column)):
            cell = f"{row.get(column)}:00"
        return _read_time(cell, what, _unit(row, column) or 1)

    both = _RANGE.fullmatch(row.get("start")) if isinstance(row.cells.get("start"), str) else None
    if both and not (row.get("end") or row.get("duration")):
        unit = _unit(row, "start") or 1
        return _read_time(both[1], "a start", unit), _read_time(both[2], "an end", unit)
    start = time_in("start", "a start") if row.get("start") or row.get("end") else 0
    if row.get("end"):
        return start, time_in("end", "an end")
    return start, start + (time_in("duration", "a duration") if row.get("duration") else default_seconds)


def ambiguous_start(rows: list[Row]) -> Row | None:
    """`1.05` is a second and a bit to a program, and 65 seconds to many people. A `95` or a `1.75` settles it."""
    plain = [row for row in rows if _PLAIN_NUMBER.fullmatch(row.get("start")) and not _unit(row, "start")]
    ambiguous = []
    for row in plain:
        whole, _, fraction = row.get("start").replace(",", ".").partition(".")
        if _MINUTES_WITH_A_POINT.fullmatch(row.get("start")):
            ambiguous.append(row)
        elif int(whole) >= 60 or fraction >= "6" or len(fraction) > 2:
            return None
    return next(iter(ambiguous), None)


def _unit(row: Row, column: str) -> float | None:
    """What a plain number counts, if the heading names one unit. `min:sec` names none."""
    words = fold(row.headings.get(column, "")).split()
    named = [unit for names, unit in _SECONDS_IN.items() if any(re.fullmatch(names, word) for word in words)]
    return named[0] if len(named) == 1 and not {"m", "mm", "ss"} & set(words) else None


def _counts_hours(row: Row, column: str) -> bool:
    """Whether the heading, as `Time (hh:mm)`, says that `1:05` is an hour and five minutes."""
    return bool(re.search(r"\b(hh?|hours?) (mm|mins?|minutes?)$", fold(row.headings.get(column, ""))))


def _read_time(cell: Cell, column: str, unit: float) -> float:
    """Seconds, from `65`, `1:05`, `00:01:05,5`, `1m 5s` or a time cell."""
    if isinstance(cell, datetime) and cell.year <= 1904:  # A time of 24 hours or more, counted from the epoch.
        cell = cell - datetime(1899, 12, 31)
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    text = " ".join(str(cell).lower().split()).strip("[]()")
    if frames := _FRAMES.fullmatch(text):
        raise SidecueError(f"{column} {text} counts frames, whose rate is not known; write it as {frames[1]}")
    seconds = cell.total_seconds() if isinstance(cell, timedelta) else _typed_seconds(text, column, unit)
    if seconds is None:
        raise SidecueError(f"expected {column} like 1:05, 00:01:05.5 or 65, got {str(cell or '')[:40]!r}")
    if 0 < seconds < 0.25 and unit == 1 and ":" not in text:
        raise SidecueError(f"{column} {text} could be seconds or a fraction of a day; write it like 00:01:05")
    if seconds >= 24 * 3600 and not seconds % 60 and (isinstance(cell, timedelta) or re.fullmatch(r"\d+:\d+:00", text)):
        typed = f"{seconds // 3600:.0f}:{seconds // 60 % 60:02.0f}"
        raise SidecueError(f"the spreadsheet took {column} {typed} for hours; write it as 00:{typed}")
    return round(seconds, 3)


def _typed_seconds(text: str, column: str, unit: float) -> float | None:
    if _NUMBER.fullmatch(text):
        if not (number := float(text.replace(",", "."))).is_integer() and unit == 60:
            raise SidecueError(f"{column} {text} could be minutes, or minutes and seconds; write it like 1:05")
        return number * unit
    if (clock := _CLOCK.fullmatch(text)) and (clock[1] is None or int(clock[2]) < 60) and (clock[1] or not clock[4]):
        hours = int(clock[1] or 0) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1] or 0)
        return hours * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
    if text and (units := _UNITS.fullmatch(text)):
        hours_, minutes, rest = (float((part or "0").replace(",", ".")) for part in units.groups()[:3])
        return hours_ * 3600 + minutes * 60 + rest * (60 if units[1] and not (units[2] or units[4]) else 1)
    return None
