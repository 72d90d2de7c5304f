"""What the operator decides about a show's cues."""

from __future__ import annotations

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_generator.blocklist import Blocklist, default_blocklist

if TYPE_CHECKING:
    from sidecue_generator.coverage import Coverage

KINDS = frozenset({"card", "quiz", "chapter", "quote"})


@dataclass(frozen=True, kw_only=True)
class Settings:
    seed: int = 0
    kinds: frozenset[str] = KINDS
    density: float = 8.0
    """The most cues that start in any minute."""
    date: datetime.date | None = None
    """When the programme was made. None means that it is current."""
    home: str | None = None
    """The viewers' country, as an ISO 3166 code of two letters."""
    offset: float = 0.0
    """Seconds added to every time."""
    duration: float | None = None
    """The length of the video, where known. Every cue ends within it."""
    questions: int | None = None
    """How many questions to aim at. None means every good one that fits."""
    guess_first: bool = True
    """Whether figures and years are asked before the programme gives them."""
    games_over_tragedy: bool = False
    blocklist: Blocklist = field(default_factory=default_blocklist)
    corrections: Mapping[str, str | None] = field(default_factory=dict)
    """For the id of a wrongly linked entity, the right one's, or None to drop its mentions."""
    coverage: Coverage | None = None
    """The archive that `related` cues come from."""
    models: Path | None = None
    """The folder of prepared text models. With None, no local model runs."""
    cache: Path | None = None
    """The folder that keeps what models and servers have answered. By default it is `models`."""
    llm: str | None = None
    """The URL of an OpenAI-compatible server."""
    llm_model: str | None = None
    llm_key: str | None = field(default=None, repr=False)
