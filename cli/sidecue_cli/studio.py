"""The studio's flags, and how its worker generates a show: as `sidecue generate` would."""

from __future__ import annotations

import argparse
import contextlib
import io
from functools import partial
from typing import TYPE_CHECKING

from sidecue_cli.generating import Made, add_generation_arguments, make_cues
from sidecue_cli.knowledge import services
from sidecue_cli.linking import add_linking_options, linking_options
from sidecue_cli.settings import data_folder
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.pipeline import Step
    from sidecue_server import Extension
    from sidecue_server.studio.generating import Generate, Order

_SHARED = ("online", "sparql", "llm", "llm_model", "ner_model", "spotlight")
_IN_THE_STUDIO = {
    "--home": "Viewers’ country",
    "give --subtitles": "upload subtitles",
    "Give --subtitles": "Upload subtitles",
    "Is an --offset needed?": "Are these its subtitles?",
}


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("generating the studio's shows").add_argument
    add("--online", action="store_true", help="look names up in Wikidata and Wikipedia, and keep them")
    add("--sparql", metavar="URL", action="append", help="look names up at this SPARQL endpoint too")
    add("--llm", metavar="URL", help="an OpenAI-compatible server, for questions about the programme's ideas")
    add("--llm-model", metavar="NAME", help="the model to ask for there")
    add_linking_options(parser)


def add_studio_arguments(parser: argparse.ArgumentParser) -> None:
    add_worker_arguments(parser)
    parser.add_argument("--no-studio-worker", action="store_true", help="leave generating to `sidecue studio`")


def studio_extension(args: argparse.Namespace) -> Extension:
    from sidecue_server.studio.extension import extension

    return extension(data_folder(args), None if args.no_studio_worker or args.worker else generator(args))


def generator(args: argparse.Namespace) -> Generate:
    """A bad flag is refused here, and not at the first show."""
    services(args)
    linking_options(args)
    return partial(_generate, {"data": str(data_folder(args))} | {name: getattr(args, name) for name in _SHARED})


def _generate(shared: dict[str, object], order: Order) -> Made:
    def progress(share: float, step: Step) -> None:
        order.progress(0.1 + 0.7 * share, f"Sidecue {step.purpose}")

    parser = argparse.ArgumentParser()
    add_generation_arguments(parser)
    args = parser.parse_args([])
    vars(args).update(shared, input=order.video or order.subtitles, subtitles=order.subtitles, glossary=order.glossary)
    for name in ("language", "date", "home", "density", "games_over_tragedy"):
        setattr(args, name, getattr(order.details, name))
    order.progress(0.05, "Sidecue opens its knowledge")
    try:
        with contextlib.redirect_stderr(io.StringIO()) as said:
            made = make_cues(
                args,
                args.subtitles or args.input,
                duration=order.duration,
                corrections=order.corrections,
                progress=progress,
            )
    except SidecueError as error:
        raise SidecueError(_reworded(str(error))) from error
    for line in said.getvalue().splitlines():
        if line.startswith("warning: "):
            order.warn(_reworded(line.removeprefix("warning: ")))
    return made


def _reworded(message: str) -> str:
    for flag, words in _IN_THE_STUDIO.items():
        message = message.replace(flag, words)
    return message
