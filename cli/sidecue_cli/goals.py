"""The flags that say what an analysis is for."""

from __future__ import annotations

import argparse
import re
from typing import TYPE_CHECKING

from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.pipeline import Goal


def add_goal_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--want",
        metavar="LIST",
        action="append",
        help="what to make, such as cards,quiz,chapters,quotes,related (default: all that the input allows)",
    )
    group.add_argument("--query", metavar="GOAL", help="the long form of --want: 'PRODUCE ?x WHERE ?x a :Cards'")


def chosen_goal(args: argparse.Namespace) -> Goal:
    from sidecue_analysis.pipeline import Goal

    if args.query is not None:
        return Goal(query=args.query)
    if args.want is None:
        return Goal()
    if not wants(args):
        raise SidecueError("expected a list such as cards,quiz, got nothing", place="--want")
    # Related stories come from the archive and not from an analyser, so the planner is asked for what they read.
    asked = (each for want in wants(args) for each in (("entities", "segments") if want == "related" else (want,)))
    return Goal(tuple(dict.fromkeys(asked)))


def wants(args: argparse.Namespace) -> list[str]:
    return re.findall(r"[^\s,;]+", " ".join(args.want or ()).lower())
