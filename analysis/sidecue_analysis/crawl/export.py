"""The archive, or some of its items, as JSON lines or as WARC."""

from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.crawl import need_extra
from sidecue_analysis.crawl.page import from_layer
from sidecue_analysis.document import PAGE, TRANSCRIPT, Layer
from sidecue_analysis.store import Store

FORMAT = 1


def write_json_lines(store: Store, items: Iterable[str], file: BinaryIO) -> int:
    count = 0
    for item in items:
        results, document = store.results(item), store.document(item, [TRANSCRIPT])
        line = {
            "v": FORMAT,
            "id": item,
            "title": results.title,
            "url": results.url or None,
            "language": results.language or None,
            "metadata": {name: value for name, value in document.metadata.items() if name != MEDIA},
            "text": results.text,
            "links": document.layers.get(TRANSCRIPT, Layer(TRANSCRIPT)).data.get("links", []),
            "entities": results.whole.entities,
            "keyphrases": results.whole.keyphrases,
        }
        file.write(msgspec.json.encode(line) + b"\n")
        count += 1
    return count


def write_warc(store: Store, items: Iterable[str], file: BinaryIO, *, compressed: bool) -> int:
    """A crawled item is written as it was fetched, and any other as its text."""
    need_extra("Writing WARC")
    from sidecue_analysis.crawl.warc import Writer

    writer, count = Writer(file, compressed=compressed), 0
    for item in items:
        if layer := store.document(item, [PAGE]).layers.get(PAGE):
            writer.page(from_layer(layer), item)
        else:
            writer.text(store.results(item).text, item)
        count += 1
    return count
