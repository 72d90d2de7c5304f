"""Proper names and their kinds, found without a model."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.linking import (
    Finder,
    kinds,
    names_layer,
    passage_of,
)


def _run(document: Document, context: Context) -> Layer:
    passage = passage_of(document)
    finder = Finder(document, passage, context.knowledge)
    names = list(finder.names())
    return names_layer(passage, {name: (kind, False) for name, kind in zip(names, kinds(finder, names), strict=True)})


ANALYSER = Analyser(name="names", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run)
