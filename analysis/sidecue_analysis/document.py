"""The layered document: views of text that never change, and stand-off layers of spans over them.

Everything here is a msgspec Struct of JSON values, so a document can be stored or sent to another process as it is.
Offsets count code points. Times are media seconds.
"""

from bisect import bisect_left, bisect_right
from typing import Any

from msgspec import Struct

TRANSCRIPT = "transcript"
"""The view of what is said, or of an article's text. Also the layer of its captions, with their `speaker`."""
PAGE = "page"
"""The layer that holds a crawled page as it was fetched. Also the kind of such an item."""


class Anchor(Struct, frozen=True, array_like=True):
    """The characters `begin:end` are spoken or shown from `start` to `stop`."""

    begin: int
    end: int
    start: float
    stop: float


class View(Struct, frozen=True, omit_defaults=True):
    """A text, with ordered anchors in media time. Text that has no times has no anchors.

    A view derived from another names it in `base`. Each pair in `offsets` is an offset here and the same place there;
    up to the next pair both advance together, so no pairs means that all offsets are equal.
    """

    name: str
    text: str
    anchors: list[Anchor] = []
    base: str | None = None
    offsets: list[tuple[int, int]] = []

    def times(self, begin: int, end: int) -> tuple[float, float] | None:
        """When the characters start and stop. Inside an anchor, time is shared evenly among its characters."""
        if not self.anchors:
            return None
        first = min(bisect_right(self.anchors, begin, key=lambda anchor: anchor.end), len(self.anchors) - 1)
        last = max(bisect_left(self.anchors, end, key=lambda anchor: anchor.begin) - 1, first)
        start = _time_at(self.anchors[first], begin)
        return start, max(start, _time_at(self.anchors[last], end))

    def to_base(self, offset: int) -> int:
        index = bisect_right(self.offsets, offset, key=lambda pair: pair[0])
        here, there = self.offsets[index - 1] if index else (0, 0)
        return there + offset - here


def _time_at(anchor: Anchor, offset: int) -> float:
    share = min(max((offset - anchor.begin) / max(anchor.end - anchor.begin, 1), 0.0), 1.0)
    return round(anchor.start + share * (anchor.stop - anchor.start), 3)


class Span(Struct, frozen=True, omit_defaults=True):
    """The characters `begin:end` of a view, and what an analyser found there."""

    begin: int
    end: int
    features: dict[str, Any] = {}


class Layer(Struct, frozen=True, omit_defaults=True):
    """All that one analyser found: spans ordered by `begin`, `data` about the whole, and any views that it made."""

    name: str
    view: str = TRANSCRIPT
    spans: list[Span] = []
    data: dict[str, Any] = {}
    views: list[View] = []

    def covered(self, begin: int, end: int) -> list[Span]:
        """The spans that lie wholly inside `begin:end`."""
        first = bisect_left(self.spans, begin, key=lambda span: span.begin)
        last = bisect_right(self.spans, end, key=lambda span: span.begin)
        return [span for span in self.spans[first:last] if span.end <= end]

    def at(self, offset: int) -> Span | None:
        """The span that holds `offset`, in a layer whose spans do not overlap."""
        index = bisect_right(self.spans, offset, key=lambda span: span.begin) - 1
        return self.spans[index] if index >= 0 and offset < self.spans[index].end else None


class Document(Struct, omit_defaults=True):
    """One show or article. `metadata` uses schema.org's names, such as `name`, `inLanguage` and `datePublished`."""

    id: str = ""
    metadata: dict[str, Any] = {}
    views: dict[str, View] = {}
    layers: dict[str, Layer] = {}

    def add(self, layer: Layer) -> None:
        self.layers[layer.name] = layer
        self.views.update((view.name, view) for view in layer.views)
