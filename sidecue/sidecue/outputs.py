"""The check that every command makes before it writes a file."""

from collections.abc import Iterable
from pathlib import Path

from sidecue_core.errors import SidecueError


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse to write over an input, under any of its names, or over anybody's subtitles, video or database."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise SidecueError(f"cannot be written: {cause}", file=path)
        if not path.is_file():
            return
        if any(given and given.exists() and path.samefile(given) for given in inputs):
            raise SidecueError("the output would replace one of the inputs: choose another name", file=path)
        if held := _irreplaceable(path.resolve()):
            raise SidecueError(f"the output would replace {held}: choose another name", file=path)
    except OSError as error:
        raise SidecueError(f"cannot be written: {error.strerror}", file=path) from error


def _irreplaceable(path: Path) -> str | None:
    from sidecue_analysis.ingest import form_of
    from sidecue_analysis.subtitles import is_cue_track, read_subtitles

    with path.open("rb") as file:
        start = file.read(4096)
    if start.startswith(b"SQLite format 3\0"):
        return "a database"
    if not start or path.suffix.lower() in (".csv", ".xlsx", ".gz", ".warc", ".jsonl", ".ndjson", ".zip"):
        return None
    try:
        form = form_of(path)
    except SidecueError:
        return None
    if form == "media":
        return "a video or sound file"
    if form != "subtitles" or is_cue_track(path):
        return None
    try:
        read_subtitles(path, lambda _: None)
    except SidecueError:
        # Subtitles that cannot be read are still somebody's work. A track with no cues, or a stray note, is not.
        return "subtitles" if path.suffix.lower() != ".vtt" or b"-->" in start else None
    return "subtitles"
