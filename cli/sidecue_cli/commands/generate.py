"""Turn a show's subtitles or video into a cue track of cards and questions."""

import argparse
import sys
from pathlib import Path

from sidecue_cli.generating import add_generation_arguments, make_cues
from sidecue_cli.reporting import report
from sidecue_cli.shows import is_media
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
    add_generation_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.media import media_duration
    from sidecue_core.files import write_atomically
    from sidecue_core.track import write_track

    _check_output(args)
    duration = media_duration(args.input) if args.subtitles or is_media(args.input) else None
    made = make_cues(args, args.input, subtitles=args.subtitles, duration=duration)
    track = write_track(made.cues)
    if args.output:
        write_atomically(args.output, track.encode())
    else:
        sys.stdout.write(track)
    to_file = bool(args.output and args.output.is_file())
    lines = list(report(made.summary, args))
    if made.summary.unknown:
        beside = args.output.with_suffix(".glossary.csv") if to_file else None
        lines.append(_offer_glossary(args.unknown_names or beside, made.summary.unknown))
    if to_file:
        print(printable(f"{args.output}: " + "\n".join(lines)))
    else:
        say("\n".join(lines))
    return 0


def _check_output(args: argparse.Namespace) -> None:
    """Refuse before the work is done, and never write over what was given."""
    if args.output is None:
        return
    if args.output.is_dir() or not args.output.parent.is_dir():
        cause = "it is a folder" if args.output.is_dir() else "its folder does not exist"
        raise SidecueError(f"cannot be written: {cause}", file=args.output)
    given = [Path(path) for path in (args.input, args.subtitles, args.glossary, args.blocklist) if path]
    if args.output.is_file() and any(path.exists() and args.output.samefile(path) for path in given):
        raise SidecueError("the output would replace one of the inputs: choose another name", file=args.output)


def _offer_glossary(path: Path | None, unknown: list[tuple[str, str, int]]) -> str:
    from sidecue_analysis.knowledge.glossary import write_template

    if path is None:
        return "--unknown-names FILE.csv writes them as a glossary to fill in."
    try:
        path = write_template(path, [(name, type) for name, type, _ in unknown])
    except SidecueError as error:
        warn(str(error))
        return "--unknown-names FILE.csv writes them elsewhere, as a glossary to fill in."
    return f"Fill in {path}, then generate again with --glossary."
