"""The analysers that are installed, built in or through an entry point, with their descriptions."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sidecue_analysis import analysers
from sidecue_analysis.analyser import Analyser
from sidecue_analysis.planner import Description, Library
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import MIB, read_bytes

ENTRY_POINTS = "sidecue.analysers"
MEDIA_DESCRIPTIONS = Path(__file__).with_name("planner") / "media"


class Catalogue(Struct, frozen=True, eq=False):
    """`sources` and `cues` are described like analysers, but have no code here. Their names cannot be an analyser's."""

    library: Library
    sources: dict[str, Description]
    cues: dict[str, Description]
    analysers: dict[str, tuple[Analyser, Description]] = {}


def load_catalogue(data: Path, warn: Warn) -> Catalogue:
    """An analyser that cannot be loaded, or has a bad description, is refused with a warning. The others go on."""
    library = Library(_text(MEDIA_DESCRIPTIONS / "ontology.ttl"), data / "closures")
    catalogue = Catalogue(library, _described(library, "sources"), _described(library, "cues"))
    for origin, load in _origins():
        try:
            if (analyser := load()) is not None:
                description = _describe(analyser, catalogue)
                catalogue.analysers[analyser.name] = analyser, description
        except SidecueError as error:
            warn(f"{origin} is refused: {error}")
        except Exception as error:
            warn(f"{origin} is refused: {type(error).__name__}: {error}")
    return catalogue


def _origins() -> Iterator[tuple[str, Callable[[], Analyser | None]]]:
    for module in pkgutil.iter_modules(analysers.__path__):
        yield f"the analyser {module.name}", partial(_built_in, module.name)
    for point in sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name):
        yield f"the analyser {point.name} ({point.value})", partial(_installed, point.load)


def _built_in(name: str) -> Analyser | None:
    return getattr(importlib.import_module(f"{analysers.__name__}.{name}"), "ANALYSER", None)


def _installed(load: Callable[[], object]) -> Analyser:
    found = load()
    if not isinstance(found, Analyser):
        raise SidecueError(f"expected the entry point to be an Analyser, got {type(found).__name__}")
    return found


def _describe(analyser: Analyser, catalogue: Catalogue) -> Description:
    if analyser.name in catalogue.analysers:
        raise SidecueError(f"another analyser is named {analyser.name}")
    text = _text(Path(analyser.description))
    try:
        description = catalogue.library.describe(analyser.name, text)
        if all(pattern.optional for pattern in description.inputs):
            raise SidecueError("expected at least one plan:input that is not optional")
    except SidecueError as error:
        raise SidecueError(error.cause, file=analyser.description) from error
    return description


def _described(library: Library, folder: str) -> dict[str, Description]:
    return {
        path.stem: replace(library.describe(path.stem, _text(path)), name=f"{folder}/{path.stem}")
        for path in sorted((MEDIA_DESCRIPTIONS / folder).glob("*.ttl"))
    }


def _text(path: Path) -> str:
    try:
        return read_bytes(path, MIB).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise SidecueError("Turtle is always UTF-8, and this is not", file=path, place=f"byte {error.start}") from error
