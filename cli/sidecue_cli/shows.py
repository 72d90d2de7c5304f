"""From the files that an operator names to a document, and the flags that say how a video is analysed."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sidecue_cli.linking import linking_options
from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError, missing_extra

if TYPE_CHECKING:
    from sidecue_analysis.analyser import Context
    from sidecue_analysis.document import Document
    from sidecue_analysis.knowledge import Knowledge
    from sidecue_analysis.transcript import Caption

_DEVICES = ("cpu", "cuda")
_SETTINGS = {
    "speech_model": "SIDECUE_SPEECH_MODEL",
    "device": "SIDECUE_DEVICE",
    "voice_model": "SIDECUE_VOICE_MODEL",
    "portraits": "SIDECUE_PORTRAITS",
}


def add_media_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("speech and pictures").add_argument
    add(
        "--speech-model",
        metavar="MODEL",
        help="recognise speech with this Whisper model: a size such as small, a name on the Hugging Face hub, or a "
        "folder (default: SIDECUE_SPEECH_MODEL, or the one that `sidecue model --speech` prepared, or base)",
    )
    add("--device", type=str.lower, choices=_DEVICES, help="where it runs (default: SIDECUE_DEVICE, or cpu)")
    add(
        "--speakers",
        action=argparse.BooleanOptionalAction,
        help="find out from the video who speaks (default: only if it has no subtitles)",
    )
    add("--voice-model", metavar="DIR", help="a folder from `sidecue model --voices` (default: SIDECUE_VOICE_MODEL)")
    add("--portraits", metavar="DIR", help="pictures such as 'Ada Lovelace.jpg' (default: SIDECUE_PORTRAITS)")


def analysis_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options of an analyser's context. A command without the flags gets those of the environment."""
    options: dict[str, Any] = dict(linking_options(args))
    for name, setting in _SETTINGS.items():
        if value := getattr(args, name, None) or os.environ.get(setting, "").strip():
            options[name] = value.lower() if name == "device" else os.path.expanduser(value)  # noqa: PTH111
    if options.get("device", "cpu") not in _DEVICES:
        raise SidecueError(f"expected cpu or cuda, got {options['device'][:60]!r}", place="SIDECUE_DEVICE")
    if "voice_model" in options or "portraits" in options:
        _check_people(options)
    return options


def _check_people(options: dict[str, Any]) -> None:
    """The planner would quietly do without what the operator has asked for."""
    from sidecue_analysis.video import needs, portraits, voice_models

    if needs.without_extra("people"):
        raise missing_extra("people", "Telling voices and faces apart")
    if (folder := options.get("voice_model")) and not Path(folder, voice_models.WEIGHTS).is_file():
        raise SidecueError("holds no voice model. Prepare one with: sidecue model --voices -o DIR", file=folder)
    if folder := options.get("portraits"):
        portraits.list_portraits(Path(folder), lambda _: None)


def context_for(args: argparse.Namespace, document: Document, knowledge: Knowledge) -> Context:
    """Naming speakers takes minutes, so a show whose subtitles make it a matter of seconds must ask for it."""
    from sidecue_analysis.analyser import MEDIA, Context
    from sidecue_analysis.analysers import embedded
    from sidecue_analysis.video.needs import without_extra

    speakers = args.speakers
    if speakers and without_extra("vision"):
        raise missing_extra("vision", "Naming speakers")
    if speakers is None:
        asked = " ".join([*(getattr(args, "want", None) or ()), getattr(args, "query", None) or ""]).lower()
        bare = MEDIA in document.metadata and not document.layers and embedded.ANALYSER.unsuitable(document)
        speakers = bool(bare or args.portraits) or "speakers" in asked or "everything" in asked
    options = analysis_options(args) | {"speakers": speakers}
    # Several analysers read the same damaged stream.
    return Context(knowledge=knowledge, data=data_folder(args), warn=cache(warn), say=say, options=options)


@contextmanager
def blaming(document: Document) -> Iterator[None]:
    """Name the media file in an error that names nothing, such as the planner's."""
    from sidecue_analysis.analyser import MEDIA

    try:
        yield
    except SidecueError as error:
        if error.file or error.place:
            raise
        raise SidecueError(error.cause, file=document.metadata.get(MEDIA)) from error


def analyse_words(document: Document, context: Context) -> None:
    """Add the transcript, and who speaks if that can be told."""
    from sidecue_analysis.pipeline import Goal, analyse, plan, run

    with blaming(document):
        analyse(document, Goal(("transcript",)), context)
        try:
            naming = plan(document, Goal(("speakers",)), context)
        except SidecueError:
            return
        run(naming, document, context)


def is_media(path: Path) -> bool:
    """By its name and first bytes. Whatever else is wrong with a file, its reader says."""
    if path.suffix.lower() in (".srt", ".vtt"):  # The usual case need not load the archive's code.
        return False
    from sidecue_analysis.ingest.files import form_of

    try:
        return form_of(path) == "media"
    except SidecueError:
        return False


def open_show(source: Path, subtitles: Path | None, metadata: dict[str, Any]) -> tuple[Document, list[Caption]]:
    """A document of subtitles, a video or both, and its captions. A video with no subtitle file has none yet."""
    from sidecue_analysis.document import Document
    from sidecue_analysis.subtitles import read_subtitles
    from sidecue_analysis.transcript import transcript_layer

    document = Document(metadata={name: value for name, value in metadata.items() if value})
    if subtitles or is_media(source):
        from sidecue_analysis.analyser import MEDIA
        from sidecue_analysis.ingest.files import media_metadata, subtitles_beside

        document.metadata = media_metadata(source, warn) | document.metadata | {MEDIA: str(source)}
        subtitles = subtitles or subtitles_beside(source, document.metadata.get("inLanguage", ""), warn)
        if subtitles is None:
            return document, []
    captions = read_subtitles(subtitles or source, warn)
    document.add(transcript_layer(captions))
    return document, captions


def written_captions(args: argparse.Namespace) -> list[Caption]:
    """Those of a subtitle file or track, if there is one. No speech is recognised."""
    from sidecue_analysis.analysers import embedded
    from sidecue_analysis.knowledge.store import in_memory

    document, captions = open_show(args.input, args.subtitles, {"inLanguage": args.language})
    if captions or embedded.ANALYSER.unsuitable(document):
        return captions
    with closing(in_memory([])) as knowledge:
        document.add(embedded.ANALYSER.run(document, context_for(args, document, knowledge)))
    return captions_of(document)


def captions_of(document: Document) -> list[Caption]:
    """The captions that an analyser made."""
    from sidecue_analysis.document import TRANSCRIPT
    from sidecue_analysis.transcript import Caption

    view, named, captions = document.views[TRANSCRIPT], document.layers.get("speakers"), []
    for span in document.layers[TRANSCRIPT].spans:
        start, end = view.times(span.begin, span.end) or (0, 0)
        sentence = named and named.at((span.begin + span.end) // 2)
        speaker = span.features.get("speaker") or (sentence.features["speaker"] if sentence else None)
        captions.append(Caption(start, end, view.text[span.begin : span.end], speaker, span.features["turn"]))
    return captions
