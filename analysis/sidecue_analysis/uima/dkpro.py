"""Our layers in DKPro Core's types, for tools that know those."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sidecue_analysis.document import TRANSCRIPT, Document, Layer

_API = "de.tudarmstadt.ukp.dkpro.core.api"
DOCUMENT_METADATA = f"{_API}.metadata.type.DocumentMetaData"
_NAMED = {"person": "Person", "place": "Location", "organisation": "Organization"}


class Annotation(NamedTuple):
    type: str
    begin: int
    end: int
    features: tuple[tuple[str, Any], ...] = ()


def annotations(document: Document) -> Iterator[Annotation]:
    """Annotations of the transcript. A name that was linked is given once, with its identifier."""

    def spans(name: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
        layer = document.layers.get(name, Layer(name))
        if layer.view in (TRANSCRIPT, "cased"):
            yield from ((span.begin, span.end, span.features) for span in layer.spans)

    def made(kind: str, begin: int, end: int, **features: Any) -> Annotation:
        given = sorted((name, str(value)) for name, value in features.items() if value)
        return Annotation(f"{_API}.{kind}", begin, end, tuple(given))

    for begin, end, _ in spans("sentences"):
        yield made("segmentation.type.Sentence", begin, end)
    for begin, end, _ in spans("segments"):
        yield made("segmentation.type.Div", begin, end, divType="segment")
    names = {(begin, end): features for layer in ("names", "entities") for begin, end, features in spans(layer)}
    for (begin, end), features in names.items():
        kind = f"ner.type.{_NAMED.get(str(features.get('type')), 'NamedEntity')}"
        yield made(kind, begin, end, value=features.get("type"), identifier=features.get("id"))
    for begin, end, features in spans("dates"):
        yield made("ner.type.Date", begin, end, value="date", identifier=features.get("value"))
