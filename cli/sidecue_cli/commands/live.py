"""Make cards and questions for a live show, from captions on standard input."""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from sidecue.options import checked
from sidecue.outputs import check_output
from sidecue_cli import values
from sidecue_cli.flags import add_goal_flags
from sidecue_cli.serving import DEFAULT_PORT, operator_key
from sidecue_cli.terminal import printable, say, warn
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_server.captions.messages import Setup

DEFAULT_SERVER = f"http://127.0.0.1:{DEFAULT_PORT}"
MAX_GLOSSARY_BYTES = 5 << 20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("session", metavar="SESSION", nargs="?", help="the session's ID (default: start a new session)")
    add("--server", metavar="URL", default=DEFAULT_SERVER, help=f"a running server (default: {DEFAULT_SERVER})")
    add("--key", help="the session's host key (default: SIDECUE_OPERATOR_KEY, or the data folder's operator key)")
    add("--no-approval", action="store_true", help="in a new session, send cues without waiting for the host")
    add("-o", "--output", metavar="OUT.vtt", type=Path, help="at the end, save what went out as a cue track")
    add("--language", metavar="CODE", type=values.language, help="the show's language (default: detected)")
    add("--glossary", metavar="FILE", type=Path, help="the show's own people and things, as CSV or XLSX")
    add("--home", metavar="COUNTRY", help="the viewers' country, about which nothing obvious is asked")
    add("--games-over-tragedy", action="store_true", help="also ask during stories of death, violence or disaster")
    add_goal_flags(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_cli.caption_client import Server
    from sidecue_cli.caption_lines import read_captions
    from sidecue_core.files import write_atomically

    if args.session and args.no_approval:
        raise SidecueError("it is for a new session. Switch this one's approval in its console", place="--no-approval")
    if args.output:
        check_output(args.output, [args.glossary, Path("/dev/stdin")])
    setup = _setup(args)
    with closing(Server(args.server, args.key or operator_key(args))) as server:
        session = args.session
        if session is None:
            started = server.start_session(approve=not args.no_approval)
            session = started.session
        server.prepare(session, setup)
        if args.session is None:
            lines = [f"Session: {session}", f"Phones:  {started.join_url}", f"Console: {started.console_url}"]
            print(printable("\n".join(lines)), flush=True)
        say("Ready for captions, one a line.")
        try:
            server.stream(session, setup, read_captions(_input(), warn), until_aired=bool(args.output))
        finally:
            if args.output:
                write_atomically(args.output, server.aired(session))
                say(f"What went out is in {args.output}")
    return 0


def _input() -> BinaryIO:
    """A reader of its own: Python aborts at exit if a thread still waits inside that of `sys.stdin`."""
    try:
        return os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    except OSError:
        return sys.stdin.buffer


def _setup(args: argparse.Namespace) -> Setup:
    from sidecue_analysis.knowledge import pictures_to_send
    from sidecue_core.files import read_bytes
    from sidecue_server.captions.messages import MAX_PICTURES, Setup

    return Setup(
        want=tuple(checked({"want": args.want}).get("want") or Setup().want),
        query=args.query,
        language=args.language,
        home=args.home,
        games_over_tragedy=args.games_over_tragedy,
        glossary=read_bytes(args.glossary, MAX_GLOSSARY_BYTES) if args.glossary else None,
        pictures=pictures_to_send(args.glossary, MAX_PICTURES, warn) if args.glossary else {},
    )
