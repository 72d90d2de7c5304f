"""Where a long story gets a further chapter, because nothing else would be aired for minutes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from sidecue_analysis import layers
from sidecue_analysis.topics import CUT, Joins
from sidecue_generator.outline import Outline
from sidecue_generator.schedule import FILLER_AFTER_SECONDS, FILLER_BEFORE_SECONDS, LULL_SECONDS

SHORTEST_SECONDS = 60.0
_NEW_TOPIC, _ANOTHER_CUT = 1.5 * CUT, 2 * CUT
"""What a cut gains where the words change, and what it costs if it leaves a whole lull to be cut again."""


def section_starts(outline: Outline, aired: Sequence[float]) -> list[int]:
    """Return the first sentence of each section. `aired` are the times at which the other cues start."""
    if outline.is_clip or not outline.sentences:
        return []
    cutter = _Cutter(outline)
    return [index for start, end in _lulls(outline, aired) for index in cutter.cuts(start, end)]


def _lulls(outline: Outline, aired: Sequence[float]) -> Iterator[tuple[float, float]]:
    """A grim story is no lull."""
    show = outline.show
    grim = [show.times(one.begin, one.end) for one in outline.grim]
    reached = 0.0
    for start, end in sorted([*((at, at) for at in (*aired, show.last_words)), *grim]):
        if start - reached > LULL_SECONDS:
            yield reached, start
        reached = max(reached, end)


class _Cutter:
    def __init__(self, outline: Outline) -> None:
        self._outline, document = outline, outline.show.document
        self._sentences, self._joins = document.select(layers.Sentence), Joins(document)
        self._topics = {one.begin for one in document.select(layers.Segment)}

    @cached_property
    def _times(self) -> list[float]:
        return [self._outline.show.times(one.begin, one.end)[0] for one in self._sentences]

    def cuts(self, start: float, end: float) -> Iterator[int]:
        while end - start > LULL_SECONDS:
            first = bisect_left(self._times, start + FILLER_AFTER_SECONDS)
            last = bisect_right(self._times, min(start + LULL_SECONDS, end - FILLER_BEFORE_SECONDS))
            costs = {index: self._cost(index, end) for index in range(first, last) if self._has_room(index)}
            if not costs:
                start += SHORTEST_SECONDS
                continue
            yield (best := min(costs, key=costs.__getitem__))
            start = self._times[best]

    def _has_room(self, index: int) -> bool:
        story = self._outline.story(self._sentences[index].begin)
        start, end = self._outline.show.times(story.begin, story.end)
        return start + SHORTEST_SECONDS <= self._times[index] <= end - SHORTEST_SECONDS

    def _cost(self, index: int, end: float) -> float:
        last, sentence = self._sentences[index - 1 : index + 1]
        left = (end - self._times[index]) / LULL_SECONDS
        further = _ANOTHER_CUT * left if left > 1 else 0.0
        return self._joins.between(last, sentence).cost - _NEW_TOPIC * (sentence.begin in self._topics) + further
