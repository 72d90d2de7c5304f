"""Link the names in texts to entities.

Reads JSON lines such as {"text": "..."} from standard input, and writes a line {"mentions": [...]} for each.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import closing

from sidecue_cli.flags import add_knowledge_flags, add_linking_flags
from sidecue_cli.settings import workspace_of
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB

_LONGEST_LINE = 8 * MIB


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="CODE", help="the language of the texts, such as de (default: detected)")
    add_knowledge_flags(parser)
    add_linking_flags(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.layers import Link, links_as_json
    from sidecue_analysis.pipeline import Goal, analyse
    from sidecue_analysis.transcript import document_from_text

    workspace = workspace_of(argparse.Namespace(**vars(args) | {"language": None}))
    with closing(workspace.knowledge()) as knowledge:
        context = workspace.context(knowledge)
        for text in _texts():
            document = document_from_text(text, {"inLanguage": args.language} if args.language else {})
            analyse(document, Goal((Link.LAYER,)), context)
            print(json.dumps({"mentions": links_as_json(document)}, ensure_ascii=False), flush=True)
    return 0


def _texts() -> Iterator[str]:
    """The text of each line, as soon as it arrives. Blank lines hold none."""
    for number, line in enumerate(iter(lambda: sys.stdin.buffer.readline(_LONGEST_LINE + 1), b""), 1):
        try:
            if line.strip():
                yield _text(line)
        except ValueError as error:
            raise SidecueError(str(error), file="standard input", place=f"line {number}") from error


def _text(line: bytes) -> str:
    if len(line) > _LONGEST_LINE:
        raise ValueError(f"longer than the limit of {_LONGEST_LINE // MIB} MiB")
    try:
        value = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f'expected JSON in UTF-8, such as {{"text": "..."}}: {error}') from error
    if not isinstance(value, dict) or not isinstance(text := value.get("text"), str):
        raise ValueError('expected an object with a string in "text"')
    # Half a surrogate pair is valid JSON, but no text. Its stand-in keeps the offsets.
    return text.encode("utf-8", "replace").decode()
