"""The built-in analysers. Each module offers `ANALYSER`, with its Turtle description beside it."""

from sidecue_analysis.analysers import embedded

__all__ = ["embedded"]
