"""From subtitles or a video to cues: the flags and the steps that `generate`, `play` and `demo` share."""

from __future__ import annotations

import argparse
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli import shows, values
from sidecue_cli.coverage import open_coverage
from sidecue_cli.goals import add_goal_flags, chosen_goal, wants
from sidecue_cli.knowledge import add_knowledge_options, open_knowledge
from sidecue_cli.linking import add_linking_options
from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError, locate

if TYPE_CHECKING:
    from sidecue_analysis.document import Document
    from sidecue_analysis.knowledge import Knowledge
    from sidecue_analysis.pipeline import Progress
    from sidecue_analysis.transcript import Caption
    from sidecue_core.cues import Cue
    from sidecue_generator import Candidate, Settings, Summary
    from sidecue_generator.blocklist import Blocklist

_KINDS = {"cards": "card", "quiz": "quiz", "chapters": "chapter", "quotes": "quote"}


@dataclass(frozen=True)
class Made:
    """The times of both the cues and the captions include the offset. Those of the rest do not."""

    cues: list[Cue]
    captions: list[Caption]
    language: str
    summary: Summary
    document: Document
    spares: list[Candidate]


def add_generation_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("cues").add_argument
    add("--language", metavar="CODE", type=values.language, help="the show's language (default: detected)")
    add("--date", type=values.date, help="when the programme was made, such as 2014-06-27 (default: it is current)")
    add("--home", metavar="COUNTRY", help="the viewers' country, about which nothing obvious is asked")
    add("--offset", metavar="SECONDS", type=values.offset, default=0.0, help="add this to every time")
    add("--seed", type=int, default=0, help="another number gives other options and questions (default: 0)")
    add("--density", metavar="N", type=values.density, help="the most cues in any minute (default: 8)")
    add("--blocklist", metavar="FILE", type=Path, help="your own list of contested facts, to keep off the air")
    add("--games-over-tragedy", action="store_true", help="also ask during stories of death, violence or disaster")
    add("--llm", metavar="URL", help="an OpenAI-compatible server, for questions about the programme's ideas")
    add("--llm-model", metavar="NAME", help="the model to ask for there")
    add("--own-url", metavar="URL", action="append", default=[], help="the show's page, which is no related story")
    add_goal_flags(parser)
    add_knowledge_options(parser)
    add_linking_options(parser)
    shows.add_media_options(parser)


def generate_show(
    args: argparse.Namespace, source: Path, *, subtitles: Path | None = None, duration: float | None = None
) -> Made:
    """Make a show's cues, and tell the operator what was made."""
    from sidecue_cli.reporting import report

    made = make_cues(args, source, subtitles=subtitles, duration=duration)
    say("\n".join(report(made.summary, args)))
    return made


def make_cues(
    args: argparse.Namespace,
    source: Path,
    *,
    subtitles: Path | None = None,
    duration: float | None = None,
    corrections: Mapping[str, str | None] | None = None,
    progress: Progress | None = None,
) -> Made:
    """`source` is subtitles, or a video that may come with `subtitles`."""
    from sidecue_analysis.pipeline import analyse
    from sidecue_generator import generate

    goal = chosen_goal(args)
    metadata = {"inLanguage": args.language, "datePublished": args.date and args.date.isoformat()}
    document, captions = shows.open_show(source, subtitles, metadata)
    if captions:
        _check_offset(captions, args.offset, duration, subtitles or source)
    with open_knowledge(args) as knowledge, open_coverage(args) as coverage:
        settings = chosen_settings(args, knowledge)
        with shows.blaming(document):
            wanted = analyse(document, goal, shows.context_for(args, document, knowledge), progress).cues
        if not wanted and "related" not in wants(args):
            raise SidecueError(f"this makes no cues: ask for some of {', '.join(_KINDS)}", place="--want")
        kinds = frozenset(_KINDS[name] for name in wanted) | ({"related"} if coverage else set())
        settings = replace(settings, kinds=kinds, duration=duration, corrections=corrections or {}, coverage=coverage)
        generated = generate(document, knowledge, settings, warn)
    captions = captions or shows.captions_of(document)
    shifted = [_shifted(caption, args.offset) for caption in captions if caption.end + args.offset > 0]
    return Made(
        generated.cues, shifted, generated.summary.spoken_language, generated.summary, document, generated.spares
    )


def chosen_settings(args: argparse.Namespace, knowledge: Knowledge) -> Settings:
    from sidecue_generator import Settings

    return Settings(
        seed=args.seed,
        density=args.density or Settings.density,
        date=args.date,
        home=_home(args.home, knowledge) if args.home else None,
        offset=args.offset,
        games_over_tragedy=args.games_over_tragedy,
        blocklist=_blocklist(args, knowledge),
        llm=args.llm,
        llm_model=args.llm_model,
        llm_key=os.environ.get("SIDECUE_LLM_KEY"),
    )


def _home(typed: str, knowledge: Knowledge) -> str:
    from sidecue_analysis.knowledge import name_key

    named = knowledge.lookup([name_key(typed)]).get(name_key(typed), [])
    found = knowledge.get_many([f"iso3166:{typed.strip().upper()}", *(one.id for one in named)]).values()
    if not (code := next((one.iso_code for one in found if one.iso_code), None)):
        raise SidecueError(f"expected a country such as DE or Germany, got {typed[:60]!r}", place="--home")
    return code


def _blocklist(args: argparse.Namespace, knowledge: Knowledge) -> Blocklist:
    from sidecue_analysis.knowledge import name_key
    from sidecue_generator.blocklist import default_blocklist, extend, read_rules

    kept = data_folder(args) / "blocklist.txt"
    blocklist = default_blocklist()
    for path in [kept] * kept.exists() + [args.blocklist] * bool(args.blocklist):
        rules = read_rules(path)
        known, named = knowledge.get_many(rules), knowledge.lookup([name_key(name) for name in rules])
        if unknown := [name for name in rules if name not in known and name_key(name) not in named]:
            listed = ", ".join(name[:60] for name in unknown[:10]) + ", …" * (len(unknown) > 10)
            warn(locate(f"the knowledge has no {listed}; such a name is only kept out of options", file=path))
        blocklist = extend(blocklist, rules)
    return blocklist


def _check_offset(captions: list[Caption], offset: float, duration: float | None, subtitles: Path) -> None:
    if max(caption.end for caption in captions) + offset <= 0:
        raise SidecueError(f"an offset of {offset:g} s puts every caption before the start", file=subtitles)
    if duration and (first := min(caption.start for caption in captions) + offset) >= duration:
        cause = f"the first caption is at {first:g} s, but the video ends at {duration:g} s. Is an --offset needed?"
        raise SidecueError(cause, file=subtitles)


def _shifted(caption: Caption, offset: float) -> Caption:
    marks = tuple((place, max(time + offset, 0)) for place, time in caption.marks)
    return replace(caption, start=max(caption.start + offset, 0), end=caption.end + offset, marks=marks)
