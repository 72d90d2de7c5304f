"""From timed captions or plain text to a document."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from sidecue_analysis import layers
from sidecue_analysis.document import TRANSCRIPT, Anchor, Document, Layer, View


@dataclass(frozen=True, slots=True)
class Caption:
    """One speaker's words, on one line.

    `marks` are word times where the source has them, as pairs of an offset in `text` and the time at which that word
    starts. `turn` says that the speaker changes here, even if nobody is named.
    """

    start: float
    end: float
    text: str
    speaker: str | None = None
    turn: bool = False
    marks: tuple[tuple[int, float], ...] = ()


def shifted(captions: Iterable[Caption], seconds: float) -> list[Caption]:
    """Later by so many seconds. What that puts before the start is cut off."""

    def later(caption: Caption) -> Caption:
        marks = tuple((place, max(time + seconds, 0)) for place, time in caption.marks)
        return replace(caption, start=max(caption.start + seconds, 0), end=caption.end + seconds, marks=marks)

    return [later(one) if seconds else one for one in captions if one.end + seconds > 0]


def transcript_layer(captions: Iterable[Caption]) -> Layer:
    """The transcript view, its captions joined by spaces, and a span for each caption with `speaker` and `turn`."""
    texts: list[str] = []
    anchors: list[Anchor] = []
    spans: list[layers.Caption] = []
    begin = 0
    for caption in captions:
        points = [(0, caption.start), *caption.marks, (len(caption.text), caption.end)]
        anchors += [
            Anchor(begin + left, begin + right, start, stop)
            for (left, start), (right, stop) in pairwise(points)
            if right > left
        ]
        spans.append(layers.Caption(begin, begin + len(caption.text), caption.speaker, caption.turn))
        texts.append(caption.text)
        begin += len(caption.text) + 1
    return layers.Caption.layer(spans, views=[View(TRANSCRIPT, " ".join(texts), anchors)])


def document_from_captions(captions: Iterable[Caption], metadata: dict[str, Any] | None = None) -> Document:
    document = Document(metadata=metadata or {})
    document.add(transcript_layer(captions))
    return document


def document_from_text(text: str, metadata: dict[str, Any] | None = None) -> Document:
    """A document with no times. Offsets are those of `text`."""
    document = Document(metadata=metadata or {})
    document.add(Layer(TRANSCRIPT, views=[View(TRANSCRIPT, text)]))
    return document
