"""The server's live analysis: which knowledge and settings a caption feed gets."""

from __future__ import annotations

import argparse
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli import values
from sidecue_cli.settings import data_folder
from sidecue_core.errors import SidecueError, Warn

if TYPE_CHECKING:
    from sidecue_server.captions.messages import Setup
    from sidecue_server.extension import Extension


def captions_extension(args: argparse.Namespace) -> Extension:
    from sidecue_server.captions.routes import extension

    return extension(partial(make_analyst, data_folder(args)))


def make_analyst(data: Path, setup: Setup, warn: Warn) -> object:
    """A child process calls this. Its knowledge stays open for as long as it lives."""
    from sidecue_analysis.analyser import Context
    from sidecue_analysis.knowledge import open_knowledge
    from sidecue_analysis.pipeline import Goal
    from sidecue_cli.generating import add_generation_arguments, chosen_settings
    from sidecue_cli.linking import linking_options
    from sidecue_server.captions.analyst import Analyst

    try:
        language = values.language(setup.language) if setup.language else None
    except argparse.ArgumentTypeError as error:
        raise SidecueError(str(error), place="language") from error
    parser = argparse.ArgumentParser()
    add_generation_arguments(parser)
    args = parser.parse_args([])
    args.data, args.home, args.games_over_tragedy = data, setup.home, setup.games_over_tragedy
    with tempfile.TemporaryDirectory() as folder:
        glossary = Path(folder, "glossary")
        glossary.write_bytes(setup.glossary or b"")

        def plain(message: object) -> str:
            return str(message).replace(str(glossary), "the glossary")

        try:
            knowledge = open_knowledge(
                data,
                lambda message: warn(plain(message)),
                glossary=None if setup.glossary is None else glossary,
                pictures=setup.pictures,
            )
        except SidecueError as error:
            raise SidecueError(plain(error)) from error
    context = Context(knowledge=knowledge, data=data, warn=warn, options=linking_options(args))
    return Analyst(Goal(setup.want, setup.query), language, context, chosen_settings(args, knowledge))
