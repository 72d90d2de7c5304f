"""The studio's flags, which hold for every show that its worker generates."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from sidecue import Options
from sidecue.options import checked
from sidecue_cli import flags
from sidecue_cli.settings import data_folder, options_of, workspace_of

if TYPE_CHECKING:
    from sidecue_server import Extension


def add_worker_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_writer_flags(parser)
    flags.add_knowledge_flags(parser, glossary=False)
    flags.add_linking_flags(parser)
    flags.add_media_flags(parser)


def add_studio_arguments(parser: argparse.ArgumentParser) -> None:
    add_worker_arguments(parser)
    parser.add_argument("--no-studio-worker", action="store_true", help="leave generating to `sidecue studio`")
    parser.add_argument("--no-archive-worker", action="store_true", help="leave the archive to `sidecue worker`")


def studio_extension(args: argparse.Namespace) -> Extension:
    from sidecue_server.studio.extension import extension

    return extension(data_folder(args), None if args.no_studio_worker or args.worker else worker_options(args))


def worker_options(args: argparse.Namespace) -> Options:
    """A bad flag is refused here, and not at the first show. What setup chose is read afresh for each show."""
    workspace_of(args)
    return checked(options_of(args))
