"""The language of the text, as a two-letter code."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import LANGUAGE, TRANSCRIPT, Document, Layer
from sidecue_analysis.text import identify


def _run(document: Document, context: Context) -> Layer:
    code = document.language if document.metadata.get("inLanguage") else identify(document.views[TRANSCRIPT].text)
    return Layer(LANGUAGE, data={"language": code})


ANALYSER = Analyser(name="language", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
