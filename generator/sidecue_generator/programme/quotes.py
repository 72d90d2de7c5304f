"""Quote cues."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sidecue_analysis.document import Span
from sidecue_analysis.text import text_of
from sidecue_core.cues import Quote
from sidecue_generator.about import entity
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.programme.common import capitalised, has_layers, is_tragic, source
from sidecue_generator.show import Show

WORDS = range(6, 33)
_UNFINISHED = re.compile(r"[\[\]()♪\"“”«»„]|\.\.\.|…|--")


@dataclass(frozen=True)
class _Saying:
    span: Span
    text: str
    speaker: str
    weight: float

    @property
    def topics(self) -> frozenset[str]:
        return frozenset({f"quote:{self.span.begin}"})


def quotes(show: Show) -> Iterator[Candidate]:
    linked = {mention.entry.id: mention.entry for mention in show.mentions}
    for saying in _sayings(show):
        entry = linked.get(saying.span.features.get("id", ""))
        evidence = show.evidence(saying.span.begin, saying.span.end)
        body = Quote(
            v=1,
            text=saying.text,
            speaker=saying.speaker,
            entity=entity(entry, show.language) if entry else None,
            source=source(show),
            evidence=evidence,
            confidence=0.9,
        )
        yield Candidate(
            id=stable_id("quote", saying.text),
            family="quote",
            body=body,
            earliest=evidence.end,
            patience=15.0,
            weight=saying.weight,
            topics=saying.topics,
        )


def _sayings(show: Show) -> Iterator[_Saying]:
    """The quotes that stand alone. Those said with feeling weigh more."""
    if not has_layers(show, "quotes"):
        return
    reading, sentiment = text_of(show.document), show.document.layers.get("sentiment")
    presenter = _presenter(show.spans("quotes"))
    for span in show.spans("quotes"):
        text = " ".join(show.text[span.begin : span.end].split()).rstrip(",;:")
        words = [word for word in reading.tokens(span.begin, span.end) if word.key[0].isalnum()]
        reported = span.features["reported"]
        if len(words) not in WORDS or sum(bool(word.stem) for word in words) < 2 or _UNFINISHED.search(text):
            continue
        if span.features.get("id") in show.settings.corrections or is_tragic(show, span.begin, span.end):
            continue
        if reading.find("chatter", span.begin, span.end) or reading.find("coarse", span.begin, span.end):
            continue
        leaning = reading.language.words("pointers") | reading.language.words("connectives")
        if not reported and (words[0].key in leaning or text[-1] not in ".!" or not text[0].isupper()):
            continue
        speaker = span.features["speaker"]
        if not reported and (speaker == presenter or speaker.split()[0] in text or any(map(str.isdigit, text))):
            continue
        mood = sentiment and sentiment.at(span.begin)
        weight = (0.55 if reported else 0.25) + 0.15 * abs(mood.features["score"] if mood else 0.0)
        yield _Saying(span, capitalised(text) + ("." if text[-1].isalnum() else ""), speaker, weight)


def _presenter(quotes: list[Span]) -> str | None:
    """Whoever has most of the lines is telling the story, and is not quoted."""
    lines = Counter(span.features["speaker"] for span in quotes if not span.features["reported"])
    return next((name for name, count in lines.most_common(1) if count > lines.total() / 2), None)
