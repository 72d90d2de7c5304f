"""Finds a model's files, in a folder or on the Hugging Face hub, and puts a prepared model in its place."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sidecue_core.errors import SidecueError, Warn

Fetch = Callable[[str], Path | None]
"""The path of a model's file, or None if it cannot be had."""


def files_of(model: str, say: Warn) -> Fetch:
    if (folder := Path(model)).is_dir():
        return lambda name: folder / name if (folder / name).is_file() else None
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        return lambda name: None
    from huggingface_hub import errors, hf_hub_download

    say(f"fetching the model {model} from the Hugging Face hub; this happens once")

    def fetch(name: str) -> Path | None:
        try:
            return Path(hf_hub_download(model, name))
        except (errors.EntryNotFoundError, errors.HFValidationError, OSError):
            return None

    return fetch


@contextmanager
def filling(folder: Path, last: str) -> Iterator[Path]:
    """A place to write a model's files. They then move to `folder`, where the `last` says that it is whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".partial-") as scratch:
            yield Path(scratch)
            (folder / last).unlink(missing_ok=True)
            for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == last):
                shutil.move(file, folder / file.name)
    except OSError as error:
        raise SidecueError(f"cannot hold the model: {error.strerror}", file=folder) from error
