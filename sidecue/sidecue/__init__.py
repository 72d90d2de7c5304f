"""Sidecue as a library: subtitles or a video in, cues out.

Importing it is quick, since the analysis is loaded at the first call. It reads no environment variable.
"""

from sidecue.generation import Made, generate
from sidecue.options import Options
from sidecue.workspace import Progress
from sidecue_core.cues import Cue
from sidecue_core.errors import MissingExtra, OptionError, SidecueError, Unavailable

__all__ = [
    "Cue",
    "Made",
    "MissingExtra",
    "OptionError",
    "Options",
    "Progress",
    "SidecueError",
    "Unavailable",
    "generate",
]
