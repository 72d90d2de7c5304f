"""Print what is read from a subtitle file, or heard in a video."""

import argparse
import json
from pathlib import Path

from sidecue_cli import values
from sidecue_cli.flags import add_media_flags, add_track_flag
from sidecue_cli.settings import workspace_of
from sidecue_cli.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", type=Path, help="a subtitle file, or video or sound")
    add("--json", action="store_true", help="print a list of start, end, text and speaker")
    add("--language", metavar="CODE", type=values.language, help="the language to read (default: detected)")
    add("--glossary", metavar="FILE", type=Path, help="names to expect in its speech, as CSV or XLSX")
    add_track_flag(parser)
    add_media_flags(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue.shows import ShowFiles
    from sidecue_core.track import format_time

    captions = ShowFiles(args.input, workspace_of(args)).spoken_captions()
    if args.json:
        fields = ("start", "end", "text", "speaker")
        rows = (json.dumps({name: getattr(each, name) for name in fields}, ensure_ascii=False) for each in captions)
        print("[\n" + ",\n".join(rows) + "\n]")
    else:
        for caption in captions:
            speaker = f"{caption.speaker}: " if caption.speaker else ""
            print(printable(f"{format_time(caption.start)}  {speaker}{caption.text}"))
    return 0
