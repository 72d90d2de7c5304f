"""An item of the archive as the desk shows it: whole, or one of its quotes or moments."""

import html
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from sidecue_analysis import layers
from sidecue_analysis.document import TRANSCRIPT, Annotation, Document, Layer, Span, View
from sidecue_analysis.search import opening
from sidecue_analysis.store import Store
from sidecue_core.cues import Body, Quote, Related, Source, to_body
from sidecue_server.desk.interest import Fit, Interest

MAX_EXCERPT = 400
MAX_SENTENCES = 5000
"""An item's passages are chosen among this many sentences."""
LEAST_QUOTE_WORDS = 4

_LINK = re.compile(r"https?://\S{1,1950}", re.IGNORECASE)
_LAYERS = (TRANSCRIPT, "cased", "sentences", "entities", "quotes")


class Result(Struct, kw_only=True, omit_defaults=True):
    """`excerpt` is plain text, in which every second part is a match. `cue` is what a show would get."""

    kind: Literal["article", "post", "recording", "moment", "quote"]
    item: str
    title: str
    excerpt: list[str]
    cue: dict[str, Any]
    source: str = ""
    date: str = ""
    url: str = ""
    media: str = ""
    start: float | None = None
    speaker: str = ""
    shared: list[str] = []
    moments: list["Result"] = []


def marked(highlight: str) -> list[str]:
    """The parts of an index's highlight, so that the page need not take anything for markup."""
    return [html.unescape(part) for part in re.split("</?mark>", highlight)]


class Story:
    def __init__(self, store: Store, item: str) -> None:
        self._store = store
        self.results = store.results(item)
        self.url = _link(self.results.url)

    @cached_property
    def _document(self) -> Document:
        return self._store.document(self.results.id, _LAYERS)

    @property
    def timed(self) -> bool:
        return bool(self.results.segments)

    @property
    def kind(self) -> Literal["article", "post", "recording"]:
        if self.timed or self.results.format in ("video", "audio"):
            return "recording"
        return "post" if self.results.format == "post" else "article"

    @property
    def lists_others(self) -> bool:
        """A site's front page names everything, and is about nothing."""
        return self._document.metadata.get("@type") == "CollectionPage"

    @property
    def lead(self) -> str:
        """A crawled page's text opens with its headline, which is shown already."""
        found = self.results
        return opening(_cut(found.description or found.text.removeprefix(f"{found.title}\n")))

    def repeats(self, other: "Story") -> bool:
        """An agency's story is often in the archive from several places."""
        return (self.results.title, self.lead) == (other.results.title, other.lead) and not self.timed

    def excerpt(self, highlight: str) -> list[str]:
        """The parts of the index's highlight, without the headline that a crawled page's text opens with."""
        parts, left = marked(highlight), len(self.results.title) + 1
        if self.results.text.startswith(f"{self.results.title}\n") and "".join(parts).startswith(self.results.title):
            for at, part in enumerate(parts):
                parts[at], left = part[left:], max(left - len(part), 0)
            while len(parts) > 1 and not parts[1]:
                del parts[:2]
        return parts

    def fit(self, interest: Interest) -> Fit:
        found = self.results
        return interest.fit(f"{found.title} {found.text}", [(one.id, one.name) for one in found.whole.entities])

    def whole(self, excerpt: list[str]) -> Result:
        found = self.results
        title = _cut(found.title)
        # A post's title is only its first words.
        heading = (_cut(found.source) if self.kind == "post" else "") or title
        cue = Related(v=1, title=heading, text=self.lead * (self.lead != heading), url=self.url or None)
        return Result(
            kind=self.kind,
            item=found.id,
            title=title,
            excerpt=excerpt,
            cue=self._credited(cue),
            source=_cut(found.source),
            date=found.date,
            url=self.url,
            media=self._media() if self.kind == "recording" else "",
        )

    def passage(self, interest: Interest, during: tuple[float, float] | None = None) -> tuple[Fit, Span] | None:
        """The first of the sentences that fit best, if any fits at all."""
        spans = self._layer(layers.Sentence).spans or self._layer(layers.Caption).spans
        spans = [span for span in spans[:MAX_SENTENCES] if self.words(span) != self.results.title]
        if during:
            spans = [span for span in spans if during[0] - 0.01 <= (self._start(span) or 0) < during[1]]
        fits = ((self._fit(interest, span), span) for span in spans)
        best = max(fits, key=lambda pair: pair[0].score, default=None)
        return best if best and best[0].score else None

    def words(self, span: Span) -> str:
        return _cut(self.results.text[span.begin : span.end])

    def moment(self, span: Span) -> Result:
        return self.at(self._start(span) or 0, self.words(span))

    def at(self, start: float, words: str) -> Result:
        whole = self.whole([words])
        url = f"{self.url.partition('#')[0]}#t={int(start)}" if self.url else ""
        cue = Related(v=1, title=whole.title, text=words, url=url or None)
        return replace(whole, kind="moment", start=start, url=url, cue=self._credited(cue))

    def quotes(self, interest: Interest) -> Iterator[tuple[Fit, Result]]:
        """Those that fit, by their words or their speaker. None is ever shortened."""
        for span in self._layer(layers.Quote).spans[:MAX_SENTENCES]:
            words = " ".join(self.results.text[span.begin : span.end].split()).rstrip(",")
            speaker = _cut(str(span.features.get("speaker") or ""))
            if not speaker or len(words) > MAX_EXCERPT or len(words.split()) < LEAST_QUOTE_WORDS:
                continue
            fit = interest.fit(words, [*self._mentioned(span), (str(span.features.get("id")), speaker)])
            if not span.features.get("reported"):  # Every sentence of a named presenter is a quote too.
                fit = fit._replace(score=fit.score / 3)
            if fit.strong:
                place = self.moment(span) if self.timed else self.whole([words])
                cue = self._credited(Quote(v=1, text=words, speaker=speaker))
                yield fit, replace(place, kind="quote", excerpt=[words], speaker=speaker, cue=cue)

    def _credited(self, cue: Body) -> dict[str, Any]:
        """A quote cue would otherwise pass for words of the show that it is added to."""
        name = _cut(self.results.source) or (_cut(self.results.title) if isinstance(cue, Quote) else "")
        return to_body(replace(cue, source=Source(name, self.url or None)) if name else cue)

    def _media(self) -> str:
        if "media" in self._store.item(self.results.id).files:
            return f"desk/items/{self.results.id}/media"
        return _link(self._document.metadata.get("contentUrl"))

    def _layer(self, kind: type[Annotation]) -> Layer:
        """Untyped, since an outside worker may have written it."""
        return self._document.layers.get(kind.LAYER, Layer(kind.LAYER))

    def _start(self, span: Span) -> float | None:
        times = self._document.views.get(TRANSCRIPT, View(TRANSCRIPT, "")).times(span.begin, span.end)
        return times[0] if times else None

    def _mentioned(self, span: Span) -> list[tuple[str, str]]:
        linked = self._layer(layers.Link).covered(span.begin, span.end)
        return [(str(one.features.get("id")), str(one.features.get("name"))) for one in linked]

    def _fit(self, interest: Interest, span: Span) -> Fit:
        return interest.fit(self.results.text[span.begin : span.end], self._mentioned(span))


def _link(url: object) -> str:
    return url if isinstance(url, str) and _LINK.fullmatch(url) else ""


def _cut(text: str) -> str:
    text = " ".join(text[: 4 * MAX_EXCERPT].split())
    return text if len(text) <= MAX_EXCERPT else text[:MAX_EXCERPT].rsplit(" ", 1)[0] + "…"
