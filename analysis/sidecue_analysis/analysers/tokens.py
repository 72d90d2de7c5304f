"""Words, figures and punctuation marks. The analysers that follow all work on these tokens."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, Span
from sidecue_analysis.lang import get_language
from sidecue_analysis.layers import TokenSpan
from sidecue_analysis.text import token_bounds


def _run(document: Document, context: Context) -> Layer:
    bounds = token_bounds(document.views[TRANSCRIPT].text, get_language(document.language))
    return Layer(TokenSpan.LAYER, spans=[Span(begin, end) for begin, end in bounds])


ANALYSER = Analyser(name="tokens", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
