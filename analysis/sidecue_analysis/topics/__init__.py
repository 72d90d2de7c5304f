"""Where one topic gives way to the next, and what to call each."""

from sidecue_analysis.topics.joins import CUT, Join, Joins
from sidecue_analysis.topics.titles import Titles

__all__ = ["CUT", "Join", "Joins", "Titles"]
