"""The summary of a generated show, with what to do when little was made."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sidecue
from sidecue.workspace import Workspace
from sidecue_cli.settings import options_of, show_progress
from sidecue_cli.terminal import counted, warn, with_flags
from sidecue_core.cues import SCORED_KINDS

if TYPE_CHECKING:
    from sidecue_generator import Summary

LITTLE_SECONDS = 300
"""Less than one card, or one question, in this time is little."""
NAMES_SHOWN = 6

_NOUNS = {"card": "card", "quiz": "question", "chapter": "chapter", "quote": "quote", "related": "related link"}


def generate_show(args: argparse.Namespace, source: Path, **more: Any) -> tuple[sidecue.Made, list[str]]:
    """Make a show's cues as the flags say, and the lines that tell the operator about them."""
    options = options_of(args) | more
    made = sidecue.generate(source, warn=warn, progress=show_progress, **options)
    online = Workspace(options, lambda _: None).options.get("online", False)
    return made, [with_flags(line) for line in report(made.summary, online)]


def report(summary: Summary, online: bool) -> Iterator[str]:
    counts = summary.made | {"quiz": sum(summary.made.get(kind, 0) for kind in SCORED_KINDS)}
    made = [counted(counts.get(kind, 0), noun) for kind, noun in _NOUNS.items() if kind in summary.kinds]
    enough = max(summary.seconds // LITTLE_SECONDS, 1) if summary.seconds else 0
    listed = ", ".join(made) or "No cues"
    yield f"{listed} for {_length(summary.seconds)} of programme, in {_language(summary)}."
    if summary.spoken_language != summary.language:
        yield (
            f"The show's language is {summary.spoken_language!r}, in which Sidecue writes no cues. "
            "If that is wrong, give --language."
        )
    if summary.to_review:
        yield f"{counted(summary.to_review, 'cue')} to review before airing: `sidecue check --list` marks them."
    if summary.tragedy_seconds and "quiz" in summary.kinds:
        yield (
            f"No game runs over {_length(summary.tragedy_seconds)} that are grim, or not clearly harmless. "
            "To override that, give --games-over-tragedy."
        )
    if "card" in summary.kinds and counts.get("card", 0) < enough:
        yield from _why_few_cards(summary, online)
    if summary.fewer_questions:
        yield summary.fewer_questions
    elif counts["quiz"] < enough and _could_have_questions(summary):
        yield _why_few_questions(summary)
    if summary.unknown:
        names = ", ".join(name for name, _, _ in summary.unknown[:NAMES_SHOWN])
        more = len(summary.unknown) - NAMES_SHOWN
        yield f"No entry for {names}" + (f" and {counted(more, 'more name')}." if more > 0 else ".")


def _why_few_cards(summary: Summary, online: bool) -> Iterator[str]:
    if summary.spare.get("card", 0) > summary.made.get("card", 0):
        yield f"Few cards: {summary.spare['card']} more found no room. A higher --density airs more of them."
        return
    remedies = "Give --glossary for the show's own names, or run `sidecue knowledge import` with a Wikidata dump"
    known = f"only {summary.entities}" if summary.entities else "none"
    yield f"Few cards: the knowledge has {known} of the names in the show. {remedies}" + (
        "." if online else ", or give --online."
    )
    if summary.undescribed:
        yield (
            f"{counted(summary.undescribed, 'known name')} got no card: only mentioned in passing, uncertain, blocked, "
            f"the home country, or with no description in {_language(summary)}."
        )


def _could_have_questions(summary: Summary) -> bool:
    asked = "quiz" in summary.kinds and summary.questions_wanted is None
    return asked and summary.spoken_language == summary.language and summary.tragedy_seconds < summary.seconds / 2


def _why_few_questions(summary: Summary) -> str:
    if spare := sum(summary.spare.get(kind, 0) for kind in SCORED_KINDS):
        return (
            f"Few questions: {spare} more found no room, or had been given away. A higher --density airs more of them."
        )
    return (
        "Few questions: the show has few names, numbers or years that make a fair one. "
        "The models of `sidecue setup` find more."
    )


def _language(summary: Summary) -> str:
    from sidecue_analysis.lang import get_language

    return get_language(summary.language).name


def _length(seconds: float) -> str:
    return counted(round(seconds), "second") if seconds < 120 else counted(round(seconds / 60), "minute")
