"""Joining the parts of a programme that are one story, and those that have no subject of their own."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

from sidecue_analysis.topics.stories import Start
from sidecue_analysis.topics.titles import Part, Titles

_SUBSTANTIAL, _LONGEST = 2_000, 14_000
"""In characters, of which a minute of speech has about 900."""


def merged(parts: Sequence[Part], starts: Mapping[int, Start], titles: Titles) -> list[Part]:
    """Return the parts after joining neighbours, those that belong together most first."""

    @cache
    def pull(left: Part, right: Part) -> int:
        """It is above 0 where the two are better as one."""
        if not titles.has_title(*right) or (left == parts[0] and not titles.has_title(*left)):
            return 1
        # A greeting or a last word belongs to the story beside it, however long that is.
        if (left == parts[0] and titles.is_brief(*left)) or (right == parts[-1] and titles.is_brief(*right)):
            return 1
        if titles.stated(*right) or titles.length(left[0], right[1]) > _LONGEST:
            return 0
        shared = titles.speaks_of(left, right) + titles.speaks_of(right, left)
        if titles.is_slight(*left) or titles.is_slight(*right):
            apart = (
                not (shared or titles.has_one_subject)
                and min(titles.length(*left), titles.length(*right)) > _SUBSTANTIAL
            )
            return Start.OPENING - starts[right[0]] + 2 * shared - apart
        return int(shared == 2 and not titles.stated(*left))

    kept = list(parts)
    while len(kept) > 1:
        best, index = max((pull(*pair), index) for index, pair in enumerate(pairwise(kept)))
        if best <= 0:
            break
        kept[index : index + 2] = [(kept[index][0], kept[index + 1][1])]
    return kept
