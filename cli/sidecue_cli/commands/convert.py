"""Convert a cue track to or from a spreadsheet. It also reads question sheets and EUMSSI tracks."""

import argparse
from pathlib import Path

from sidecue.outputs import check_output
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError
from sidecue_core.files import read_bytes, write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", type=Path, help="a .vtt track, or a sheet in .csv or .xlsx")
    parser.add_argument("output", metavar="OUT", type=Path, help="the file to write: .vtt, .csv or .xlsx")


def run(args: argparse.Namespace) -> int:
    from sidecue_generator.exchange import MAX_BYTES, SUFFIXES, export_cues, import_cues

    suffix = args.output.suffix.lower()
    if suffix not in SUFFIXES:
        raise SidecueError(f"expected a name that ends in one of {', '.join(SUFFIXES)}", file=args.output)
    check_output(args.output, [args.input])
    cues = import_cues(read_bytes(args.input, MAX_BYTES), str(args.input), warn)
    write_atomically(args.output, export_cues(cues, suffix))
    say(f"Wrote {len(cues)} {'cue' if len(cues) == 1 else 'cues'} to {args.output}")
    return 0
