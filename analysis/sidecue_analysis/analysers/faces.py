"""Face tracks. `data["tracks"]` has each one's `start`, `end`, `face`, `portrait` and `mouth`, and no print."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.media import file_stamp, probe, read_pictures
from sidecue_analysis.video import LayerCache, Meter, list_portraits, media_path, without_extra, without_stream
from sidecue_core.errors import Warn

if TYPE_CHECKING:
    from sidecue_analysis.media import Pixels

VERSION = "2"


def _watch(path: Path, portraits: list[Path], say: Warn, warn: Warn) -> Layer:
    from sidecue_analysis.video import MOUTH_STEP, face_tracks, faceprints

    def pictures() -> Iterator[tuple[float, "Pixels"]]:
        meter = Meter("following faces", probe(path).duration, say)
        for time, picture in read_pictures(path, MOUTH_STEP, faceprints.WIDTH, warn):
            yield time, picture
            meter(time)

    known = face_tracks.portrait_prints(portraits, warn)
    return Layer("faces", data={"tracks": face_tracks.describe(face_tracks.follow(pictures()), known)})


def _run(document: Document, context: Context) -> Layer:
    path, folder = media_path(document), context.options.get("portraits")
    portraits = list_portraits(Path(folder), context.warn) if folder else []
    layer_cache = LayerCache(context, path, "faces", VERSION, list(map(file_stamp, portraits)))
    return layer_cache.layer(lambda warn: _watch(path, portraits, context.say, warn))


ANALYSER = Analyser(
    name="faces",
    version=VERSION,
    description=Path(__file__).with_suffix(".ttl"),
    run=_run,
    unavailable=lambda context: without_extra("people"),
    unsuitable=lambda document: without_stream(document, "picture"),
)
