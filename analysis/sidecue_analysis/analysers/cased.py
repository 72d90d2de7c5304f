"""A view of the transcript with its case restored, wherever it came in capitals or in lower case."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, View
from sidecue_analysis.layers import Caption, Recased
from sidecue_analysis.linking import Passage, restore_case
from sidecue_analysis.text import sentence_starts, text_of, turns


def _run(document: Document, context: Context) -> Layer:
    original = text_of(document)
    words = original.all_words
    starts = sentence_starts(words, original.language, turns(document.select(Caption)), by_case=False)
    text, stretches = restore_case(Passage(original, starts, context.knowledge))
    spans = [Recased(words[stretch[0]].begin, words[stretch[-1]].end) for stretch in stretches]
    view = View("cased", text, document.views[TRANSCRIPT].anchors, base=TRANSCRIPT)
    return Recased.layer(spans, {"restored": bool(stretches)}, [view])


ANALYSER = Analyser(name="cased", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run)
