"""Links names to the entities that they stand for, and lists the names that have no entry."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.linking import entities_layer, link_names


def _run(document: Document, context: Context) -> Layer:
    return entities_layer(*link_names(document, context.knowledge))


ANALYSER = Analyser(name="entities", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run)
