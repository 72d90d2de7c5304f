"""An item's layers flattened for indexing: who and what is in it, and in each of its timed segments."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import Any

from msgspec import Struct

from sidecue_analysis.document import TRANSCRIPT, Annotation, Document, Layer, Span, View
from sidecue_analysis.layers import Caption, Keyphrase, Link, Segment, Sentence, Sentiment, Speaker
from sidecue_analysis.store.model import CAPTIONS, Item

SEGMENT_SECONDS = 90
"""A longer segment is cut between sentences, so that a hit starts near its words."""
MAX_KEYPHRASES = 20
NEUTRAL = 0.1

_FORMATS = {"VideoObject": "video", "AudioObject": "audio", "SocialMediaPosting": "post"}


class Mentioned(Struct, frozen=True):
    id: str
    name: str
    type: str
    count: int


class Passage(Struct, frozen=True, omit_defaults=True):
    """The characters `begin:end` of the results' text. `times` is when they start and stop."""

    begin: int
    end: int
    title: str = ""
    times: tuple[float, float] | None = None
    entities: list[Mentioned] = []
    keyphrases: list[str] = []
    speakers: list[str] = []
    sentiment: str | None = None


class Results(Struct, frozen=True, omit_defaults=True):
    """`text` is the transcript, then any other text of the item, such as what is on screen. `date` is ISO 8601."""

    id: str
    title: str
    text: str
    whole: Passage
    segments: list[Passage] = []
    description: str = ""
    url: str = ""
    date: str = ""
    format: str = ""
    source: str = ""
    language: str = ""
    genres: list[str] = []
    keywords: list[str] = []
    authors: list[str] = []


def flatten(item: Item, document: Document) -> Results:
    metadata = document.metadata
    transcript = document.views.get(TRANSCRIPT, View(TRANSCRIPT, ""))
    cased = document.views.get("cased", transcript)
    text = cased.text if len(cased.text) == len(transcript.text) else transcript.text
    segments = [
        _passage(document, begin, end, title, transcript.times(begin, end))
        for begin, end, title in _segments(document, transcript)
    ]
    whole = _passage(document, 0, len(text), "", None)
    for view in document.views.values():
        if view.base is None and view.name not in (TRANSCRIPT, cased.name) and view.text != transcript.text:
            shift = len(text) + 1
            text += "\n" + view.text
            segments += [Passage(shift + a.begin, shift + a.end, times=(a.start, a.stop)) for a in view.anchors]
    language = _first(metadata.get("inLanguage")) or _first(document.analysed_language)
    return Results(
        id=item.id,
        title=_first(metadata.get("name")) or item.id,
        text=text,
        whole=whole,
        segments=segments,
        description=_first(metadata.get("description")),
        url=_first(metadata.get("url")) or _first(metadata.get("contentUrl")),
        date=_first(metadata.get("datePublished"))[:10],
        format=_FORMATS.get(_first(metadata.get("@type")), "subtitles" if item.kind == CAPTIONS else "text"),
        source=_first(metadata.get("publisher")),
        language=language.partition("-")[0].lower(),
        genres=_texts(metadata.get("genre")),
        keywords=_texts(metadata.get("keywords")),
        authors=_texts(metadata.get("author")),
    )


def _texts(value: Any) -> list[str]:
    """A schema.org property may be a text, a thing with a name, or a list of those."""
    values = [
        each.get("name") if isinstance(each, dict) else each for each in (value if isinstance(value, list) else [value])
    ]
    return [each for each in values if isinstance(each, str) and each]


def _first(value: Any) -> str:
    return next(iter(_texts(value)), "")


def _layer(document: Document, kind: type[Annotation]) -> Layer:
    """Untyped, since an outside worker may have written it, and an odd feature must not keep an item from search."""
    return document.layers.get(kind.LAYER, Layer(kind.LAYER))


def _segments(document: Document, transcript: View) -> Iterator[tuple[int, int, str]]:
    if not transcript.anchors:
        return
    units = _layer(document, Sentence if document.has(Sentence) else Caption)
    for segment in _layer(document, Segment).spans or [Span(0, len(transcript.text))]:
        cuts = [segment.begin]
        for unit in units.covered(segment.begin, segment.end)[1:]:
            start, stop = transcript.times(cuts[-1], unit.end) or (0, 0)
            if stop - start > SEGMENT_SECONDS:
                cuts.append(unit.begin)
        for begin, end in pairwise([*cuts, segment.end]):
            words = transcript.text[begin:end]
            if words.strip():
                yield end - len(words.lstrip()), begin + len(words.rstrip()), _first(segment.features.get("title"))


def _passage(document: Document, begin: int, end: int, title: str, times: tuple[float, float] | None) -> Passage:
    def features(kind: type[Annotation]) -> list[dict[str, Any]]:
        return [span.features for span in _layer(document, kind).covered(begin, end)]

    linked = [each for each in features(Link) if _first(each.get("id"))]
    about = {_first(each["id"]): each for each in linked}
    entities = [
        Mentioned(id, _first(about[id].get("name")) or id, _first(about[id].get("type")) or "other", count)
        for id, count in Counter(_first(each["id"]) for each in linked).most_common()
    ]
    phrases: Counter[str] = Counter()
    for each in features(Keyphrase):
        for phrase in _texts(each.get("phrase")):
            phrases[phrase] = max(phrases[phrase], _number(each.get("score")))
    spoken = features(Sentence) + features(Caption) + features(Speaker)
    speakers = (name for each in spoken for name in _texts(each.get("speaker")))
    scores = [_number(each.get("score")) for each in features(Sentiment)]
    score = fmean(scores) if scores else None
    mood = None if score is None else "positive" if score > NEUTRAL else "negative" if score < -NEUTRAL else "neutral"
    keyphrases = [phrase for phrase, _ in phrases.most_common(MAX_KEYPHRASES)]
    return Passage(begin, end, title, times, entities, keyphrases, list(dict.fromkeys(speakers)), mood)


def _number(value: Any) -> Any:
    return value if isinstance(value, int | float) and abs(value) < 1e100 else 0
