"""The layered document: views of text that never change, and stand-off layers of spans over them.

Everything here is a msgspec Struct of JSON values, so a document can be stored or sent to another process as it is.
Offsets count code points. Times are media seconds.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, ClassVar, Self, TypeVar

import msgspec
from msgspec import Struct, field

LANGUAGE = "language"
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
        first = min(bisect_right(self.anchors, begin, key=_end), len(self.anchors) - 1)
        last = max(bisect_left(self.anchors, end, key=_begin) - 1, first)
        start = _time_at(self.anchors[first], begin)
        return start, max(start, _time_at(self.anchors[last], end))


def _time_at(anchor: Anchor, offset: int) -> float:
    begin, end = anchor.begin, anchor.end
    share = 0.0 if offset <= begin else 1.0 if offset >= end else (offset - begin) / (end - begin)
    return round(anchor.start + share * (anchor.stop - anchor.start), 3)


class Span(Struct, frozen=True, omit_defaults=True):
    """The characters `begin:end` of a view, and what an analyser found there."""

    begin: int
    end: int
    features: dict[str, Any] = {}


class Annotation(Struct, frozen=True, omit_defaults=True):
    """A span whose features are typed fields. Each subclass is the type of one layer, and `layers.py` has ours."""

    LAYER: ClassVar[str]
    VIEW: ClassVar[str] = "cased"

    # The names keep these two apart from features, such as the time at which a caption on screen ends.
    begin: int = field(name="@begin")
    end: int = field(name="@end")

    @classmethod
    def layer(cls, spans: Iterable[Self], data: dict[str, Any] | None = None, views: Iterable[View] = ()) -> "Layer":
        """Return these spans as the layer that an analyser gives."""
        rows = msgspec.to_builtins(sorted(spans, key=_begin))
        stored = [Span(row.pop("@begin"), row.pop("@end"), row) for row in rows]
        return Layer(cls.LAYER, cls.VIEW, stored, data or {}, list(views))


A = TypeVar("A", bound=Annotation)


_begin, _end = attrgetter("begin"), attrgetter("end")


class Spans(list[A]):
    """The typed spans of one layer, ordered by `begin`. All who ask share them, so none may change them."""

    def __init__(self, spans: Iterable[A] = ()) -> None:
        super().__init__(spans)
        self._begins = list(map(_begin, self))

    def covered(self, begin: int, end: int) -> list[A]:
        """Return the spans that lie wholly inside `begin:end`."""
        near = self[bisect_left(self._begins, begin) : bisect_right(self._begins, end)]
        return [span for span in near if span.end <= end]

    def at(self, offset: int) -> A | None:
        """Return the span that holds `offset`, in a layer whose spans do not overlap."""
        index = bisect_right(self._begins, offset) - 1
        return self[index] if index >= 0 and offset < self[index].end else None


class Layer(Struct, frozen=True, omit_defaults=True, dict=True):
    """All that one analyser found: spans ordered by `begin`, `data` about the whole, and any views that it made."""

    name: str
    view: str = TRANSCRIPT
    spans: list[Span] = []
    data: dict[str, Any] = {}
    views: list[View] = []

    def covered(self, begin: int, end: int) -> list[Span]:
        """Return the spans that lie wholly inside `begin:end`."""
        near = self.spans[bisect_left(self.spans, begin, key=_begin) : bisect_right(self.spans, end, key=_begin)]
        return [span for span in near if span.end <= end]

    def at(self, offset: int) -> Span | None:
        """Return the span that holds `offset`, in a layer whose spans do not overlap."""
        index = bisect_right(self.spans, offset, key=_begin) - 1
        return self.spans[index] if index >= 0 and offset < self.spans[index].end else None


class Document(Struct, omit_defaults=True, dict=True):
    """One show or article. `metadata` uses schema.org's names, such as `name`, `inLanguage` and `datePublished`."""

    id: str = ""
    metadata: dict[str, Any] = {}
    views: dict[str, View] = {}
    layers: dict[str, Layer] = {}

    def add(self, layer: Layer) -> None:
        self.layers[layer.name] = layer
        self.views.update((view.name, view) for view in layer.views)

    @property
    def language(self) -> str:
        """The language's code, as detected or stated. It is English until one of the two is known."""
        tag = self.analysed_language or self.metadata.get("inLanguage") or "en"
        return re.split("[-_]", str(tag).strip())[0].lower()

    @property
    def analysed_language(self) -> str | None:
        """The language as its layer has it, once that is made."""
        found = self.layers[LANGUAGE].data.get("language") if LANGUAGE in self.layers else None
        return found if isinstance(found, str) else None

    def has(self, kind: type[Annotation]) -> bool:
        """Return whether the layer of this type was made."""
        return kind.LAYER in self.layers

    def select(self, kind: type[A]) -> Spans[A]:
        """Return the spans of the layer of this type, which are none if it was not made."""
        layer = self.layers.get(kind.LAYER) or Layer(kind.LAYER)
        kept: dict[type[A], Spans[A]] = vars(layer).setdefault("typed", {})
        if kind not in kept:
            rows = [{**span.features, "@begin": span.begin, "@end": span.end} for span in layer.spans]
            kept[kind] = Spans(msgspec.convert(rows, list[kind]))  # type: ignore[valid-type]
        return kept[kind]
