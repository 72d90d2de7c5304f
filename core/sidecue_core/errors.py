"""The errors that users see. Each is a `SidecueError`."""

import re
from collections.abc import Callable, Mapping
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


class OptionError(SidecueError):
    """A bad value of an option. `option` is its keyword in the library, which each front end words for itself."""

    def __init__(self, cause: str, *, option: str) -> None:
        super().__init__(cause, place=f"`{option}`")
        self.option = option


class MissingExtra(SidecueError):
    """A part that is not installed. The text has the command that installs it."""


class Unavailable(SidecueError):
    """A database or a service cannot be used just now, as when the disk is full. The same call may work later."""


def locate(cause: str, *, file: File | None = None, place: str | None = None) -> str:
    """Word an error or a warning as `show.srt, line 12: cause`."""
    where = ", ".join(str(part) for part in (file, place) if part)
    return f"{where}: {cause}" if where else cause


def reword(message: str, names: Mapping[str, str]) -> str:
    """Errors and warnings name an option by its keyword in backticks. Put a front end's own names in their place."""
    return re.sub(r"`([a-z_]+)`", lambda found: names.get(found[1], found[0]), message)


def check_format(found: int, known: int, file: File | None) -> None:
    """Refuse stored data whose version is above the newest that this release knows."""
    if found > known:
        cause = f"written by a newer Sidecue (format {found}, and this one reads up to {known}). Upgrade Sidecue"
        raise SidecueError(cause, file=file)


def missing_extra(extra: str, purpose: str) -> MissingExtra:
    commands = f'uv sync --inexact --extra {extra}, or pip install ".[{extra}]"'
    return MissingExtra(f"{purpose} needs the {extra} extra. In the Sidecue folder, run: {commands}")
