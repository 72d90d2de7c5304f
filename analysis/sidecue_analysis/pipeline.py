"""Has the planner order the analysers for a document and a goal, and runs them. Nothing else orders analysers."""

import difflib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from sidecue_analysis.analyser import MEDIA, Analyser, Context
from sidecue_analysis.catalogue import Catalogue, load_catalogue
from sidecue_analysis.document import PAGE, TRANSCRIPT, Document, Layer
from sidecue_analysis.planner import LAYER, TYPE, Composition, Description, Pattern, compose, explain, explore, split
from sidecue_core.errors import OptionError, SidecueError

CUES = ("cards", "quiz", "chapters", "quotes")
EVERYTHING = "everything"

_GUARD = "tragedy"
_TERMS = "urn:sidecue:media:"
_LANGUAGE = f"<{_TERMS}language>"
_catalogues: dict[Path, Catalogue] = {}


@dataclass(frozen=True)
class Goal:
    """Kinds of cue, names of layers or EVERYTHING in `wants`, or else the long form in `query`."""

    wants: tuple[str, ...] = CUES
    query: str | None = None


class Step(Struct, frozen=True):
    """An analyser in a plan. It writes `layer`, and reads `needs`; it can do without those that are `optional`."""

    analyser: Analyser
    layer: str
    needs: tuple[str, ...]
    optional: tuple[str, ...]
    purpose: str
    cost: int

    def run(self, document: Document, context: Context) -> Layer:
        return replace(self.analyser.run(document, context), name=self.layer)


class Plan(Struct, frozen=True):
    """Steps in running order. `reads` has the layers behind each kind of cue, and `requires` those it cannot lack."""

    steps: tuple[Step, ...]
    reads: Mapping[str, tuple[str, ...]]
    requires: Mapping[str, tuple[str, ...]]

    @property
    def cues(self) -> tuple[str, ...]:
        return tuple(self.reads)

    def achieved(self, document: Document) -> "Plan":
        """The plan without the kinds of cue that require a layer which the document lacks."""
        reads = {kind: read for kind, read in self.reads.items() if document.layers.keys() >= set(self.requires[kind])}
        return Plan(self.steps, reads, self.requires)


Progress = Callable[[float, Step], None]
"""Is told, before each step, what share of the plan's cost lies behind it."""


def analyse(
    document: Document, goal: Goal, context: Context, progress: Progress | None = None, *, keep_going: bool = False
) -> Plan:
    """Add the layers that the goal needs, and return the plan that did so. `keep_going` is as for `run`."""
    _check(_catalogue(context), goal)
    find_language(document, context, progress and (lambda _, step: progress(0.0, step)))
    planned = plan(document, goal, context)
    failures = run(planned, document, context, progress, keep_going=keep_going)
    achieved = planned.achieved(document)
    if failures and not achieved.cues:
        raise failures[0]
    for failure in failures:
        context.warn(f"{failure}. The cues that do not need it are made")
    if lost := [kind for kind in planned.cues if kind not in achieved.cues]:
        context.warn(f"left out for that reason: {', '.join(lost)}")
    return achieved


def find_language(document: Document, context: Context, progress: Progress | None = None) -> None:
    """Tell the document's language, if it is unknown and can be told, since the best plan may depend on it."""
    if _language(document) is None:
        try:
            planned = plan(document, Goal(("language",)), context)
        except SidecueError:
            return  # The goal may need no words. If it does, its own plan says what is missing.
        run(planned, document, context, progress)


def plan(document: Document, goal: Goal, context: Context, *, live: bool = False, typical: bool = False) -> Plan:
    """The cheapest plan. It depends on the document's sources and language, and on which analysers can run.

    A `live` document is a window of a caption feed. A `typical` one stands for others, so none is `unsuitable` for it.
    """
    catalogue = _catalogue(context)
    advice = tuple(
        (name, reason)
        for name, (analyser, _) in catalogue.analysers.items()
        if (reason := _hindrance(analyser, None if typical else document, context))
    )
    return _plan(catalogue, goal, ("captions",) if live else _sources(document), _language(document), advice)


def run(
    planned: Plan, document: Document, context: Context, progress: Progress | None = None, *, keep_going: bool = False
) -> list[SidecueError]:
    """Run the steps whose layers the document lacks.

    With `keep_going`, an analyser that fails loses only its own layer and those that need it, and its error is
    returned. The guard against tragedy runs on all that was planned for it or not at all, so it is never weakened.
    """
    steps = [step for step in planned.steps if step.layer not in document.layers]
    costs = [step.cost or 1 for step in steps]
    failures: list[SidecueError] = []
    for number, step in enumerate(steps):
        required = set(step.needs) - set(() if step.layer == _GUARD else step.optional)
        if failures and not document.layers.keys() >= required:
            continue
        if progress:
            progress(sum(costs[:number]) / sum(costs), step)
        try:
            _add_layer(step, document, context)
        except SidecueError as error:
            if not keep_going or isinstance(error, OptionError):
                raise
            failures.append(error)
    return failures


def _add_layer(step: Step, document: Document, context: Context) -> None:
    try:
        document.add(step.run(document, context))
    except (SidecueError, BrokenPipeError):
        raise
    except Exception as error:
        raise SidecueError(f"the analyser {step.analyser.name} failed: {type(error).__name__}: {error}") from error


def _catalogue(context: Context) -> Catalogue:
    if context.data not in _catalogues:
        _catalogues[context.data] = load_catalogue(context.data, context.warn)
    return _catalogues[context.data]


def _hindrance(analyser: Analyser, document: Document | None, context: Context) -> str | None:
    try:
        return analyser.unavailable(context) or (analyser.unsuitable(document) if document else None)
    except Exception as error:
        return f"repair the analyser {analyser.name} ({type(error).__name__}: {error})"


def _sources(document: Document) -> tuple[str, ...]:
    media = ("video",) if document.metadata.get(MEDIA) else ()
    view = document.views.get(TRANSCRIPT)
    if view is None:
        return (PAGE,) if PAGE in document.layers else media
    return ("subtitles" if view.anchors or not view.text else "text", *media)


def _language(document: Document) -> str | None:
    tag = document.analysed_language or document.metadata.get("inLanguage")
    found = re.match(r"[a-z]{2,3}(?![a-z])", str(tag or "").strip().lower())
    return found[0] if found else None


def _check(catalogue: Catalogue, goal: Goal) -> None:
    if goal.query is not None:
        try:
            catalogue.library.goal(goal.query)
        except SidecueError as error:
            raise OptionError(error.cause, option="query") from error
        return
    layers = sorted({TRANSCRIPT, *(description.layer for _, description in catalogue.analysers.values())} - set(CUES))
    for want in goal.wants:
        if want not in (known := [*CUES, EVERYTHING, *layers]):
            close = difflib.get_close_matches(want, known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}"
            raise OptionError(f"nothing makes {want[:80]!r}. {hint}", option="want")


@lru_cache(maxsize=256)
def _plan(
    catalogue: Catalogue,
    goal: Goal,
    sources: tuple[str, ...],
    language: str | None,
    advice: tuple[tuple[str, str], ...],
) -> Plan:
    _check(catalogue, goal)
    ontology, hindered = catalogue.library.ontology, dict(advice)
    described = [_speaking(catalogue.sources[name], language) for name in sources]
    described += [*(description for _, description in catalogue.analysers.values()), *catalogue.cues.values()]
    available = [description for description in described if description.name not in hindered]
    patterns = _patterns(catalogue, goal, available, is_text="text" in sources)
    if found := compose(available, patterns, ontology):
        return _as_plan(catalogue, found)
    if not {"subtitles", "captions"} & set(sources):
        subtitles = _speaking(catalogue.sources["subtitles"], language)
        hindered[subtitles.name] = "text has no times, so give subtitles" if "text" in sources else "give `subtitles`"
        described.insert(0, subtitles)
    raise SidecueError(explain(described, hindered, patterns, ontology))


def _speaking(source: Description, language: str | None) -> Description:
    facts = ((f"<{_TERMS}thisShow>", _LANGUAGE, f'"{language}"'),) if language else ()
    return replace(source, outputs=tuple(replace(output, facts=output.facts + facts) for output in source.outputs))


def _patterns(catalogue: Catalogue, goal: Goal, available: list[Description], is_text: bool) -> tuple[Pattern, ...]:
    """A document holds all its layers, so each thing that a goal produces may come from a stream of its own."""
    if goal.query is not None:
        return split(catalogue.library.goal(goal.query))
    kinds = set(CUES)
    if is_text:  # Text can have no cues, so a name that is also a layer's, such as `quotes`, means the layer.
        kinds -= {description.layer for _, description in catalogue.analysers.values()}
    asked = [(TYPE, f"<{_TERMS}{want.title()}>") for want in goal.wants if want in kinds]
    layers = [want for want in goal.wants if want not in (*kinds, EVERYTHING)]
    if EVERYTHING in goal.wants:
        uses = explore(available, catalogue.library.ontology).uses
        layers += [use.description.layer for use in uses if use.description.name in catalogue.analysers]
    asked += [(LAYER, f'"{layer}"') for layer in dict.fromkeys(layers)]
    return tuple(Pattern((f"?x{number}",), ((f"?x{number}", *fact),)) for number, fact in enumerate(asked))


def _as_plan(catalogue: Catalogue, composition: Composition) -> Plan:
    steps: dict[str, Step] = {}
    reads, requires = {}, {}
    for node in composition.nodes:
        description = node.description
        fed = [
            (feed.description.layer, pattern.optional)
            for feed, pattern in zip(node.feeds, description.inputs, strict=True)
            if feed.description.name in catalogue.analysers or feed.description.layer in (TRANSCRIPT, PAGE)
        ]
        needs = tuple(dict.fromkeys(layer for layer, _ in fed))
        optional = tuple(layer for layer in needs if (layer, False) not in fed)
        if description.name in catalogue.analysers:
            analyser, layer = catalogue.analysers[description.name][0], description.layer
            step = steps.setdefault(
                layer, Step(analyser, layer, needs, optional, description.purpose, description.cost)
            )
            if step.analyser is not analyser:
                raise SidecueError(f"the goal needs {step.analyser.name} and {analyser.name}, but both write {layer}")
        elif (kind := description.name.removeprefix("cues/")) in CUES:
            reads[kind], requires[kind] = needs, tuple(layer for layer in needs if layer not in optional)
    return Plan(tuple(steps.values()), {kind: reads[kind] for kind in CUES if kind in reads}, requires)
