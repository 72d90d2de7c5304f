"""An order for options that says nothing about which of them is right."""

import hashlib
import random
from collections.abc import Iterable
from dataclasses import replace

from sidecue_core.cues import Cue

_BY_CHANCE = 0.001


def in_safe_order(question: str, options: Iterable[str]) -> list[str]:
    """The order follows from the words alone. It is the same whichever option is right, and at every import."""
    return sorted(options, key=lambda option: hashlib.sha256(ascii((question, option)).encode()).digest())


def with_safe_order(quiz: Cue) -> Cue:
    """The same quiz, with its options in the safe order."""
    options = in_safe_order(quiz.body["question"], quiz.body["options"])
    answer = options.index(quiz.body["options"][quiz.body["answer"]])
    return replace(quiz, body=quiz.body | {"options": options, "answer": answer})


def has_guessable_order(cues: Iterable[Cue]) -> list[Cue]:
    """The quizzes whose answer a phone can compute, because version 0.1 seeded their shuffle with the question.

    Any quiz may fit that shuffle by chance. They are returned if all of a sheet's do, or more than chance explains.
    """
    quizzes = [cue for cue in cues if cue.kind == "quiz" and cue != with_safe_order(cue)]
    guessable: list[Cue] = []
    for is_from_sheet in (True, False):
        group = [cue for cue in quizzes if cue.id.startswith("sheet-") == is_from_sheet]
        fitting = [cue for cue in group if cue.body["answer"] == _seeded_place(cue)]
        if (is_from_sheet and fitting == group) or _chance(len(fitting), group) < _BY_CHANCE:
            guessable += fitting
    return guessable


def _seeded_place(quiz: Cue) -> int:
    places = list(range(len(quiz.body["options"])))
    random.Random(quiz.body["question"]).shuffle(places)
    return places.index(0)


def _chance(hits: int, quizzes: list[Cue]) -> float:
    """At most how likely so many right guesses are, by Chernoff's bound."""
    count, expected = len(quizzes), sum(1 / len(quiz.body["options"]) for quiz in quizzes)
    if hits <= expected:
        return 1
    of_hits, of_misses = expected / hits, (count - expected) / max(count - hits, 1)
    return float((of_hits ** (hits / count) * of_misses ** (1 - hits / count)) ** count)
