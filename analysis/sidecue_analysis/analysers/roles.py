"""The people and organisations that a text introduces, and who it says they are."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.extraction import Cast
from sidecue_analysis.layers import Role


def _run(document: Document, context: Context) -> Layer:
    return Role.layer(Cast(document).roles())


ANALYSER = Analyser(name="roles", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
