"""Stories about deaths, violence or disaster, each from its first sentence to its last.

A topic segment is judged by its words, once figures of speech are struck out. The story then grows into the segments
around it until something shows that another has begun, because a game over its last lines is the worse mistake.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.layers import (
    Segment,
    Sentiment,
    Tragedy,
)
from sidecue_analysis.text import Syntax, Text, text_of

_NEARBY = 700
"""In characters: lesser terms add up within this distance, and a story's reach is measured in it."""
_HEADLINE = 150
_SOMBRE = -0.15
_TELLING = 4.8
"""On the Zipf scale. Only words that are rarer than this tie two segments together."""
_CHEERFUL = 0.25
_MOSTLY = 0.6
"""A programme that is this much about tragedy, and never changes the subject, is all about it."""
_WEIGHTS = {"grave": 4, "passing": 4, "grim": 2, "aftermath": 1}


@dataclass
class _Topic:
    begin: int
    end: int
    opening: str | None
    sentences: int
    coherent: bool
    """It runs to three sentences, and has a subject or a cheerful mood of its own."""
    mood: float
    stems: set[str]
    playful: bool
    """It is about sport, cookery or the like, where grim words are mostly figures of speech."""
    terms: list[tuple[int, str, int]] = field(default_factory=list)
    """The offset, text and weight of each term."""
    asides: list[Tragedy] = field(default_factory=list)
    """Sentences that tell of a death long ago, in passing."""
    tragic: bool = False


def _run(document: Document, context: Context) -> Layer:
    syntax, sentiment = Syntax(text_of(document)), document.select(Sentiment)
    topics = [
        _topic(syntax, segment, sentences)
        for segment in document.select(Segment)
        if (sentences := sentiment.covered(segment.begin, segment.end))
    ]
    spread = Counter(stem for topic in topics for stem in topic.stems)
    for topic in topics:
        topic.stems = {stem for stem in topic.stems if spread[stem] <= 2 + len(topics) // 8}
        topic.tragic = _is_tragic(topic)
    _grow(topics)
    _bridge(topics)
    return Tragedy.layer(_stories(topics))


def _topic(syntax: Syntax, segment: Segment, sentences: list[Sentiment]) -> _Topic:
    text, begin, end = syntax.text, sentences[0].begin, sentences[-1].end
    words = [word for word in text.tokens(begin, end) if word.stem]
    mood = fmean(sentence.score for sentence in sentences)
    subjects = {word.stem for word in words if word.begin < sentences[0].end}
    returns = any(word.stem in subjects for word in words if word.begin >= sentences[0].end)
    topic = _Topic(
        begin,
        end,
        opening=segment.opening,
        sentences=len(sentences),
        coherent=len(sentences) > 2 and (returns or bool(segment.title) or mood > _CHEERFUL),
        mood=mood,
        stems={word.stem for word in words if syntax.zipf(word) < _TELLING},
        playful=len(
            {match[0] for match in text.language.table("guard").pattern("playful").finditer(text.folded, begin, end)}
        )
        >= 2 + (end - begin) // _NEARBY,
    )
    negations = text.language.words("negations")
    for sentence in sentences:
        for offset, term, kind in _terms(text, sentence):
            if kind == "passing" and text.find(
                text.language.table("guard").pattern("bygone"), sentence.begin, sentence.end
            ):
                topic.asides.append(Tragedy(sentence.begin, sentence.end, [term]))
                kind = "grim"
            elif kind == "grave" and any(word.key in negations for word in text.tokens(offset - 12, offset)[-2:]):
                kind = "aftermath"  # "Nobody was killed"
            topic.terms.append((offset, term, _WEIGHTS[kind]))
    return topic


def _terms(text: Text, sentence: Sentiment) -> list[tuple[int, str, str]]:
    found = [
        (match, kind)
        for kind in _WEIGHTS
        for match in text.language.table("guard").pattern(kind).finditer(text.folded, sentence.begin, sentence.end)
    ]
    taken = (
        text.covered(text.language.table("guard").pattern("harmless"), sentence.begin, sentence.end) if found else set()
    )
    terms = []
    for match, kind in found:
        if taken.isdisjoint(range(*match.span())):
            taken.update(range(*match.span()))
            terms.append((match.start(), text.text[match.start() : match.end()].lower(), kind))
    return sorted(terms)


def _is_tragic(topic: _Topic) -> bool:
    """One grave term is enough. Lesser ones must differ and lie close together, and how many depends on the tone."""
    headline = bool(topic.opening) and topic.mood <= 0.1
    headline = headline and any(weight > 1 and offset < topic.begin + _HEADLINE for offset, _, weight in topic.terms)
    first = 0
    for last, (offset, _, _) in enumerate(topic.terms):
        while topic.terms[first][0] < offset - _NEARBY:
            first += 1
        weights: dict[str, int] = {}
        for _, term, weight in topic.terms[first : last + 1]:
            weights[term[:4]] = max(weight, weights.get(term[:4], 0))
        strongest = max(weights.values())
        # In long talk, a few weak terms come together by chance.
        rambling = topic.end - topic.begin > _NEARBY and sum(weight > 1 for weight in weights.values()) < 2
        needed = (4 - headline if strongest > 1 else 5) - (topic.mood < _SOMBRE) + 2 * rambling
        needed = max(needed, 3) + 2 * topic.playful + 2 * (topic.mood > _CHEERFUL)
        if strongest == _WEIGHTS["grave"] or sum(weights.values()) >= needed:
            return True
    return False


def _grow(topics: list[_Topic]) -> None:
    """Take in the neighbours on either side of each story, as far as they lie near its terms."""
    for order in topics, topics[::-1]:
        story: _Topic | None = None
        for last, topic in pairwise([order[0], *order] if order else []):
            near = story is not None and max(topic.begin - story.end, story.begin - topic.end) <= _NEARBY
            if story and near and not topic.tragic:
                topic.tragic = _belongs(topic, story, max(last, topic, key=lambda one: one.begin))
            story = None if not topic.tragic else topic if topic.terms else story


def _belongs(topic: _Topic, story: _Topic, later: _Topic) -> bool:
    """`later` is the second of the two segments that meet here, whose opening tells whether the subject changed."""
    # Only the end that touches the story speaks for a long neighbour.
    edge = topic.begin if topic is later else topic.end
    weight = sum(weight for offset, _, weight in topic.terms if abs(offset - edge) <= _NEARBY)
    shared = len(topic.stems & story.stems) / max(min(len(topic.stems), len(story.stems)), 8)
    if later.opening == "link":
        return weight >= 3 or (weight >= 1 and shared >= 0.1)
    short = topic.end - topic.begin <= _NEARBY
    if later.opening == "lead" and (topic.coherent or (topic is not later and topic.opening and topic.sentences > 1)):
        return weight >= 2 or shared >= 0.25
    if not short:
        return weight >= 2
    trails = topic is later and topic.mood <= _CHEERFUL
    return trails or weight >= 1 or shared >= 0.08 or topic.mood < _SOMBRE or not topic.coherent


def _bridge(topics: list[_Topic]) -> None:
    """Close the gaps in which nothing starts another story."""
    size = sum(topic.end - topic.begin for topic in topics)
    mostly = sum(topic.end - topic.begin for topic in topics if topic.tragic) >= _MOSTLY * size
    runs = [list(run) for _, run in groupby(topics, key=lambda topic: topic.tragic)]
    for index, run in enumerate(runs):
        if run[0].tragic or any(
            topic.opening == "link" or (topic.opening == "lead" and topic.coherent) for topic in run
        ):
            continue
        enclosed = 0 < index < len(runs) - 1
        if (mostly and size > 4 * _NEARBY) or (enclosed and run[-1].end - run[0].begin <= 2 * _NEARBY):
            for topic in run:
                topic.tragic = True


def _stories(topics: list[_Topic]) -> Iterator[Tragedy]:
    for tragic, group in groupby(topics, key=lambda topic: topic.tragic):
        run = list(group)
        if tragic:
            terms = sorted((term for topic in run for term in topic.terms), key=lambda term: -term[2])
            yield Tragedy(run[0].begin, run[-1].end, list(dict.fromkeys(text for _, text, _ in terms))[:10])
        else:
            yield from {aside.begin: aside for topic in run for aside in topic.asides}.values()


ANALYSER = Analyser(name="tragedy", version="3", description=Path(__file__).with_suffix(".ttl"), run=_run)
