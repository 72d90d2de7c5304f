"""The transcript, from a subtitle track inside the media file."""

from pathlib import Path

from sidecue_analysis.analyser import MEDIA, Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.media import probe
from sidecue_analysis.subtitles import has_dialogue_track, read_embedded
from sidecue_analysis.transcript import transcript_layer
from sidecue_core.errors import SidecueError


def _run(document: Document, context: Context) -> Layer:
    path = Path(document.metadata[MEDIA])
    spoken = document.metadata.get("inLanguage") or probe(path).tags.get("language") or ""
    return transcript_layer(read_embedded(path, context.warn, str(spoken)))


def _unsuitable(document: Document) -> str | None:
    try:
        if not document.metadata.get(MEDIA) or has_dialogue_track(Path(document.metadata[MEDIA])):
            return None
    except SidecueError as error:
        return f"repair the file, which {error.cause}"
    return "put a subtitle file beside it"


ANALYSER = Analyser(
    name="embedded", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run, unsuitable=_unsuitable
)
