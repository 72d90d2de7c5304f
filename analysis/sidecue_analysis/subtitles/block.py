"""What every format's reader gives: timed lines of plain text."""

from collections.abc import Callable

from msgspec import Struct

Report = Callable[[str, str], None]
"""Receives the place and the cause of something skipped or guessed."""


class Line(Struct):
    """One line on screen. `marks` pair an offset in `text` with the time at which that word starts."""

    text: str
    voice: str | None = None
    marks: list[tuple[int, float]] = []

    def after(self, offset: int) -> "Line":
        """The line from its first word at or after `offset`."""
        rest = self.text[offset:].lstrip()
        cut = len(self.text) - len(rest)
        return Line(rest, self.voice, [(at - cut, time) for at, time in self.marks if at >= cut])


class Block(Struct):
    """One cue as the file has it. `place` says where, for messages. A cue that is never cleared has no `end`."""

    start: float
    end: float | None
    lines: list[Line]
    place: str
    language: str = ""


class Track(Struct, frozen=True):
    """A file's cues. `start` is the programme's declared start, and `hour` the seconds in an hour of its clock.

    `language` is that of the file as a whole, where its cues may have others.
    """

    blocks: list[Block]
    is_timecode: bool = False
    start: float | None = None
    hour: float = 3600
    language: str = ""
