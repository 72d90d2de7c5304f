"""Type systems and CASes, from dkpro-cassis."""

import io
import warnings
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cassis

from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.files import MIB, read_bytes

MAX_XMI_BYTES = 128 * MIB
MAX_TYPE_SYSTEM_BYTES = 8 * MIB
INITIAL_VIEW = "_InitialView"

_SPECIFIER = "{http://uima.apache.org/resourceSpecifier}"


def type_system(paths: Sequence[Path] = ()) -> Any:
    """The types in these files, then those of DKPro Core and our own that they do not define.

    Files often import DKPro's types by a Java name. cassis follows no imports, so the descriptions are joined first.
    """
    types: dict[str, ElementTree.Element] = {}
    for path in paths:
        for name, description in _descriptions(read_bytes(path, MAX_TYPE_SYSTEM_BYTES), str(path)).items():
            types.setdefault(name, description)
    for known in (files("cassis.resources") / "dkpro-core-types.xml", files(__package__) / "types.xml"):
        for name, description in _descriptions(known.read_bytes(), known.name).items():
            types.setdefault(name, description)
    joined = ElementTree.Element(f"{_SPECIFIER}typeSystemDescription")
    ElementTree.SubElement(joined, f"{_SPECIFIER}types").extend(types.values())
    try:
        with warnings.catch_warnings(action="ignore"):
            return cassis.load_typesystem(io.BytesIO(ElementTree.tostring(joined)))
    except Exception as error:  # cassis raises whatever it runs into.
        cause = f"the type {error} is used but not defined" if isinstance(error, KeyError) else str(error)
        raise SidecueError(f"not a usable type system: {cause}", file=", ".join(map(str, paths))) from error


def _descriptions(data: bytes, name: str) -> dict[str, ElementTree.Element]:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise SidecueError(f"not XML: {error}", file=name) from error
    if not root.tag.endswith("Description"):
        raise SidecueError(f"expected a UIMA type system, not <{root.tag.rpartition('}')[2]}>", file=name)
    return {each.findtext("{*}name", "").strip(): each for each in root.iterfind(".//{*}typeDescription")}


def new_cas() -> Any:
    return cassis.Cas(type_system())


def load_cas(path: Path, type_systems: Sequence[Path], warn: Warn) -> Any:
    """Offsets are code points from here on."""
    types, data = type_system(type_systems), read_bytes(path, MAX_XMI_BYTES)
    if b"<!DOCTYPE" in data[:4096].replace(b"\0", b""):
        raise SidecueError("XMI has no DOCTYPE, and this does", file=path)
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            cas = cassis.load_cas_from_xmi(io.BytesIO(data), types, lenient=True, trusted=True)
        except SyntaxError as error:
            raise SidecueError(f"not XML: {error.msg}", file=path) from error
        except Exception as error:  # cassis raises whatever it runs into.
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            raise SidecueError(f"not XMI that fits its type system ({cause})", file=path) from error
    for message in dict.fromkeys(str(each.message) for each in caught or () if each.category is UserWarning):
        if "offset" in message:
            raise SidecueError(f"an annotation does not fit its text ({message})", file=path)
        warn(locate(f"{message} Its annotations are left out: name their types with `type_system`", file=path))
    return cas
