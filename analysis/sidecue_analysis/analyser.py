"""What an analyser is, and what it is given."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from sidecue_analysis.document import Document, Layer
from sidecue_core.errors import Warn

if TYPE_CHECKING:
    from sidecue_analysis.knowledge import Knowledge
    from sidecue_analysis.models import Models

MEDIA = "mediaPath"
"""The key in a document's metadata that holds the path of its video or sound file."""


class AnalyserOptions(TypedDict, total=False):
    """What the operator chose for the analysers. All values are JSON, so they can be sent to a worker's process."""

    ner_model: str
    """A model's folder or hub name, or "none". Without it, the data folder's model runs."""
    spotlight: str
    """The URL of a DBpedia Spotlight, such as http://localhost:2222/rest."""
    tika: str
    """The URL of an Apache Tika server."""
    speech_model: str
    voice_model: str
    device: str
    """Where speech is recognised: "cpu" or "cuda"."""
    portraits: str
    """A folder of named portraits."""
    speakers: bool
    quick: bool
    """No model may run."""
    models: str
    """The folder of the text models, if they are to be used."""
    cache: str
    """The folder that keeps what the text models have answered."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """What a run shares among its analysers."""

    knowledge: Knowledge
    data: Path
    warn: Warn
    options: AnalyserOptions = field(default_factory=AnalyserOptions)
    say: Warn = lambda message: None
    """Receives the progress of a long step."""
    live: bool = False
    """The captions are still arriving, so there is no time for the writer."""

    @property
    def models(self) -> Models:
        """The text models that the options name. Each is None unless it has been set up."""
        from sidecue_analysis.models import Models

        folder, cache = self.options.get("models"), self.options.get("cache")
        return Models(Path(folder) if folder else None, Path(cache) if cache else None)


@dataclass(frozen=True, kw_only=True)
class Analyser:
    """One step of analysis. It reads the document, returns one layer, and never calls another analyser.

    `description` is a Turtle file that says what it needs and gives. A new `version` marks its stored
    layers as stale. `unavailable` returns why it cannot run, as advice to the operator, or None when it can;
    `unsuitable` does the same for one document, such as a video with no sound. Both are asked at every planning, so
    they must be quick.
    """

    name: str
    version: str
    description: Path
    run: Callable[[Document, Context], Layer]
    unavailable: Callable[[Context], str | None] = lambda context: None
    unsuitable: Callable[[Document], str | None] = lambda document: None
