"""Proper names and their kinds, found without a model."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.linking import find_names


def _run(document: Document, context: Context) -> Layer:
    return find_names(document, context.knowledge)


ANALYSER = Analyser(name="names", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run)
