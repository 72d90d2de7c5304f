"""Show which analysers would run for an input, in what order, and why."""

import argparse
from pathlib import Path

from sidecue_cli import values
from sidecue_cli.flags import add_goal_flags, add_linking_flags, add_media_flags
from sidecue_cli.settings import workspace_of
from sidecue_cli.terminal import printable
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("input", metavar="INPUT", type=Path, nargs="?", help="subtitles, a video or plain text")
    source.add_argument("--live", action="store_true", help="plan for a live caption feed")
    parser.add_argument("--subtitles", metavar="FILE", type=Path, help="the video's subtitles")
    parser.add_argument("--language", metavar="CODE", type=values.language, help="its language (default: detected)")
    add_goal_flags(parser)
    add_linking_flags(parser)
    add_media_flags(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the steps as JSON")
    form.add_argument("--mermaid", action="store_true", help="draw the steps as a Mermaid flowchart")


def run(args: argparse.Namespace) -> int:
    from contextlib import closing

    from sidecue.shows import ShowFiles
    from sidecue_analysis.document import TRANSCRIPT, Document
    from sidecue_analysis.ingest import read_text
    from sidecue_analysis.knowledge import in_memory
    from sidecue_analysis.pipeline import EVERYTHING, Goal, find_language, plan
    from sidecue_cli import plans

    workspace = workspace_of(args)
    form = _form(args)
    files = ShowFiles(args.input, workspace) if form in ("subtitles", "media") else None
    document = files.document if files else Document(metadata={"inLanguage": args.language} if args.language else {})
    if form == "text":
        document.add(read_text(args.input))
    goal = workspace.goal()
    words = document.views.get(TRANSCRIPT)
    if args.want is None and args.query is None:
        goal = Goal(("cards", "quiz")) if args.live else Goal((EVERYTHING,)) if words and not words.anchors else goal
    with closing(in_memory([])) as knowledge:
        context = files.context(knowledge) if files else workspace.context(knowledge, speakers=False)
        if words:
            find_language(document, context)
        try:
            planned = plan(document, goal, context, live=args.live)
        except SidecueError as error:
            raise (error if error.place else SidecueError(error.cause, file=args.input)) from None
    print(printable((plans.as_json if args.json else plans.as_mermaid if args.mermaid else plans.as_text)(planned)))
    return 0


def _form(args: argparse.Namespace) -> str | None:
    from sidecue_analysis.ingest import form_of

    form = form_of(args.input) if args.input else None
    if args.subtitles and form != "media":
        raise SidecueError("--subtitles goes with a video or sound file", file=args.input)
    if form == "xmi":
        raise SidecueError("expected subtitles, a video or plain text, got UIMA XMI", file=args.input)
    return form
