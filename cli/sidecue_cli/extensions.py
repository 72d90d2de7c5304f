"""The routes that `serve` has besides those of live sessions."""

import argparse
from functools import partial

from sidecue_cli.backends import archive_extension
from sidecue_cli.desk import desk_extension
from sidecue_cli.settings import options_of
from sidecue_cli.studio import studio_extension
from sidecue_server import Extension
from sidecue_server.captions.routes import extension as captions_extension
from sidecue_server.captions.starting import start_analyst


def extensions(args: argparse.Namespace) -> list[Extension]:
    """Called in each of the server's processes. `args.worker` is its number, from 0."""
    captions = captions_extension(partial(start_analyst, options_of(argparse.Namespace(data=args.data))))
    return [archive_extension(args), captions, studio_extension(args), desk_extension(args)]
