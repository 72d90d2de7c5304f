"""Step 2: what every writer of questions gives. A writer only proposes, and the same checks decide what airs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from sidecue_generator.programme.facts import Fact

GAP = "_____"


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A question, or a statement with a `GAP` where its answer stood."""

    fact: Fact
    question: str
    answer: str | None = None
    """The answer in the writer's own words, where it is not the fact's."""
    wrong: tuple[str, ...] = ()
    """The writer's own wrong options, if it has any."""

    @property
    def has_gap(self) -> bool:
        return GAP in self.question


class QuestionWriter(Protocol):
    credit: str
    """The phrase of `programme.toml` that names the source of its questions."""
    new_words: int
    """How many words of substance a question of its may have that the passage lacks."""

    def propose(self, facts: Sequence[Fact]) -> Iterable[Draft]:
        """Questions for some of these facts, which come best first. A writer may also find facts of its own."""

    def conclude(self, rejections: Sequence[str]) -> None:
        """Hear why each of its rejected drafts was rejected."""
