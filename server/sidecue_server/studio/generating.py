"""One job, in the worker's process: from a show's files to its cues, its transcript and notes for the operator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

import sidecue
from sidecue.options import NAMES
from sidecue_analysis import layers
from sidecue_analysis.document import TRANSCRIPT, Document
from sidecue_core.cues import Cue, to_body
from sidecue_core.errors import SidecueError, Warn, reword
from sidecue_core.processes import lower_priority
from sidecue_server.studio.jobs import Findings, Outcome
from sidecue_server.studio.library import Library
from sidecue_server.studio.strings import _

if TYPE_CHECKING:
    from sidecue_generator import Candidate, Summary

MAX_NOTES = 50

_LABELS = {
    "home": "Viewers’ country",
    "language": "Language",
    "questions": "Number of questions",
    "subtitles": "subtitles",
    "track": "“Track inside the video”",
    "offset": "offset to the subtitles’ times",
    "games_over_tragedy": "“Also ask during stories of death or disaster”",
    "glossary": "a glossary",
    "speech": "its option for speech",
    "voices": "its option for voices",
}
"""What the studio calls the options. The others are the server's, and keep their names."""

Generate = sidecue.Options


class Generator:
    def __init__(self, data: Path, options: sidecue.Options, warn: Warn) -> None:
        lower_priority(10)
        self._library, self._options = Library(data), options

    def run(self, id: str, lease: str) -> None:
        library, warnings = self._library, list[str]()
        show = library.get(id)

        def as_uploaded(message: str) -> str:
            for role, attachment in show.files.items():
                message = message.replace(str(library.path(show, role)), attachment.name)
            return reword(message, _LABELS)

        video, subtitles = library.path(show, "video"), library.path(show, "subtitles")
        if not (source := video or subtitles):
            library.jobs.finish(lease, Outcome([], [], Findings(), None, []))
            return
        glossary = library.path(show, "glossary")
        options: dict[str, Any] = {name: value for name, value in asdict(show.details).items() if name in NAMES}
        options |= {
            "duration": show.files["video"].duration if "video" in show.files else None,
            "subtitles": subtitles if video and show.details.track is None else None,
            "track": show.details.track if video else None,
            "glossary": glossary,
            "corrections": library.drafts.corrections(id),
        }

        def report(progress: sidecue.Progress) -> None:
            library.jobs.report(lease, progress.share, as_uploaded(progress.note[:200] or f"Sidecue {progress.step}"))

        try:
            made = sidecue.generate(source, warn=warnings.append, progress=report, **{**self._options, **options})
        except SidecueError as error:
            raise SidecueError(as_uploaded(str(error))) from error
        # The glossary's own warnings were given at its upload, when its rows still had their places.
        notes = [as_uploaded(one) for one in warnings if not glossary or str(glossary) not in one]
        notes = [*_advice(made.summary), *notes][:MAX_NOTES]
        seconds = max((caption.end for caption in made.captions), default=0)
        findings = Findings(made.summary.language, seconds, notes, made.summary.unknown)
        findings.fewer_questions = made.summary.fewer_questions and as_uploaded(made.summary.fewer_questions)
        spares = list(map(_as_cue, made.spares))
        library.jobs.finish(lease, Outcome(made.cues, spares, findings, _transcript(made.document), made.captions))


def _as_cue(spare: Candidate) -> Cue:
    from sidecue_generator.pacing import seconds_for

    start = round(spare.earliest, 1)
    return Cue(spare.id, start, round(start + seconds_for(spare.body), 1), to_body(spare.body))


def _advice(summary: Summary) -> Iterator[str]:
    if summary.spoken_language != summary.language:
        yield f"The show's language seems to be {summary.spoken_language!r}, so its cues are in English."
    if summary.tragedy_seconds:
        minutes = max(round(summary.tragedy_seconds / 60), 1)
        yield f"No question is asked during {minutes} min that are grim, or not clearly harmless."
    if summary.made.get("card", 0) < max(summary.seconds // 300, 1):
        yield _("Few of the show’s names are known. A glossary gives them cards.")


def _transcript(document: Document) -> dict[str, Any]:
    """A line for each sentence, as text and `[words, entity id]` in turn, since browsers count offsets differently."""
    timed = document.views[TRANSCRIPT]
    text = document.views.get("cased", timed).text
    entities = document.select(layers.Link)
    sentences: Sequence[layers.Sentence | layers.Caption]
    sentences = document.select(layers.Sentence) or document.select(layers.Caption)
    lines, names = [], dict[str, dict[str, Any]]()
    for sentence in sentences:
        parts, at = list[str | tuple[str, str]](), sentence.begin
        for span in entities.covered(sentence.begin, sentence.end):
            if span.begin >= at:
                parts += [text[at : span.begin], (text[span.begin : span.end], span.id)]
                at = span.end
                name = names.setdefault(span.id, {"name": span.name, "type": span.type, "count": 0})
                name.update(count=name["count"] + 1, confidence=max(name.get("confidence", 0), span.confidence))
        start, end = timed.times(sentence.begin, sentence.end) or (0, 0)
        parts.append(text[at : sentence.end])
        lines.append({"start": start, "end": end, "speaker": sentence.speaker, "parts": parts})
    return {"lines": lines, "names": names}
