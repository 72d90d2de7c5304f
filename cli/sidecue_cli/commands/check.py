"""Validate a cue track, naming every cue that a browser would drop or that breaks the format."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase

from sidecue_cli.terminal import printable, say, warn
from sidecue_core.cues import KINDS, QUESTION_KINDS, Cue
from sidecue_core.errors import SidecueError, locate
from sidecue_core.files import read_bytes
from sidecue_core.track import MAX_TRACK_BYTES, check_track, format_time


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("track", metavar="CUES.vtt", type=Path, help="the cue track")
    parser.add_argument("--list", action="store_true", help="print the cues for reading")


def run(args: argparse.Namespace) -> int:
    cues, problems = check_track(read_bytes(args.track, MAX_TRACK_BYTES))
    if args.list:
        for cue in cues:
            print(printable("\n".join(_describe(cue))), end="\n\n")
    if len(problems) == 1:
        raise SidecueError(problems[0].cause, file=args.track, place=problems[0].place)
    for problem in problems:
        say(locate(problem.cause, file=args.track, place=problem.place))
    if problems:
        raise SidecueError(f"{len(problems)} problems", file=args.track)
    for warning in _warnings(cues):
        warn(locate(warning, file=args.track))
    kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(cue.kind for cue in cues).most_common())
    total = f"{len(cues)} {'cue' if len(cues) == 1 else 'cues'}"
    print(printable(f"{args.track}: valid, {total}" + (f" ({kinds})" if cues else "")))
    return 0


def _warnings(cues: list[Cue]) -> Iterator[str]:
    """What the format allows, but was probably not meant."""
    if not cues:
        yield "the track has no cues"
    asking: Cue | None = None
    for cue in cues:
        if cue.kind not in KINDS:
            yield f"cue {cue.id!r} is of the kind {cue.kind!r}, which phones do not show"
        elif cue.kind in QUESTION_KINDS:
            if asking and cue.start < asking.end:
                yield f"the questions {asking.id!r} and {cue.id!r} are open at once"
            asking = cue if asking is None or cue.end > asking.end else asking


def _describe(cue: Cue) -> Iterator[str]:
    body = cue.body if cue.kind in KINDS else {}
    review = "  (to review)" if body.get("review") else ""
    yield f"{format_time(cue.start)} - {format_time(cue.end)}  {cue.kind}  {cue.id}{review}"
    fields = KINDS[cue.kind].__struct_fields__ if body else ()
    shown = {name: body[name] for name in fields if body.get(name) is not None}
    yield from (f"  {shown[name]}" for name in ("title", "question", "text", "speaker") if shown.get(name))
    yield from (f"    {fact['label']}: {fact['value']}" for fact in shown.get("facts", ()))
    right = shown.get("answers", [shown.get("answer")])
    for index, option in enumerate(shown.get("options", ())):
        yield f"  {'*' if index in right else ' '} {ascii_uppercase[index]}. {option}"
    if cue.kind == "estimate":
        unit = f" {shown['unit']}" if "unit" in shown else ""
        yield f"  * {shown['answer']}{unit}, give or take {shown['tolerance']}, from {shown['min']} to {shown['max']}"
    yield from (f"  {shown[name]}" for name in ("explanation", "url") if shown.get(name))
    if "source" in shown:
        yield f"  Source: {shown['source']['name']}"
