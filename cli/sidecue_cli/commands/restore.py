"""Fill an empty data folder from a backup."""

import argparse
from pathlib import Path

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a file that `sidecue backup` wrote")


def run(args: argparse.Namespace) -> int:
    from sidecue_server.backup import restore

    data = data_folder(args)
    count = restore(args.file, data)
    say(f"Restored {count:,} {'file' if count == 1 else 'files'} to {data}.")
    return 0
