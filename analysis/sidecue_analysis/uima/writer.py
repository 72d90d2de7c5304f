"""A document as XMI. Every layer is there whole in our own types, and the common ones in DKPro's too."""

import json
import re

import msgspec
from msgspec.structs import replace

from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.document import TRANSCRIPT, Document, View
from sidecue_analysis.store import FORMAT, Item
from sidecue_analysis.uima import dkpro
from sidecue_analysis.uima.cas import new_cas
from sidecue_core.errors import Warn

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_xmi(item: Item, document: Document, warn: Warn) -> tuple[bytes, bytes]:
    """The XMI, and the type system that it needs. The transcript is the initial view."""
    cas = new_cas()
    kind = cas.typesystem.get_type
    views = {TRANSCRIPT: View(TRANSCRIPT, "")} | document.views
    sofas = {name: cas if name == TRANSCRIPT else cas.create_view(name) for name in views}
    for name, view in views.items():
        text, replaced = _NOT_XML.subn(" ", view.text)
        if replaced and view.base is None:
            warn(f"XML cannot hold {replaced} control characters of the view {name}, so they are written as spaces")
        sofas[name].sofa_string, sofas[name].sofa_mime = text, "text/plain"
        sofas[name].add_all(kind("org.sidecue.Anchor")(**msgspec.structs.asdict(anchor)) for anchor in view.anchors)
    metadata = {key: value for key, value in document.metadata.items() if key != MEDIA}
    language = document.analysed_language
    about = {
        "documentId": item.id,
        "documentTitle": metadata.get("name"),
        "documentUri": metadata.get("url"),
        "language": metadata.get("inLanguage") or language or "x-unspecified",
    }
    texts = {name: _NOT_XML.sub(" ", str(value)) for name, value in about.items() if value}
    cas.add(kind(dkpro.DOCUMENT_METADATA)(begin=0, end=len(views[TRANSCRIPT].text), **texts))
    cas.add(
        kind("org.sidecue.Item")(version=FORMAT, item=item.id, metadata=_json(metadata), original=_json(item.original))
    )
    for position, layer in enumerate(document.layers.values()):
        outline = replace(layer, spans=[], views=[replace(view, text="", anchors=[]) for view in layer.views])
        cas.add(kind("org.sidecue.Layer")(position=position, outline=_json(outline)))
        for span in layer.spans:
            features = _json(span.features)
            sofas[layer.view].add(
                kind("org.sidecue.Span")(begin=span.begin, end=span.end, layer=layer.name, features=features)
            )
    for each in dkpro.annotations(document):
        features_of = {name: _NOT_XML.sub(" ", value) for name, value in each.features}
        cas.add(kind(each.type)(begin=each.begin, end=each.end, **features_of))
    return cas.to_xmi(pretty_print=True).encode(), cas.typesystem.to_xml().encode()


def _json(value: object) -> str:
    """In ASCII, which XML can always hold."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
