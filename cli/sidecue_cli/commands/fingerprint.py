"""Make the fingerprint that lets phones find their place in a show by listening.

The studio and `play` make their own. This one is for a show that is uploaded through the HTTP API.
"""

import argparse
from pathlib import Path

from sidecue.outputs import check_output
from sidecue_cli.terminal import say, warn
from sidecue_core.files import write_atomically


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", type=Path, help="the show's video or sound, on the same timeline as its cues")
    add("-o", "--output", metavar="FILE", type=Path, help="where to write it (default: INPUT with .fingerprint)")


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.fingerprint import fingerprint_pieces

    output = args.output or args.input.parent / f"{args.input.stem}.fingerprint"
    check_output(output, [args.input])
    data = b"".join(fingerprint_pieces(args.input, warn))
    write_atomically(output, data)
    say(f"Wrote {output} ({len(data) / 1000:,.0f} KB).")
    return 0
