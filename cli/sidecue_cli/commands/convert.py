"""Convert a cue track to or from a spreadsheet. It also reads question sheets and EUMSSI tracks."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue.outputs import check_output
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError
from sidecue_core.files import read_bytes, write_atomically

if TYPE_CHECKING:
    from sidecue_analysis.transcript import Caption


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", type=Path, help="a .vtt track, or a sheet in .csv or .xlsx")
    parser.add_argument("output", metavar="OUT", type=Path, help="the file to write: .vtt, .csv or .xlsx")
    placing = "the show's subtitles or video: a question with no start is placed after the passage that answers it"
    parser.add_argument("--subtitles", metavar="FILE", type=Path, help=placing)


def run(args: argparse.Namespace) -> int:
    from sidecue_generator.exchange import MAX_BYTES, SUFFIXES, export_cues, import_cues

    suffix = args.output.suffix.lower()
    if suffix not in SUFFIXES:
        raise SidecueError(f"expected a name that ends in one of {', '.join(SUFFIXES)}", file=args.output)
    check_output(args.output, [args.input, *filter(None, [args.subtitles])])
    captions = _captions(args.subtitles) if args.subtitles else []
    cues = import_cues(read_bytes(args.input, MAX_BYTES), str(args.input), warn, captions)
    write_atomically(args.output, export_cues(cues, suffix))
    say(f"Wrote {len(cues)} {'cue' if len(cues) == 1 else 'cues'} to {args.output}")
    return 0


def _captions(path: Path) -> list[Caption]:
    from sidecue.shows import is_media
    from sidecue_analysis.subtitles import read_embedded, read_subtitles, subtitles_beside

    subtitles = subtitles_beside(path, "", warn) if is_media(path) else path
    return read_subtitles(subtitles, warn) if subtitles else read_embedded(path, warn)
