"""Subtitle files beside a video, named as players and download tools name them."""

import mimetypes
import re
from dataclasses import dataclass
from pathlib import Path

from sidecue_analysis.subtitles.languages import is_partial, language_code
from sidecue_analysis.subtitles.reader import SUFFIXES
from sidecue_core.errors import Warn, locate

_FOLDERS = ("subs", "subtitles")
_FLAGS = {"sdh", "cc", "hi", "hoh", "full", "default", "orig", "auto", "sub", "subs", "subtitles", "captions"}
_REGION = re.compile(r"[a-z]{2,4}|\d{1,3}")  # Or a script, as in zh-Hans, or the number of a second file.


@dataclass(frozen=True)
class _Sidecar:
    path: Path
    language: str
    is_partial: bool
    tags: int


def subtitles_beside(media: Path, language: str, warn: Warn) -> Path | None:
    """`show.srt`, `show.eng.sdh.srt` or `Subs/show_pt-BR.ass` for `show.mp4`, in `language` if there is a choice."""
    files = _listing(media.parent)
    other_shows = {path.stem for path in files if _is_video(path)} - {media.stem}
    files += [path for folder in files if folder.name.lower() in _FOLDERS for path in _listing(folder)]
    named = (_sidecar(path, media.stem) for path in files if path.stem not in other_shows)
    found = [one for one in named if one and one.path.is_file() and not is_cue_track(one.path)]
    wanted = language_code(language)
    found.sort(key=lambda one: (one.is_partial, one.language != wanted, one.language, one.tags, one.path.name))
    if not found:
        return None
    names = [str(one.path.relative_to(media.parent)) for one in found[:10]]
    if found[0].is_partial:
        warn(locate(f"{names[0]} is not the full dialogue, so it is used only if given as `subtitles`", file=media))
        return None
    if len(found) > 1:
        warn(locate(f"using {names[0]}, not {', '.join(names[1:])}. Choose with `subtitles`", file=media))
    return found[0].path


def is_cue_track(path: Path) -> bool:
    """A cue track is WebVTT too, but it is not subtitles."""
    try:
        with path.open("rb") as file:
            return re.search(rb'\n\{\s*"', file.read(4096)) is not None
    except OSError:
        return False  # Reading it as subtitles says what is wrong.


def _listing(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _is_video(path: Path) -> bool:
    return path.suffix.lower() not in SUFFIXES and (mimetypes.guess_type(path)[0] or "").startswith("video/")


def _sidecar(path: Path, show: str) -> _Sidecar | None:
    """After the show's name there may be only a language and flags. `show.part2.srt` belongs to something else."""
    rest = path.stem[len(show) :].casefold()
    if (
        path.suffix.lower() not in SUFFIXES
        or path.stem[: len(show)].casefold() != show.casefold()
        or rest[:1].isalnum()
    ):
        return None
    tags, language = re.findall(r"[^\W_]+", rest), ""
    for tag in tags:
        if not language and tag not in _FLAGS - {"hi"} and language_code(tag):
            language = language_code(tag)
        elif not (tag in _FLAGS or tag == "und" or is_partial(tag) or (language and _REGION.fullmatch(tag))):
            return None
    return _Sidecar(path, language, is_partial(" ".join(tags)), len(tags))
