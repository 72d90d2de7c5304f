"""The studio's flags, and how its worker generates a show: as `sidecue generate` would."""

from __future__ import annotations

import argparse
import contextlib
import io
from functools import partial
from typing import TYPE_CHECKING

from sidecue_cli.generating import Made, add_generation_arguments, make_cues
from sidecue_cli.knowledge import services
from sidecue_cli.linking import add_linking_options
from sidecue_cli.settings import data_folder
from sidecue_cli.shows import add_media_options, analysis_options
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.pipeline import Step
    from sidecue_server import Extension
    from sidecue_server.studio.generating import Generate, Order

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
    add_media_options(parser)


def add_studio_arguments(parser: argparse.ArgumentParser) -> None:
    add_worker_arguments(parser)
    parser.add_argument("--no-studio-worker", action="store_true", help="leave generating to `sidecue studio`")


def studio_extension(args: argparse.Namespace) -> Extension:
    from sidecue_server.studio.extension import extension

    return extension(data_folder(args), None if args.no_studio_worker or args.worker else generator(args))


def generator(args: argparse.Namespace) -> Generate:
    """A bad flag is refused here, and not at the first show."""
    services(args)
    analysis_options(args)
    flags = argparse.ArgumentParser()
    add_worker_arguments(flags)
    shared = {name: getattr(args, name) for name in vars(flags.parse_args([]))}
    return partial(_generate, shared | {"data": str(data_folder(args))})


class _Listener(io.StringIO):
    """Stands in for standard error, and passes on what `generate` would tell a terminal."""

    def __init__(self, order: Order) -> None:
        super().__init__()
        self._order, self._share = order, 0.05

    def step(self, share: float, step: Step) -> None:
        self._share = 0.1 + 0.7 * share
        self._order.progress(self._share, f"Sidecue {step.purpose}")

    def write(self, text: str) -> int:
        if text.startswith("warning: "):
            self._order.warn(_reworded(text.removeprefix("warning: ")))
        elif text.strip():
            self._order.progress(self._share, text.strip()[:200])
        return len(text)


def _generate(shared: dict[str, object], order: Order) -> Made:
    parser = argparse.ArgumentParser()
    add_generation_arguments(parser)
    args, listener = parser.parse_args([]), _Listener(order)
    vars(args).update(shared, glossary=order.glossary)
    for name in ("language", "date", "home", "density", "games_over_tragedy"):
        setattr(args, name, getattr(order.details, name))
    listener.write("Sidecue reads the files")
    try:
        with contextlib.redirect_stderr(listener):
            return make_cues(
                args,
                order.source,
                subtitles=order.subtitles,
                duration=order.duration,
                corrections=order.corrections,
                progress=listener.step,
            )
    except SidecueError as error:
        raise SidecueError(_reworded(str(error))) from error


def _reworded(message: str) -> str:
    for flag, words in _IN_THE_STUDIO.items():
        message = message.replace(flag, words)
    return message
