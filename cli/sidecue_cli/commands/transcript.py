"""Print what is read from a subtitle file, or heard in a video."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli import shows, values
from sidecue_cli.knowledge import open_knowledge
from sidecue_cli.terminal import printable

if TYPE_CHECKING:
    from sidecue_analysis.transcript import Caption


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", type=Path, help="SRT, WebVTT, TTML, EBU STL or SCC subtitles, or video or sound")
    add("--json", action="store_true", help="print a list of start, end, text and speaker")
    add("--language", metavar="CODE", type=values.language, help="a video's language (default: detected)")
    add("--glossary", metavar="FILE", type=Path, help="names to expect in its speech, as CSV or XLSX")
    shows.add_media_options(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_core.track import format_time

    captions = _captions(args)
    if args.json:
        fields = ("start", "end", "text", "speaker")
        rows = (json.dumps({name: getattr(each, name) for name in fields}, ensure_ascii=False) for each in captions)
        print("[\n" + ",\n".join(rows) + "\n]")
    else:
        for caption in captions:
            speaker = f"{caption.speaker}: " if caption.speaker else ""
            print(printable(f"{format_time(caption.start)}  {speaker}{caption.text}"))
    return 0


def _captions(args: argparse.Namespace) -> list[Caption]:
    document, captions = shows.open_show(args.input, None, {"inLanguage": args.language})
    if captions and not args.speakers:
        return captions
    with open_knowledge(args) as knowledge:
        shows.analyse_words(document, shows.context_for(args, document, knowledge))
    return shows.captions_of(document)
