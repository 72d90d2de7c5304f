"""Keeps what took long to make in the data folder, so that an interrupted or repeated run does not start again."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from sidecue_analysis.analyser import Context
from sidecue_analysis.cache import cached
from sidecue_analysis.document import Layer
from sidecue_analysis.media import file_stamp
from sidecue_core.errors import Warn

FORMAT = 1
"""Each format has its own folder, and reads no other."""

T = TypeVar("T")


class LayerCache:
    """The place of one layer. `key` must hold all that the layer depends on, beside the media file."""

    def __init__(self, context: Context, media: Path, name: str, *key: object) -> None:
        digest = hashlib.sha256(ascii((file_stamp(media), key)).encode()).hexdigest()[:32]
        self._parts = context.data / "layers" / f"v{FORMAT}" / f"{name}-{digest}"
        self._warn = context.warn

    def layer(self, make: Callable[[Warn], Layer]) -> Layer:
        """The kept layer, or else a new one. The warnings of its making are given again each time."""

        def made() -> tuple[Layer, list[str]]:
            warnings: list[str] = []
            return make(warnings.append), warnings

        layer, warnings = cached(self._parts.with_suffix(".json"), tuple[Layer, list[str]], made)
        shutil.rmtree(self._parts, ignore_errors=True)
        for warning in warnings:
            self._warn(warning)
        return layer

    def part(self, number: int, kind: type[T], make: Callable[[], T]) -> T:
        """A piece of work that is kept until the layer is whole."""
        return cached(self._parts / f"{number}.json", kind, make)
