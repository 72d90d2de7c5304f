"""Play your own video, or subtitles alone, with cards and questions on every phone."""

import argparse
import re
import tempfile
from pathlib import Path

from sidecue_cli.flags import add_generation_flags
from sidecue_cli.offering import offer_once
from sidecue_cli.playing import Programme, Stage, add_playing_arguments
from sidecue_cli.reporting import generate_show
from sidecue_cli.settings import workspace_of
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError, locate


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", type=Path, help="a video or sound file, subtitles or a cue track")
    parser.add_argument("--subtitles", metavar="FILE", type=Path, help="the video's subtitles")
    parser.add_argument("--cues", metavar="FILE", type=Path, help="play this cue track, and generate nothing")
    parser.add_argument("--title", help="the show's title (default: the video's own, or its file name)")
    add_playing_arguments(parser)
    add_generation_flags(parser)


def run(args: argparse.Namespace) -> int:
    stage = Stage(args)
    with tempfile.TemporaryDirectory(prefix="sidecue-") as scratch:
        stage.play(_programme(args, Path(scratch)))
    return 0


def _programme(args: argparse.Namespace, scratch: Path) -> Programme:
    from sidecue.shows import ShowFiles, is_media
    from sidecue_analysis.media import probe
    from sidecue_analysis.subtitles import is_cue_track
    from sidecue_analysis.video import from_zero, playing_advice
    from sidecue_core.files import read_bytes
    from sidecue_core.track import MAX_TRACK_BYTES, read_track

    media = probe(args.input) if args.subtitles or is_media(args.input) else None
    if media and (advice := playing_advice(args.input, media)):
        warn(locate(advice, file=args.input))
    duration = media.duration if media else None
    only_cues = not (media or args.cues) and args.input.is_file() and is_cue_track(args.input)
    if track := args.input if only_cues else args.cues:
        if args.offset:
            raise SidecueError("a ready cue track plays as it is: give the offset to `generate`", place="--offset")
        cues = read_track(read_bytes(track, MAX_TRACK_BYTES), str(track))
        captions = [] if only_cues else ShowFiles(args.input, workspace_of(args)).written_captions()
        if duration and (late := sum(cue.start >= duration for cue in cues)):
            warn(locate(f"{late} of its cues start after the video's end, at {duration:g} s", file=track))
    else:
        offer_once(args)
        made, lines = generate_show(args, args.input)
        say("\n".join(lines))
        cues, captions = made.cues, made.captions
    title = args.title or (media and media.tags.get("title")) or _title(args.input)
    video = from_zero(args.input, scratch) if media else None
    return Programme(title.encode(errors="replace").decode(), cues, captions, video, duration)


def _title(path: Path) -> str:
    """`our_show.en.srt` is "our show"."""
    return re.sub(r"\.[a-z]{2}(?:-[A-Z]{2})?$", "", path.stem).replace("_", " ").strip() or path.stem
