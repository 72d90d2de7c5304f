"""Copy the data folder into one file, even while it is served."""

import argparse
import os
from pathlib import Path

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import counted, say, warn

_ELSEWHERE = {"SIDECUE_BROKER": "sessions", "SIDECUE_STORE": "archive", "SIDECUE_SEARCH": "search index"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="the backup to write, or an earlier one to replace")


def run(args: argparse.Namespace) -> int:
    from sidecue_server.backup import back_up

    data = data_folder(args)
    count = back_up(data, args.file)
    say(f"Copied {counted(count, 'file')} from {data} to {args.file}.")
    for variable, part in _ELSEWHERE.items():
        place = os.environ.get(variable, "").strip()
        if place and ("://" in place or not Path(place).resolve().is_relative_to(data)):
            warn(f"{variable} keeps the {part} outside the data folder, and so outside this backup")
    return 0
