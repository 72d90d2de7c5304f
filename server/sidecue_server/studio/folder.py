"""Where the studio keeps everything."""

from pathlib import Path

from sidecue_core.errors import SidecueError


def studio_folder(data: Path) -> Path:
    """Made if need be, for its owner alone."""
    folder = data / "studio"
    try:
        folder.mkdir(0o700, exist_ok=True)
    except OSError as error:
        raise SidecueError(f"cannot hold the studio's shows: {error.strerror}", file=folder) from error
    return folder
