"""Checking a layer, and packing it for storage."""

import math
import zlib
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import msgspec

from sidecue_analysis.document import Layer, View
from sidecue_analysis.store.model import LAYER_NAME, BadLayer, digest
from sidecue_core.files import MIB

MAX_PACKED = 15 * MIB
"""MongoDB takes 16 MiB a document. SQLite keeps to the same limit, so that both take the same items."""
MAX_NESTING = 32

T = TypeVar("T")


class Packed(NamedTuple):
    digest: str
    data: bytes


def pack(value: object, name: str) -> Packed:
    try:
        encoded = msgspec.json.encode(value)
    except (TypeError, UnicodeError) as error:
        raise BadLayer(f"{name} cannot be written as JSON: {error}") from error
    data = zlib.compress(encoded, 1)
    if len(data) > MAX_PACKED:
        raise BadLayer(f"{name} takes {len(data) / MIB:.0f} MiB compressed, and the limit is {MAX_PACKED // MIB} MiB")
    return Packed(digest(msgspec.Raw(encoded)), data)


def unpack(data: bytes, shape: type[T]) -> T:
    return msgspec.json.decode(zlib.decompress(data), type=shape)


def check_name(name: str) -> None:
    if not LAYER_NAME.fullmatch(name):
        raise BadLayer(
            f"expected a name of up to 64 small letters, digits, _ and -, starting with a letter, not {name[:80]!r}"
        )


def too_deep(value: object, room: int = MAX_NESTING) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return room == 0 or any(too_deep(each, room - 1) for each in inside)


def check_layer(layer: Layer, readable: Mapping[str, int], taken: Mapping[str, int]) -> None:
    """Refuse a layer that does not fit its item. The mappings have the lengths of views that it read, and of all."""
    lengths = dict(readable)
    for view in layer.views:
        if view.name in taken or view.name in lengths:
            raise BadLayer(f"the item already has a view {view.name[:80]!r}, and views never change")
        _check_view(view, lengths)
        lengths[view.name] = len(view.text)
    if layer.spans and layer.view not in lengths:
        raise BadLayer(f"expected spans in one of the views {sorted(lengths)}, not in {layer.view[:80]!r}")
    previous = 0
    for number, span in enumerate(layer.spans):
        if not 0 <= span.begin <= span.end <= lengths[layer.view]:
            raise BadLayer(
                f"span {number} is {span.begin}:{span.end}, and expected 0 <= begin <= end <= {lengths[layer.view]},"
                f" the length of the view {layer.view!r} in code points"
            )
        if span.begin < previous:
            raise BadLayer(f"span {number} begins at {span.begin}, before the one ahead of it: order spans by begin")
        if too_deep(span.features):
            raise BadLayer(f"the features of span {number} are nested more than {MAX_NESTING} deep")
        previous = span.begin
    if too_deep(layer.data):
        raise BadLayer(f"data is nested more than {MAX_NESTING} deep")


def _check_view(view: View, lengths: Mapping[str, int]) -> None:
    check_name(view.name)
    if view.base is not None and view.base not in lengths:
        raise BadLayer(f"the view {view.name!r} is based on {view.base[:80]!r}, which is not one of {sorted(lengths)}")
    previous = 0
    for number, anchor in enumerate(view.anchors):
        if not previous <= anchor.begin <= anchor.end <= len(view.text):
            raise BadLayer(
                f"anchor {number} of the view {view.name!r} is {anchor.begin}:{anchor.end},"
                f" and expected {previous} <= begin <= end <= {len(view.text)}"
            )
        if not (math.isfinite(anchor.start) and math.isfinite(anchor.stop) and anchor.start <= anchor.stop):
            raise BadLayer(f"anchor {number} of the view {view.name!r} runs from {anchor.start} s to {anchor.stop} s")
        previous = anchor.end
