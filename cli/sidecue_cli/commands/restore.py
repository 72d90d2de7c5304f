"""Fill an empty data folder from a backup."""

import argparse
from pathlib import Path

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import counted, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a file that `sidecue backup` wrote")


def run(args: argparse.Namespace) -> int:
    from sidecue_server.backup import restore

    data = data_folder(args)
    count = restore(args.file, data)
    say(f"Restored {counted(count, 'file')} to {data}.")
    return 0
