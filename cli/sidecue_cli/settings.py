"""Settings that several commands share."""

import argparse
import os
from pathlib import Path

from sidecue_core.errors import SidecueError


def data_folder(args: argparse.Namespace) -> Path:
    """The data folder, made if need be."""
    import platformdirs

    folder = Path(args.data or os.environ.get("SIDECUE_DATA") or platformdirs.user_data_dir("sidecue")).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SidecueError(f"cannot be the data folder: {error.strerror}", file=folder) from error
    return folder.resolve()
