"""The text of a crawled page, with its links and its metadata."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import PAGE, TRANSCRIPT, Document, Layer, View


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.crawl import need_extra

    # Were this `unavailable`, installing the extra would change the queue's version, and redo every transcript.
    need_extra("Parsing a page")
    from sidecue_analysis.crawl import from_layer, parse

    parsed = parse(from_layer(document.layers[PAGE]), context.warn, context.options.get("tika"))
    data = {"metadata": parsed.metadata, "links": parsed.links}
    return Layer(TRANSCRIPT, views=[View(TRANSCRIPT, parsed.text)], data=data)


ANALYSER = Analyser(name="parse", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
