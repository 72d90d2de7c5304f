"""The errors that users see. Each is a `SidecueError`."""

from collections.abc import Callable
from os import PathLike

Warn = Callable[[str], None]
"""Receives a warning or a line of progress, worded for the operator."""

File = str | PathLike[str]


class SidecueError(Exception):
    """Bad input, or a missing part. Its text names the file, the place and the cause."""

    def __init__(self, cause: str, *, file: File | None = None, place: str | None = None) -> None:
        super().__init__(locate(cause, file=file, place=place))
        self.cause = cause
        self.file = file
        self.place = place


class Unavailable(SidecueError):
    """A database or a service cannot be used just now, as when the disk is full. The same call may work later."""


def locate(cause: str, *, file: File | None = None, place: str | None = None) -> str:
    """Word an error or a warning as `show.srt, line 12: cause`."""
    where = ", ".join(str(part) for part in (file, place) if part)
    return f"{where}: {cause}" if where else cause


def check_format(found: int, known: int, file: File | None) -> None:
    """Refuse stored data whose version is above the newest that this release knows."""
    if found > known:
        cause = f"written by a newer Sidecue (format {found}, and this one reads up to {known}). Upgrade Sidecue"
        raise SidecueError(cause, file=file)


def missing_extra(extra: str, purpose: str) -> SidecueError:
    return SidecueError(f'{purpose} needs the {extra} extra. In the Sidecue folder, run: pip install ".[{extra}]"')
