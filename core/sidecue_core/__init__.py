"""Cues, the cue track, and the error that users see."""

from sidecue_core.cues import Cue
from sidecue_core.errors import SidecueError
from sidecue_core.track import read_track, write_track

__all__ = ["Cue", "SidecueError", "read_track", "write_track"]
