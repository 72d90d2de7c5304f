"""Results that are kept in a file because making them again is slow."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import distribution, version
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

from sidecue_core.errors import SidecueError
from sidecue_core.files import write_atomically

T = TypeVar("T")

_DAY = 24 * 3600
_KEPT_UNUSED = 30 * _DAY
_OURS = ("*.words", "lemmas-*.tsv", "coasts-*.json")
"""Nothing else is deleted, since the folder may have been given as the data folder too."""


def version_of(package: str) -> str:
    """The installed version, for the name of what is made from its data. `importlib.metadata.version` is slower."""
    found = re.search(r"^Version: *(\S+)", distribution(package).read_text("METADATA") or "", re.MULTILINE)
    return found[1] if found else version(package)


def cache_file(name: str) -> Path | None:
    """Its place in the user's cache folder, which counts as a use of it. None for a user who has no home."""
    try:
        path = user_cache_path("sidecue").expanduser() / name
    except RuntimeError:
        return None
    with suppress(OSError):
        last_use = path.stat().st_mtime
        if abs(time.time() - last_use) > _DAY:
            os.utime(path)
            _delete_unused(path.parent, min(last_use, time.time()) - _KEPT_UNUSED)
    return path


def _delete_unused(folder: Path, since: float) -> None:
    """A file's name does not show that it is outdated, since another installed version may need it. Its last use does.

    A process that has the file open keeps its contents, and one that misses it makes it again.
    """
    for path in (path for pattern in _OURS for path in folder.glob(pattern)):
        with suppress(OSError):
            if path.stat().st_mtime < since:
                path.unlink()


def cached(path: Path | None, kind: type[T], make: Callable[[], T]) -> T:
    """A file that is damaged, or a folder that cannot be written, costs only time."""
    if path is None:
        return make()
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    value = make()
    with suppress(OSError, SidecueError, UnicodeError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, msgspec.json.encode(value))
    return value
