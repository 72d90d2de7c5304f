"""The operator's portraits: a folder of pictures, each named after the person in it."""

import re
from pathlib import Path

from sidecue_analysis.knowledge import name_key
from sidecue_core.errors import SidecueError, Warn, locate

MAX_PORTRAITS = 1000
_PICTURES = (".jpg", ".jpeg", ".png", ".webp")


def list_portraits(folder: Path, warn: Warn) -> list[Path]:
    try:
        files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise SidecueError(f"expected a folder of portraits: {error.strerror}", file=folder) from error
    pictures = [path for path in files if path.suffix.lower() in _PICTURES and path.is_file() and name_key(path.stem)]
    if not 0 < len(pictures) <= MAX_PORTRAITS:
        cause = f"expected 1 to {MAX_PORTRAITS:,} JPEG, PNG or WebP portraits, found {len(pictures):,}"
        raise SidecueError(cause, file=folder)
    if others := sorted(set(files) - set(pictures)):
        more = f" and {len(others) - 1:,} more" * (len(others) > 1)
        warn(locate(f"no JPEG, PNG or WebP file with a name, and so not used: {others[0].name}{more}", file=folder))
    return pictures


def name_of(portrait: Path) -> str:
    """`Ada Lovelace.jpg`, `ada_lovelace-2.png` and `Ada Lovelace (1).jpg` are all Ada Lovelace."""
    stem = portrait.stem.encode(errors="replace").decode()
    name = " ".join(re.sub(r"[ _-]*\(?\d+\)?$", "", stem).replace("_", " ").split()) or stem
    if name.islower() or name.isupper():
        return (name if " " in name else name.replace("-", " ")).title()
    return name
