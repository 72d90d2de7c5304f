"""A semantic planner: it connects described streams to described analysers until a goal is met, at the least cost.

Nothing here knows of media, apart from the Turtle files in `media/`.
"""

from sidecue_analysis.planner.compose import Composition, compose, explore
from sidecue_analysis.planner.library import Library
from sidecue_analysis.planner.missing import explain
from sidecue_analysis.planner.model import LAYER, TYPE, Description, Pattern, split

__all__ = [
    "LAYER",
    "TYPE",
    "Composition",
    "Description",
    "Library",
    "Pattern",
    "compose",
    "explain",
    "explore",
    "split",
]
