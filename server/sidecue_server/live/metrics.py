"""What a node counts. Plain numbers, since the hot paths cannot afford a metrics library's locks."""

from collections import Counter, deque
from dataclasses import dataclass, field


@dataclass(slots=True)
class Counters:
    deliveries: int = 0
    joins: int = 0
    answers: int = 0
    stalls: deque[float] = field(default_factory=lambda: deque(maxlen=120))
    """How late each tick of the last minute ran."""
    errors: Counter[str] = field(default_factory=Counter)
    drops: Counter[str] = field(default_factory=Counter)
