"""Turn a show's subtitles or video into a cue track of cards and questions."""

import argparse
import atexit
import gc
import sys
from pathlib import Path

from sidecue import Made
from sidecue_cli.flags import add_generation_flags
from sidecue_cli.offering import offer_once
from sidecue_cli.reporting import generate_show
from sidecue_cli.terminal import printable, say, warn
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", type=Path, help="subtitles, or a video or sound file")
    parser.add_argument("-o", "--output", metavar="OUT.vtt", type=Path, help="the cue track (default: standard output)")
    parser.add_argument("--subtitles", metavar="FILE", type=Path, help="the video's subtitles")
    parser.add_argument(
        "--unknown-names",
        metavar="FILE.csv",
        type=Path,
        help="where to write the names that have no entry, as a glossary to fill in (default: OUT.glossary.csv)",
    )
    add_generation_flags(parser)


def run(args: argparse.Namespace) -> int:
    gc.set_threshold(500_000)  # Nearly all that is made lives until the end, so frequent collections find nothing.
    atexit.register(gc.freeze)  # Nor does the collection at exit.
    offer_once(args)
    made, lines = generate_show(args, args.input, unknown_names=None)
    if not args.output:
        sys.stdout.write(made.track)
    to_file = bool(args.output and args.output.is_file())
    if made.summary.unknown:
        beside = args.output.with_suffix(".glossary.csv") if to_file else None
        lines.append(_offer_glossary(made, args.unknown_names or beside))
    if to_file:
        print(printable(f"{args.output}: " + "\n".join(lines)))
    else:
        say("\n".join(lines))
    return 0


def _offer_glossary(made: Made, path: Path | None) -> str:
    if path is None:
        return "--unknown-names FILE.csv writes them as a glossary to fill in."
    try:
        return f"Fill in {made.write_unknown_names(path)}, then generate again with --glossary."
    except SidecueError as error:
        warn(str(error))
        return "--unknown-names FILE.csv writes them elsewhere, as a glossary to fill in."
