"""Finds the analysers, has the planner order them, and runs them over a document."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer

CUES = ("cards", "quiz", "chapters", "quotes")
EVERYTHING = "everything"

_NEEDS = {
    "language": ("transcript",),
    "cased": ("language",),
    "sentences": ("cased",),
    "names": ("sentences",),
    "entities": ("names",),
    "dates": ("sentences",),
    "keyphrases": ("sentences",),
    "quotes": ("sentences", "names", "entities"),
    "segments": ("sentences", "keyphrases"),
    "sentiment": ("sentences",),
    "tragedy": ("segments", "sentiment"),
}


@dataclass(frozen=True)
class Goal:
    """Kinds of cue, names of layers or EVERYTHING in `wants`, or else the long form in `query`."""

    wants: tuple[str, ...] = CUES
    query: str | None = None


@dataclass(frozen=True)
class Step:
    """An analyser in a plan, the layer that it writes, the layers that it reads, and why it is there."""

    analyser: Analyser
    layer: str
    needs: tuple[str, ...]
    reason: str = ""

    def run(self, document: Document, context: Context) -> Layer:
        return replace(self.analyser.run(document, context), name=self.layer)


@dataclass(frozen=True)
class Plan:
    """Steps in running order, and the kinds of cue that their layers are for."""

    steps: tuple[Step, ...]
    cues: tuple[str, ...]


def outside_analyser(name: str, version: str, needs: Sequence[str]) -> Analyser:
    return Analyser(name=name, version=version, description=" ".join(needs), run=lambda document, context: Layer(name))


def plan(document: Document, goal: Goal, context: Context, *, outside: Sequence[Analyser] = ()) -> Plan:
    steps: list[Step] = []
    for name, needs in _NEEDS.items():
        if not set(needs) <= {"transcript", *(step.layer for step in steps)}:
            continue
        try:
            steps.append(Step(importlib.import_module(f"sidecue_analysis.analysers.{name}").ANALYSER, name, needs))
        except ModuleNotFoundError:
            continue
        if goal.wants == (name,):
            break
    steps += [Step(one, one.name, tuple(str(one.description).split())) for one in outside]
    return Plan(tuple(steps), tuple(want for want in goal.wants if want in CUES))


def run(planned: Plan, document: Document, context: Context) -> None:
    for step in planned.steps:
        if step.layer not in document.layers:
            document.add(step.run(document, context))


def analyse(document: Document, goal: Goal, context: Context) -> Plan:
    planned = plan(document, goal, context)
    run(planned, document, context)
    return planned
