"""Broadcast timecodes begin at 10:00:00, 01:00:00 or another whole hour; the video's time begins at zero."""

from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_core.track import format_time

_FIRST_WORDS_WITHIN = 20 * 60
_SLATE_WITHIN = 120


def from_programme_start(track: Track, report: Report) -> list[Block]:
    """The cues with words, in order, timed from the programme's start. Slates that come before it are left out."""
    blocks = sorted((block for block in track.blocks if block.lines), key=lambda block: block.start)
    declared, hour = track.start, track.hour
    starts = [block.start for block in blocks]
    start = declared if declared and starts and starts[-1] >= declared else _guess(starts, hour, track.is_timecode)
    if not start:
        return blocks
    if start != declared:
        taken = f"times are taken as timecodes that start at {format_time(round(start / hour) * 3600)[:8]}"
        report("", f"{taken}. If they count from the video's start instead, give `offset` {start:g}")
    kept = []
    for block in blocks:
        if block.start < start and (block.end or block.start) <= start:
            report(block.place, "skipped a cue from before the start of the programme")
            continue
        block.start, block.end = max(block.start - start, 0), block.end and block.end - start
        for line in block.lines:
            line.marks = [(offset, time - start) for offset, time in line.marks]
        kept.append(block)
    return kept


def _guess(starts: list[float], hour: float, is_timecode: bool) -> float:
    """One or ten hours in any format, even after a slate at zero. Another hour only where times are timecodes."""
    later = [start for start in starts if start > _SLATE_WITHIN]
    if not later:
        return 0
    hours = (later[0] + _SLATE_WITHIN) // hour
    if later[0] - hours * hour > _FIRST_WORDS_WITHIN or later[-1] < hours * hour:
        return 0
    slates = len(starts) - len(later)
    return hours * hour if (hours in (1, 10) and slates <= 2) or (is_timecode and not slates) else 0
