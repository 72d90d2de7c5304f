"""Analysis results to cards, questions and a schedule."""

from sidecue_generator.candidate import Candidate
from sidecue_generator.generation import Generated, generate, make_candidates
from sidecue_generator.settings import Settings
from sidecue_generator.show import Show
from sidecue_generator.summary import Summary

__all__ = ["Candidate", "Generated", "Settings", "Show", "Summary", "generate", "make_candidates"]
