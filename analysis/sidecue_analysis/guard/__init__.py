"""The guard against games over tragedy: which passages are grim, and which are shown to be harmless."""

from sidecue_analysis.guard.stories import guarded

__all__ = ["guarded"]
