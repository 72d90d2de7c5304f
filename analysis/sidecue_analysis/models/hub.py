"""Finds a model's files, in a folder or on the Hugging Face hub, and puts a prepared model in its place."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sidecue_core.errors import SidecueError, Warn

Fetch = Callable[[str], Path | None]
"""The path of a model's file, or None if the model has no such file. A download that fails raises `SidecueError`."""


def files_of(model: str, say: Warn) -> Fetch:
    """How to get the files of a model, which is named by its folder or as the hub names it."""
    if (folder := Path(model)).is_dir():
        return lambda name: folder / name if (folder / name).is_file() else None
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        return lambda name: None
    say(f"fetching the model {model} from the Hugging Face hub; this happens once")
    return partial(_download, model)


def _download(model: str, name: str) -> Path | None:
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(model, name))
    except errors.HFValidationError:
        return None
    except Exception as error:  # The hub's client lets the errors of its own HTTP library through.
        replies = (getattr(one, "response", None) for one in (error, error.__cause__))
        status = next((reply.status_code for reply in replies if reply is not None), None)
        if status == 404:
            return None
        if status in (401, 403):
            cause = f"the hub refused {name} (HTTP {status}): the model is gated or private, or has another name"
        else:
            reason = f"HTTP {status}" if status else str(error.__cause__ or error).partition("\n")[0]
            cause = f"{name} could not be downloaded ({reason:.200}). Check the connection and run this again"
        raise SidecueError(cause, file=model) from error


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
