"""The routes that `serve` has besides those of live sessions."""

import argparse

from sidecue_cli.backends import archive_extension
from sidecue_cli.captions import captions_extension
from sidecue_cli.desk import desk_extension
from sidecue_cli.studio import studio_extension
from sidecue_server import Extension


def extensions(args: argparse.Namespace) -> list[Extension]:
    """Called in each of the server's processes. `args.worker` is its number, from 0."""
    return [archive_extension(args), captions_extension(args), studio_extension(args), desk_extension(args)]
