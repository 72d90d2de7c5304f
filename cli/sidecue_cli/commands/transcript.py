"""Print what is read from a subtitle file."""

import argparse
import json
from pathlib import Path

from sidecue_cli.terminal import printable, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", type=Path, help="SRT, WebVTT, TTML, EBU STL or SCC subtitles")
    parser.add_argument("--json", action="store_true", help="print a list of start, end, text and speaker")


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.subtitles import read_subtitles
    from sidecue_core.track import format_time

    captions = read_subtitles(args.input, warn)
    if args.json:
        fields = ("start", "end", "text", "speaker")
        rows = (json.dumps({name: getattr(each, name) for name in fields}, ensure_ascii=False) for each in captions)
        print("[\n" + ",\n".join(rows) + "\n]")
    else:
        for caption in captions:
            speaker = f"{caption.speaker}: " if caption.speaker else ""
            print(printable(f"{format_time(caption.start)}  {speaker}{caption.text}"))
    return 0
