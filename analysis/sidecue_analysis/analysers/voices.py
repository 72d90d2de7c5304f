"""Speaker turns: when each voice is heard. `data["turns"]` has the start, end and number of the voice."""

from functools import partial
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.media import file_stamp, probe, read_sound
from sidecue_analysis.video import LayerCache, Meter, media_path, voice_models, without_extra, without_stream
from sidecue_core.errors import Warn

VERSION = "1"
_PAUSE, _MARGIN = 0.2, 0.05


def _model(context: Context) -> Path:
    return Path(context.options.get("voice_model") or voice_models.standing_model(context.data)) / voice_models.WEIGHTS


def _listen(path: Path, context: Context, warn: Warn) -> Layer:
    from sidecue_analysis.video import Print, Printer, turns, voiced

    printer, meter = Printer(_model(context)), Meter("telling voices apart", probe(path).duration, context.say)
    prints: list[Print] = []
    for stretch in voiced(read_sound(path, warn), _PAUSE, _MARGIN):
        prints += printer.prints(stretch)
        meter(stretch.end)
    return Layer("voices", data={"turns": [list(turn) for turn in turns(prints)]})


def _run(document: Document, context: Context) -> Layer:
    path = media_path(document)
    return LayerCache(context, path, "voices", VERSION, file_stamp(_model(context))).layer(
        partial(_listen, path, context)
    )


def _unavailable(context: Context) -> str | None:
    return without_extra("people") or (None if _model(context).is_file() else "run `sidecue model` with `voices`")


ANALYSER = Analyser(
    name="voices",
    version=VERSION,
    description=Path(__file__).with_suffix(".ttl"),
    run=_run,
    unavailable=_unavailable,
    unsuitable=lambda document: without_stream(document, "sound"),
)
