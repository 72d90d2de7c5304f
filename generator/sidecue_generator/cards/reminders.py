"""A card that is shown again in a lull, when its person speaks or its term is used long after it."""

from collections.abc import Iterator
from dataclasses import replace

from sidecue_generator.candidate import Candidate, stable_id

APART_SECONDS = 180.0
_MOST = 2


def reminder(card: Candidate, at: float, since: float) -> Iterator[Candidate]:
    """Yield the card for the time `at`, `since` seconds after it was first offered, unless that is too soon."""
    if turn := int(since // APART_SECONDS):
        # Two turns in a row share a topic, so only one of them is aired.
        topics = frozenset(f"again:{card.id}:{one}" for one in (turn, turn + 1))
        id = stable_id("c", card.id, "again", turn // 2 % _MOST)
        yield replace(
            card, id=id, family="reminder", earliest=at, patience=60.0, weight=0.15, filler=True, topics=topics
        )
