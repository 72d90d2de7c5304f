"""A cue that could be aired. Makers offer candidates, and the schedule picks among them."""

import hashlib
from dataclasses import dataclass

from sidecue_core.cues import Body, Estimate, Quiz

Question = Quiz | Estimate


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """`body` carries its own `evidence` and `confidence`. Times are the show's, before any offset.

    Candidates that share an `id` are one cue offered at several moments, and at most one of them is aired.
    """

    id: str
    family: str
    """What sort it is, such as `capital` or `number`. The schedule varies the families of its questions."""
    body: Body
    earliest: float
    """When the words behind it have been spoken or, for a guess, when it must open to close before them."""
    patience: float = 30.0
    """For how many seconds after `earliest` it is still worth starting."""
    weight: float = 0.5
    """Up to 1: about 0.3 for filler, 0.5 for a fair cue, and 0.8 for one at the heart of the show."""
    spoilers: tuple[tuple[str, ...], ...] = ()
    """A question is given away by an earlier cue that shows every phrase of any one of these groups."""
    topics: frozenset[str] = frozenset()
    """Two cues that share a topic would repeat each other, so only one is aired."""
    from_knowledge: bool = False
    """A show gets questions both from the knowledge and from its own words."""
    trivia: bool = False
    """A question that any atlas answers. At most one in ten is of this sort."""
    filler: bool = False
    """It is aired only to break a long lull."""
    plainer: Body | None = None
    """A card with a barer sentence, for when the full one would give a question away."""

    @property
    def kind(self) -> str:
        return str(self.body.__struct_config__.tag)

    @property
    def is_question(self) -> bool:
        return isinstance(self.body, Question)

    @property
    def is_guess(self) -> bool:
        """Whether it runs before the programme gives its answer."""
        return isinstance(self.body, Question) and self.body.guess


def stable_id(prefix: str, *key: object) -> str:
    """An id such as `q-7f3a09c1d2`. A question's key must leave out its answer, the seed and the time."""
    return f"{prefix}-{digest(*key)[:10]}"


def digest(*key: object) -> str:
    return hashlib.sha256("\x1f".join(map(str, key)).encode()).hexdigest()
