"""The one error that users see."""

from collections.abc import Callable
from os import PathLike

Warn = Callable[[str], None]
"""Receives a warning or a line of progress, worded for the operator."""


class SidecueError(Exception):
    """Bad input, or a missing part. Its text names the file, the place and the cause."""

    def __init__(self, cause: str, *, file: str | PathLike[str] | None = None, place: str | None = None) -> None:
        super().__init__(locate(cause, file=file, place=place))
        self.cause = cause
        self.file = file
        self.place = place


def locate(cause: str, *, file: str | PathLike[str] | None = None, place: str | None = None) -> str:
    """Word an error or a warning as `show.srt, line 12: cause`."""
    where = ", ".join(str(part) for part in (file, place) if part)
    return f"{where}: {cause}" if where else cause


def missing_extra(extra: str, purpose: str) -> SidecueError:
    return SidecueError(f'{purpose} needs the {extra} extra. In the Sidecue folder, run: pip install ".[{extra}]"')
