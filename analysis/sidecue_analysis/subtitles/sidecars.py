"""Subtitle files beside a video, named as players and download tools name them."""

import mimetypes
import re
from pathlib import Path
from string import digits

from msgspec import Struct

from sidecue_analysis.subtitles.languages import is_partial, language_code
from sidecue_analysis.subtitles.reader import SUFFIXES
from sidecue_core.errors import Warn, locate

_FOLDERS = ("subs", "subtitles")
_FLAGS = {"sdh", "cc", "hi", "hoh", "full", "default", "orig", "auto", "sub", "subs", "subtitles", "captions", "und"}
_FLAGS |= {"closed", "closedcaptions", "hearing", "impaired", "dialog", "dialogue", "non", "x", "autogen"}
_TRACK_NUMBER = re.compile(r"track\d{1,2}")
_TERRITORY = re.compile(r"(?<=[^\W_]) ?\([^()]*\)")  # As in "English (United States)".
_TTML = re.compile(rb"<(?:\w+:)?tt[\s>]")
_REGION = re.compile(r"[a-z]{2,4}|\d{1,3}")  # Or a script, as in zh-Hans, or the number of a second file.


class _Sidecar(Struct, frozen=True):
    path: Path
    language: str
    is_partial: bool
    tags: int


def subtitles_beside(media: Path, language: str, warn: Warn) -> Path | None:
    """`show.srt`, `show.eng.sdh.srt` or `Subs/show_pt-BR.ass` for `show.mp4`, in `language` if there is a choice."""
    found = _sidecars(media)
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


def _sidecars(media: Path) -> list[_Sidecar]:
    files = _listing(media.parent)
    other_shows = {path.stem for path in files if _is_video(path)} - {media.stem}
    inside = [path for folder in files if folder.name.lower() in _FOLDERS for path in _listing(folder)]
    named = [_sidecar(path, _after_name(path, media)) for path in files + inside if path.stem not in other_shows]
    # A folder that serves this video alone names its files by their number and language.
    own = [path for folder in inside if folder.name.casefold() == media.stem.casefold() for path in _listing(folder)]
    for path in own + ([] if other_shows else inside):
        if _after_name(path, media) is None and (one := _sidecar(path, path.stem.lstrip(digits))) and one.language:
            named.append(one)
    return [one for one in named if one and one.path.is_file() and not is_cue_track(one.path)]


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


def _after_name(path: Path, media: Path) -> str | None:
    """What follows the video's name, with or without its suffix, in the name of a file that begins with it."""
    for name in (media.name, media.stem):
        if path.stem[: len(name)].casefold() == name.casefold() and not path.stem[len(name) :][:1].isalnum():
            return path.stem[len(name) :]
    return None


def _is_subtitles(path: Path) -> bool:
    """EBU-TT is delivered as `.xml`, but so are a programme's metadata."""
    if path.suffix.lower() != ".xml":
        return path.suffix.lower() in SUFFIXES
    try:
        with path.open("rb") as file:
            return _TTML.search(file.read(4096).replace(b"\0", b"")) is not None
    except OSError:
        return False


def _sidecar(path: Path, marks: str | None) -> _Sidecar | None:
    """The `marks` may be only a language and flags. `show.part2.srt` belongs to something else."""
    if marks is None or not _is_subtitles(path):
        return None
    marks, language = marks.casefold(), ""
    tags = re.findall(r"[^\W_]+", _TERRITORY.sub(" ", marks))
    for tag in tags:
        is_flag = tag in _FLAGS or is_partial(tag) or _TRACK_NUMBER.fullmatch(tag)
        if not language and tag not in _FLAGS - {"hi"} and language_code(tag):
            language = language_code(tag)
        elif not (is_flag or (language and _REGION.fullmatch(tag))):
            return None
    words = re.findall(r"[^\W_]+", marks)
    return _Sidecar(path, language, is_partial(" ".join(words)), len(words))
