"""TTML's time expressions, as loosely as they are written."""

import re
from dataclasses import dataclass

from lxml import etree

from sidecue_core.errors import SidecueError

TIMING = ("begin", "end", "dur")

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2}(?:[.,]\d{1,9})?)(?:[:;](\d{1,3})(?:\.\d+)?)?")
_OFFSET = re.compile(r"(\d{1,20}(?:\.\d{1,20})?)(h|ms|m|s|f|t|)")


@dataclass(frozen=True)
class Clock:
    """A document's time parameters (TTML 2, 7.2 and I.3). `parts` is what a clock time's last field counts up to."""

    frames: float
    multiplier: float
    ticks: float
    is_timecode: bool
    drops_frames: bool
    parts: float

    def seconds(self, expression: str) -> float:
        """Raises ValueError for what is no time."""
        rate = self.frames * self.multiplier
        if offset := _OFFSET.fullmatch(expression.strip()):
            units = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001, "f": 1 / rate, "t": 1 / self.ticks}
            return float(offset[1]) * units[offset[2]]
        clock = _CLOCK.fullmatch(expression.strip())
        if not clock:
            raise ValueError(expression)
        minutes = int(clock[1] or 0) * 60 + int(clock[2])
        whole, last = minutes * 60 + float(clock[3].replace(",", ".")), int(clock[4] or 0)
        if self.parts != self.frames:
            return whole + last / self.parts
        if not self.is_timecode:
            return whole + last / rate
        dropped = 2 * (minutes - minutes // 10) if self.drops_frames else 0
        return (whole * self.frames + last - dropped) / rate


def clock_of(root: etree._Element) -> Clock:
    given = {str(name).rpartition("}")[2]: str(value) for name, value in root.items()}
    try:
        frames = float(given.get("frameRate", 30))
        numerator, denominator = map(int, given.get("frameRateMultiplier", "1 1").split())
        ticks = float(given.get("tickRate", frames if "frameRate" in given else 1))
        if not all(0.001 < number < 1e12 for number in (frames, numerator, denominator, ticks)):
            raise ValueError
    except ValueError as error:
        raise SidecueError("frame and tick rates must be positive numbers", place=f"line {root.sourceline}") from error
    times = (_CLOCK.fullmatch(element.get(name, "").strip()) for element in root.iter() for name in TIMING)
    lasts = [time[4] for time in times if time and time[4]]
    highest = max(map(int, lasts), default=0)
    # Some programs write milliseconds, or the frames of a rate that they do not declare, after the third colon.
    if frames <= 100 and any(len(last) == 3 for last in lasts) and (highest > frames or "frameRate" not in given):
        parts = 1000.0
    else:
        parts = frames if highest <= frames else next(rate for rate in (30, 50, 60, 100, 1000) if rate > highest)
    is_timecode, drops_frames = given.get("timeBase") == "smpte", given.get("dropMode") == "dropNTSC"
    return Clock(frames, numerator / denominator, ticks, is_timecode, drops_frames, parts)
