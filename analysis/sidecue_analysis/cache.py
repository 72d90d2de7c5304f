"""Results that are kept in a file because making them again is slow."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from sidecue_core.errors import SidecueError
from sidecue_core.files import write_atomically

T = TypeVar("T")


def cached(path: Path, kind: type[T], make: Callable[[], T]) -> T:
    """A file that is damaged, or a folder that cannot be written, costs only time."""
    with suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(path.read_bytes(), type=kind)
    value = make()
    with suppress(OSError, SidecueError, UnicodeError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, msgspec.json.encode(value))
    return value
