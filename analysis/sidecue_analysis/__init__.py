"""Media analysis. These names are all that an analyser in another package needs."""

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer, Span, View

__all__ = ["Analyser", "Context", "Document", "Layer", "Span", "View"]
