"""Topics: stretches of sentences that share their words, each with a title where a good one is found.

The text is cut where that makes it most probable under a model in which each segment favours the words that it has
already used (after Utiyama and Isahara, 2001). Pauses and a presenter's links make a cut cheaper.
"""

import math
from collections import Counter
from itertools import pairwise
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, Span, View
from sidecue_analysis.lexicon import Reading, Word, reading_of
from sidecue_analysis.lexicon.titles import Titles

MAX_SENTENCES = 48
_CUT = 5.0
"""What a cut costs where nothing announces it, in nats."""
_RECENT = 400
_HABIT = 60.0
"""After how many words a segment trusts its own vocabulary as much as the whole text's."""


def _run(document: Document, context: Context) -> Layer:
    reading, sentences = reading_of(document), document.layers["sentences"].spans
    if not sentences:
        return Layer("segments", view="cased")
    stems = [[word.stem for word in reading.words(one.begin, one.end) if word.stem] for one in sentences]
    view = document.views[TRANSCRIPT]
    costs = [0.0] + [_cost(reading, view, last, one) for last, one in pairwise(sentences)]
    cuts = [sentences[index].begin for index in _cuts(stems, costs)]
    titles = Titles(document)
    spans = [
        Span(begin, end, {"title": titles.title(begin, end)}) for begin, end in pairwise([0, *cuts, len(reading.text)])
    ]
    return Layer("segments", view="cased", spans=spans)


def _cost(reading: Reading, view: View, last: Span, sentence: Span) -> float:
    """Of starting a segment at this sentence."""
    words = [word for word in reading.words(sentence.begin, sentence.end) if word.key[0].isalnum()]
    if not words:
        return 4 * _CUT
    if reading.opens_with("shift", words[0].begin, sentence.end):
        return -3 * _CUT
    before = [word for word in reading.words(last.begin, last.end) if word.key[0].isalnum()]
    if 0 < len(before) <= 6 and reading.opens_with("shift", before[0].begin, last.end):
        return 4 * _CUT  # "And now the weather." belongs with what follows.
    cost, lexicon = _CUT, reading.lexicon
    if words[0].key in lexicon.words("pointers") or words[0].key in lexicon.words("connectives"):
        cost += 3
    elif reading.opens_with("lead", words[0].begin, sentence.end):
        cost -= 4 if _is_about_the_same(words, reading.words(sentence.begin - _RECENT, sentence.begin)) else 6
    if reading.text[last.end - 1].isalnum() or len(words) < 4:
        cost += 1
    ended, started = view.times(last.begin, last.end), view.times(sentence.begin, sentence.end)
    if ended and started:
        cost -= min(max(started[0] - ended[1] - 0.8, 0.0) * 2.5, 5.0)
    elif "\n" in reading.text[last.end : sentence.begin]:
        cost -= 2
    return cost


def _is_about_the_same(words: list[Word], recent: list[Word]) -> bool:
    return not {word.stem for word in words if word.stem}.isdisjoint(word.stem for word in recent)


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
            total = cost + (_CUT if last == first else 0.0)
            if total < best[last + 1]:
                best[last + 1], starts[last + 1] = total, first
    cuts = [starts[-1]]
    while cuts[-1]:
        cuts.append(starts[cuts[-1]])
    return cuts[-2::-1]


ANALYSER = Analyser(name="segments", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
