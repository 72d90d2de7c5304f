"""From subtitles or a video to cues."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from sidecue.options import Options
from sidecue.outputs import check_output
from sidecue.workspace import Progress, Workspace
from sidecue_core.cues import Cue
from sidecue_core.errors import OptionError, SidecueError, Warn
from sidecue_core.files import write_atomically
from sidecue_core.track import write_track

if TYPE_CHECKING:
    from sidecue_analysis import Document
    from sidecue_analysis.transcript import Caption
    from sidecue_generator import Candidate, Summary

_KINDS = {"cards": "card", "quiz": "quiz", "chapters": "chapter", "quotes": "quote"}
_READING_SHARE, _ANALYSIS_SHARE = 0.05, 0.55


@dataclass(frozen=True)
class Made:
    """A show's cues. The times of `cues` and `captions` include the offset, and those of the rest do not."""

    cues: list[Cue]
    summary: Summary
    captions: list[Caption] = field(repr=False)
    spares: list[Candidate] = field(repr=False)
    """The cues that were not aired, the best first."""
    document: Document = field(repr=False)
    """The analysis."""
    inputs: tuple[Path, ...] = field(repr=False)
    """The files that were read."""

    @property
    def track(self) -> str:
        """The cue track, as WebVTT."""
        return write_track(self.cues)

    def write(self, path: str | PathLike[str]) -> None:
        """Write the cue track, whole or not at all. It never replaces an input, or any subtitles."""
        check_output(Path(path), self.inputs)
        write_atomically(Path(path), self.track.encode())

    def write_unknown_names(self, path: str | PathLike[str]) -> Path:
        """Write the names that have no entry as a glossary to fill in, and return where.

        If the file is an input, or holds anything but such a list, the new one gets a number.
        """
        from sidecue_analysis.knowledge import write_template

        return write_template(Path(path), [(name, type) for name, type, _ in self.summary.unknown], self.inputs)


def generate(
    source: str | PathLike[str],
    *,
    warn: Warn | None = None,
    progress: Callable[[Progress], None] | None = None,
    **options: Unpack[Options],
) -> Made:
    """Make the cues of a show, from its subtitles or from a video or sound file.

    Warnings go to `warn`, or else to the logger `sidecue`. Bad input raises a `SidecueError`. No server is contacted
    unless an option names it, or `remembered` asks for those that were chosen at setup.
    """
    import sidecue_generator
    from sidecue.shows import ShowFiles
    from sidecue_analysis.media import media_duration
    from sidecue_analysis.pipeline import analyse
    from sidecue_analysis.transcript import shifted

    workspace = Workspace(options, warn, progress)
    given = workspace.options
    workspace.begin(_READING_SHARE, "reads the files")
    files = ShowFiles(Path(source), workspace)
    read = (files.media, files.subtitles, given.get("glossary"), given.get("blocklist"))
    inputs = tuple(path.absolute() for path in read if path)
    if "output" in given:
        check_output(given["output"], inputs)
    offset = given.get("offset", 0)
    duration = given.get("duration") or (media_duration(files.media) if files.media else None)
    if files.captions:
        _check_offset(files.captions, offset, duration, files.subtitles)

    with closing(workspace.knowledge()) as knowledge, workspace.coverage() as coverage:
        settings = workspace.settings(knowledge, duration=duration, coverage=coverage)
        with files.blamed():
            planned = analyse(
                files.document,
                workspace.goal(),
                files.context(knowledge),
                lambda share, step: workspace.begin(_READING_SHARE + _ANALYSIS_SHARE * share, step.purpose),
                keep_going=True,
            )
        if not planned.cues and "related" not in given.get("want", ()):
            raise OptionError(f"this makes no cues: ask for some of {', '.join(_KINDS)}", option="want")
        kinds = frozenset(_KINDS[name] for name in planned.cues) | ({"related"} if coverage else set())
        workspace.begin(_READING_SHARE + _ANALYSIS_SHARE, "writes the cues")
        generated = sidecue_generator.generate(
            files.document, knowledge, replace(settings, kinds=kinds), workspace.warn, workspace.say
        )

    captions = shifted(files.captions or files.analysed_captions(), offset)
    made = Made(generated.cues, generated.summary, captions, generated.spares, files.document, inputs)
    if "output" in given:
        made.write(given["output"])
    if "unknown_names" in given and made.summary.unknown:
        made.write_unknown_names(given["unknown_names"])
    workspace.begin(1, "has finished")
    return made


def _check_offset(captions: list[Caption], offset: float, duration: float | None, subtitles: Path | None) -> None:
    if max(caption.end for caption in captions) + offset <= 0:
        raise SidecueError(f"an offset of {offset:g} s puts every caption before the start", file=subtitles)
    if duration and (first := min(caption.start for caption in captions) + offset) >= duration:
        cause = f"the first caption is at {first:g} s, but the video ends at {duration:g} s. Is an `offset` needed?"
        raise SidecueError(cause, file=subtitles)
