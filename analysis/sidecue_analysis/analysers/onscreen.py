"""The shots, and the text in the lower part of the picture, with the people whom it names."""

from functools import partial
from pathlib import Path

import msgspec

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Anchor, Document, Layer, View
from sidecue_analysis.layers import OnScreen
from sidecue_analysis.media import probe, read_pictures
from sidecue_analysis.video import LayerCache, Meter, media_path, stated_language, without_extra, without_stream
from sidecue_core.errors import Warn

VERSION = "1"
NAME = "onscreen"


def _watch(path: Path, say: Warn, warn: Warn) -> Layer:
    from sidecue_analysis.video import EVERY, WIDTH, Watcher, read_lines

    watcher, meter = Watcher(read_lines), Meter("reading text on screen", probe(path).duration, say)
    for time, picture in read_pictures(path, EVERY, WIDTH, warn):
        watcher.see(time, picture)
        meter(time)
    return Layer(NAME, data={"shots": watcher.shots.starts, "shown": msgspec.to_builtins(watcher.shown())})


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.video import read_caption

    path = media_path(document)
    seen = LayerCache(context, path, NAME, VERSION).layer(partial(_watch, path, context.say)).data
    texts, anchors, spans, begin = [], [], [], 0
    for shown in seen["shown"]:
        texts.append(text := "\n".join(shown["lines"]))
        named = read_caption(shown["lines"], context.knowledge, stated_language(document) or "en")
        anchors.append(Anchor(begin, begin + len(text), shown["start"], shown["end"]))
        spans.append(OnScreen(begin, begin + len(text), shown["start"], shown["end"], *(named or ())))
        begin += len(text) + 2
    return OnScreen.layer(spans, {"shots": seen["shots"]}, [View(NAME, "\n\n".join(texts), anchors)])


ANALYSER = Analyser(
    name=NAME,
    version=VERSION,
    description=Path(__file__).with_suffix(".ttl"),
    run=_run,
    unavailable=lambda context: without_extra("vision"),
    unsuitable=lambda document: without_stream(document, "picture"),
)
