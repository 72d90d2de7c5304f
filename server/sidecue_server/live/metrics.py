"""What a node counts. Plain numbers, since the hot paths cannot afford a metrics library's locks."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Counters:
    deliveries: int = 0
    joins: int = 0
    answers: int = 0
    longest_stall: float = 0
    errors: Counter[str] = field(default_factory=Counter)
    drops: Counter[str] = field(default_factory=Counter)
