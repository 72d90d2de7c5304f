"""Topics: stretches of sentences that share their words, each with a title where a good one is found.

The text is cut where that makes it most probable under a model in which each segment favours the words that it has
already used (after Utiyama and Isahara, 2001). Pauses and a presenter's links make a cut cheaper.

A segment's `opening` is "link" when a presenter announces it or the text starts there, "lead" when it starts as a news
story does, "turn" when it may as well be another side of the last story, and otherwise null.
"""

import math
from collections import Counter
from itertools import pairwise
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.layers import Segment, Sentence
from sidecue_analysis.text import text_of
from sidecue_analysis.topics import CUT, Join, Joins, Titles

MAX_SENTENCES = 48
_HABIT = 60.0
"""After how many words a segment trusts its own vocabulary as much as the whole text's."""


def _run(document: Document, context: Context) -> Layer:
    text, sentences = text_of(document), document.select(Sentence)
    if not sentences:
        return Segment.layer([])
    stems = [[word.stem for word in text.tokens(one.begin, one.end) if word.stem] for one in sentences]
    found = Joins(document)
    joins = [Join(0.0, "link"), *(found.between(last, one) for last, one in pairwise(sentences))]
    firsts = [0, *_cuts(stems, [join.cost for join in joins])]
    bounds = pairwise([0, *(sentences[first].begin for first in firsts[1:]), len(text.text)])
    titles = Titles(document)
    spans = []
    for (first, last), (begin, end) in zip(pairwise([*firsts, len(sentences)]), bounds, strict=True):
        spans.append(Segment(begin, end, titles.label(first, last), joins[first].opening))
    return Segment.layer(spans)


def _cuts(stems: list[list[str]], costs: list[float]) -> list[int]:
    """The sentences that start a segment, bar the first."""
    counts = Counter(stem for sentence in stems for stem in sentence)
    # A short text says little about how rare its words are.
    size = counts.total() + 600
    expected = {stem: _HABIT * count / size for stem, count in counts.items()}
    best = [0.0] + [math.inf] * len(stems)
    starts = [0] * len(best)
    for first in range(len(stems)):
        cost, length = best[first] + costs[first], _HABIT
        seen: dict[str, int] = {}
        for last in range(first, min(first + MAX_SENTENCES, len(stems))):
            for stem in stems[last]:
                count = seen.get(stem, 0)
                cost -= math.log((count + expected[stem]) / length)
                seen[stem] = count + 1
                length += 1
            total = cost + (CUT if last == first else 0.0)
            if total < best[last + 1]:
                best[last + 1], starts[last + 1] = total, first
    cuts = [starts[-1]]
    while cuts[-1]:
        cuts.append(starts[cuts[-1]])
    return cuts[-2::-1]


ANALYSER = Analyser(name="segments", version="4", description=Path(__file__).with_suffix(".ttl"), run=_run)
