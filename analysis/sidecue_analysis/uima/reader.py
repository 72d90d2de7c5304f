"""XMI to layers. Our own export comes back as it was, and each type of any other tool becomes a layer `uima_…`."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from sidecue_analysis.document import TRANSCRIPT, Anchor, Document, Layer, Span, View
from sidecue_analysis.store import FORMAT
from sidecue_analysis.uima import dkpro
from sidecue_analysis.uima.cas import INITIAL_VIEW, load_cas
from sidecue_core.errors import SidecueError, Warn, check_format, locate

_OURS = "org.sidecue."


@dataclass
class Imported:
    """The first layer is the transcript. `id` and `metadata` are known only for our own export."""

    layers: list[Layer]
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    original: dict[str, Any] = field(default_factory=dict)


def read_xmi(path: Path, type_systems: Sequence[Path], warn: Warn) -> Imported:
    cas = load_cas(path, [*type_systems, *_type_systems_beside(path)], warn)
    sofas = sorted(cas.sofas, key=lambda sofa: sofa.sofaNum)
    texts = {sofa.sofaID: cas.get_view(sofa.sofaID) for sofa in sofas if sofa.sofaString}
    if not texts:
        raise SidecueError("has no view with any text", file=path)
    for sofa in sofas:
        if sofa.sofaURI or sofa.sofaArray:
            warn(locate(f"the view {sofa.sofaID} is not text, and is left out", file=path))
    try:
        imported = _read_own(cas, path) if cas.select(f"{_OURS}Item") else None
    except (msgspec.DecodeError, KeyError, TypeError) as error:
        raise SidecueError(f"Sidecue's own annotations are damaged: {error}", file=path) from error
    if imported:
        names = {sofa: TRANSCRIPT if sofa == INITIAL_VIEW else sofa for sofa in texts}
    else:
        names = _view_names(list(texts))
        views = [View(names[sofa], view.sofa_string, _timed(view)) for sofa, view in texts.items()]
        imported = Imported([Layer(TRANSCRIPT, views=views)])
    _add_foreign(imported, {names[sofa]: view for sofa, view in texts.items()})
    return imported


def _type_systems_beside(path: Path) -> list[Path]:
    names = (f"{path.stem}.typesystem.xml", "TypeSystem.xml", "typesystem.xml")
    return [found for name in names if (found := path.with_name(name)).is_file()][:1]


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()).strip("_")[:40]


def _unique(name: str, taken: set[str]) -> str:
    free = next(each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name}_{n}") not in taken)
    taken.add(free)
    return free


def _view_names(sofas: list[str]) -> dict[str, str]:
    taken: set[str] = set()
    return {sofas[0]: TRANSCRIPT} | {sofa: _unique(f"uima_{_slug(sofa)}", taken) for sofa in sofas[1:]}


def _timed(view: Any) -> list[Anchor]:
    """Times from annotations with `beginTime` and `endTime` in milliseconds, as EUMSSI's have. The shortest win."""
    found = [
        Anchor(each.begin, each.end, features["beginTime"] / 1000, features["endTime"] / 1000)
        for each in view.select_all_annotations()
        if each.type.get_feature("beginTime")
        and all(isinstance((features := _features(each)).get(name), int | float) for name in ("beginTime", "endTime"))
    ]
    anchors: list[Anchor] = []
    for anchor in sorted(found, key=lambda anchor: (anchor.end, -anchor.begin)):
        if (anchors[-1].end if anchors else 0) <= anchor.begin < anchor.end and 0 <= anchor.start <= anchor.stop:
            anchors.append(anchor)
    return anchors


def _read_own(cas: Any, path: Path) -> Imported:
    item = cas.select(f"{_OURS}Item")[0]
    check_format(item.version, FORMAT, path)

    def sofa(name: str) -> Any:
        return cas.get_view(INITIAL_VIEW if name == TRANSCRIPT else name)

    def filled(view: View) -> View:
        anchors = [Anchor(a.begin, a.end, a.start, a.stop) for a in sofa(view.name).select(f"{_OURS}Anchor")]
        return replace(view, text=sofa(view.name).sofa_string or "", anchors=sorted(anchors, key=lambda a: a.begin))

    def json(text: str) -> dict[str, Any]:
        return msgspec.json.decode(text, type=dict[str, Any])

    spans = defaultdict(list)
    for each in cas.sofas:
        for span in sorted(cas.get_view(each.sofaID).select(f"{_OURS}Span"), key=lambda span: (span.begin, span.xmiID)):
            spans[span.layer].append(Span(span.begin, span.end, json(span.features)))
    ordered = sorted(cas.select(f"{_OURS}Layer"), key=lambda each: each.position)
    outlines = [msgspec.json.decode(each.outline, type=Layer) for each in ordered]
    layers = [replace(each, spans=spans[each.name], views=list(map(filled, each.views))) for each in outlines]
    layers.sort(key=lambda layer: (layer.name != TRANSCRIPT, not layer.views))
    if not layers or not layers[0].views:
        raise SidecueError("Sidecue's own annotations are damaged: no layer has a view", file=path)
    return Imported(layers, item.item or "", json(item.metadata), json(item.original))


def _add_foreign(imported: Imported, views: dict[str, Any]) -> None:
    document = Document(layers={layer.name: layer for layer in imported.layers})
    derived, taken = set(dkpro.annotations(document)), set(document.layers)
    for name, view in views.items():
        spans: dict[str, list[Span]] = defaultdict(list)
        others: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for kind, each in _foreign(view):
            features = _features(each)
            if kind.endswith(("Meta", "MetaData", "DocumentAnnotation")):
                imported.original = imported.original if imported.id else features | imported.original
            elif not _is_span(each):
                others[kind].append(features)
            elif (key := _as_derived(kind, each, features)) is None or key not in derived:
                spans[kind].append(Span(each.begin, each.end, features))
        for kind in sorted(spans.keys() | others.keys()):
            data = {"type": kind} | ({"structures": others[kind]} if others[kind] else {})
            ordered = sorted(spans[kind], key=lambda span: (span.begin, -span.end))
            imported.layers.append(Layer(_unique(f"uima_{_slug(kind.rpartition('.')[2])}", taken), name, ordered, data))


def _foreign(view: Any) -> Iterator[tuple[str, Any]]:
    return ((each.type.name, each) for each in view.select_all_fs() if not each.type.name.startswith(_OURS))


def _as_derived(kind: str, each: Any, features: dict[str, Any]) -> dkpro.Annotation | None:
    plain = all(isinstance(value, str) for value in features.values())
    return dkpro.Annotation(kind, each.begin, each.end, tuple(sorted(features.items()))) if plain else None


def _is_span(structure: Any) -> bool:
    return bool(structure.type.get_feature("sofa")) and isinstance(getattr(structure, "begin", None), int)


def _features(structure: Any, depth: int = 2) -> dict[str, Any]:
    values = {
        feature.name: _value(getattr(structure, feature.name, None), depth)
        for feature in structure.type.all_features
        if feature.name not in ("sofa", "begin", "end")
    }
    return {name: value for name, value in values.items() if value not in (None, "", {})}


def _value(value: Any, depth: int) -> Any:
    """A feature as JSON. A reference to another structure is its plain features, and its offsets if it has any."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list | bytes | bytearray):
        return [_value(each, depth) for each in value]
    if depth <= 0:
        return None
    if value.type.name.endswith("Array"):
        return _value(value.elements, depth - 1)
    if value.type.name.endswith("List"):
        heads, seen = [], set()
        while hasattr(value, "head") and id(value) not in seen:
            seen.add(id(value))
            heads.append(value.head)
            value = value.tail
        return _value(heads, depth - 1)
    return ({"begin": value.begin, "end": value.end} if _is_span(value) else {}) | _features(value, 0)
