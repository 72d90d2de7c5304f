"""The transcript, from a subtitle track inside the media file."""

from functools import lru_cache
from pathlib import Path

from sidecue_analysis.analyser import MEDIA, Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.media import Track, probe, read_track
from sidecue_analysis.transcript import transcript_layer
from sidecue_analysis.video.keeping import stamp
from sidecue_analysis.video.needs import media_path
from sidecue_core.errors import SidecueError, locate


@lru_cache(maxsize=16)
def _usable(path: Path, _stamp: object) -> list[Track]:
    return [track for track in probe(path).tracks if next(read_track(path, track), None)]


def _code(language: object) -> str:
    """`de` for `de-AT`, `deu` and `ger` alike."""
    from babel.core import get_global

    code = str(language or "").lower().replace("_", "-").partition("-")[0]
    return str(get_global("language_aliases").get(code, code)).partition("_")[0]


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.subtitles import MAX_SUBTITLE_BYTES, parse_subtitles
    from sidecue_core.track import format_time

    path = media_path(document)
    tracks = _usable(path, stamp(path))
    spoken = _code(document.metadata.get("inLanguage") or probe(path).tags.get("language"))
    track = min(tracks, key=lambda track: (_code(track.language) != spoken, not track.default))
    if others := sorted({one.language for one in tracks} - {track.language, ""}):
        cause = f"using its subtitles in {track.language or 'no stated language'}, not {', '.join(others)}"
        context.warn(locate(f"{cause}. Choose with `language`", file=path))
    data = bytearray(b"\xef\xbb\xbf")
    for number, (start, end, text) in enumerate(read_track(path, track), 1):
        lines = "\n".join(filter(str.strip, text.splitlines()))
        data += f"{number}\n{format_time(start)} --> {format_time(end)}\n{lines}\n\n".encode()
        if len(data) > MAX_SUBTITLE_BYTES:
            break
    return transcript_layer(parse_subtitles(bytes(data), f"{path} (subtitle track {track.index})", context.warn))


def _unsuitable(document: Document) -> str | None:
    try:
        if not document.metadata.get(MEDIA) or _usable(path := media_path(document), stamp(path)):
            return None
    except SidecueError as error:
        return f"repair the file, which {error.cause}"
    return "put a subtitle file beside it"


ANALYSER = Analyser(
    name="embedded", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run, unsuitable=_unsuitable
)
