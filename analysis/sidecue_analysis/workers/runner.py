"""Runs the installed analysers as the planner orders them: for a queue's task, or for a text on demand."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

import msgspec

from sidecue_analysis.analyser import MEDIA, Context
from sidecue_analysis.document import PAGE, TRANSCRIPT, Document, Layer
from sidecue_analysis.lang import LANGUAGES
from sidecue_analysis.layers import links_as_json
from sidecue_analysis.pipeline import EVERYTHING, Goal, Step, analyse, plan
from sidecue_analysis.store import BARE_MEDIA, CAPTIONED_MEDIA, CAPTIONS, TEXT, Queue
from sidecue_analysis.transcript import Caption, document_from_captions, document_from_text
from sidecue_core.errors import SidecueError, Warn

OpenContext = Callable[[Path | None, Warn], AbstractContextManager[Context]]
"""Opens what analysers share, with an item's own glossary if it has one."""

_ALL = Goal((EVERYTHING,))
_SKIPPED = "skipped"


class Runner:
    """It lives in a `Child`. Documents and layers travel as JSON."""

    def __init__(self, open_context: OpenContext, warn: Warn) -> None:
        self._open_context, self._warn = open_context, warn
        self._stack = ExitStack()
        self._open: tuple[object, Context] | None = None

    def _context(self, glossary: str | None = None) -> Context:
        path = Path(glossary) if glossary else None
        key = (path, path.stat().st_mtime_ns if path and path.exists() else None)
        if self._open is None or self._open[0] != key:
            self._open = None
            self._stack.close()
            self._open = key, self._stack.enter_context(self._open_context(path, self._warn))
        return self._open[1]

    def queues(self) -> list[Queue]:
        """A queue for each layer that can be made here. Where the analyser depends on the language, it covers all."""
        versions: dict[str, set[str]] = {}
        needs: dict[str, dict[str, list[str]]] = {}
        for kind, step in self._typical_steps():
            versions.setdefault(step.layer, set()).add(f"{step.analyser.name} {step.analyser.version}")
            kinds = needs.setdefault(step.layer, {})
            kinds[kind] = sorted({*kinds.get(kind, ()), *step.needs})
        return [Queue(layer, ", ".join(sorted(versions[layer])), needs[layer]) for layer in versions]

    def _typical_steps(self) -> Iterator[tuple[str, Step]]:
        captions, media = [Caption(0, 1, "Words")], {MEDIA: "typical"}
        for language in (None, *LANGUAGES):
            about = {"inLanguage": language} if language else {}
            typical = {
                TEXT: document_from_text("Words", about),
                CAPTIONS: document_from_captions(captions, about),
                CAPTIONED_MEDIA: document_from_captions(captions, about | media),
                BARE_MEDIA: Document(metadata=about | media),
                PAGE: Document(metadata=about, layers={PAGE: Layer(PAGE)}),
            }
            for kind, document in typical.items():
                yield from ((kind, step) for step in plan(document, _ALL, self._context(), typical=True).steps)

    def run(self, layer: str, encoded: bytes, glossary: str | None) -> bytes:
        """Make one layer of a document that has the layers before it."""
        document, context = msgspec.json.decode(encoded, type=Document), self._context(glossary)
        document.layers = {name: each for name, each in document.layers.items() if _SKIPPED not in each.data}
        step = next((step for step in plan(document, _ALL, context).steps if step.layer == layer), None)
        if step and all(need in document.layers for need in step.needs):
            return msgspec.json.encode(step.run(document, context))
        try:
            plan(document, Goal((layer,)), context)
        except SidecueError as error:
            if layer == TRANSCRIPT:
                raise
            # No analyser suits this item. An empty layer lets those go on that can do without it.
            return msgspec.json.encode(Layer(layer, data={_SKIPPED: str(error)}))
        analyse(document, Goal((layer,)), context)
        return msgspec.json.encode(document.layers[layer])

    def annotate(self, text: str, language: str | None, wants: list[str]) -> bytes:
        """The reply of `POST /api/annotate`."""
        document = document_from_text(text, {"inLanguage": language} if language else {})
        analyse(document, Goal(tuple(wants)) if wants else _ALL, self._context())
        del document.layers[TRANSCRIPT]
        return msgspec.json.encode({"mentions": links_as_json(document), "layers": document.layers})
