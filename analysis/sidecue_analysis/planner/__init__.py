"""A semantic planner: it connects described streams to described analysers until a goal is met, at the least cost.

Nothing here knows of media, apart from the Turtle files in `media/`.
"""

from sidecue_analysis.planner.compose import Composition, compose
from sidecue_analysis.planner.library import Library
from sidecue_analysis.planner.model import Description, Pattern

__all__ = ["Composition", "Description", "Library", "Pattern", "compose"]
