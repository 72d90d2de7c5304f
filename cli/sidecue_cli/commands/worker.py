"""Analyse and index the archive's pending items.

Run as many as you like, on any machines that share the archive.
"""

import argparse
import re
from functools import partial

from sidecue_cli.backends import index_queue, make_runner, open_index, open_store
from sidecue_cli.flags import add_knowledge_flags, add_linking_flags
from sidecue_cli.terminal import say, warn
from sidecue_cli.values import number
from sidecue_core.processes import stopping_on_signals


def configure(parser: argparse.ArgumentParser) -> None:
    add, seconds = parser.add_argument, number(float, 1, 86400)
    add("--until-idle", action="store_true", help="stop when nothing is left to do")
    add("--only", metavar="LAYERS", default="", help="work on these queues alone, such as names,entities")
    add("--time-limit", metavar="SECONDS", type=seconds, help="kill an analyser after this long (default: 600)")
    add("--lease", metavar="SECONDS", type=seconds, help="how long a dead worker keeps its task (default: 15)")
    add("--tika", metavar="URL", type=_server, help="a Tika server, for crawled files other than HTML, PDF and Word")
    add_knowledge_flags(parser)
    add_linking_flags(parser)


def _server(text: str) -> str:
    if not re.fullmatch(r"(?i)https?://[^\s/]+\S*", text.strip()):
        raise argparse.ArgumentTypeError(f"expected a URL such as http://localhost:9998, got {text[:60]!r}")
    return text.strip().rstrip("/").removesuffix("/tika")


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.search import Follower
    from sidecue_analysis.workers import Worker, WorkerOptions

    options = WorkerOptions(
        until_idle=args.until_idle,
        only=args.only.replace(",", " ").split(),
        lease_seconds=args.lease or WorkerOptions.lease_seconds,
        time_limit=args.time_limit or WorkerOptions.time_limit,
    )
    with open_store(args) as store, open_index(args) as index:
        follower = Follower(store, index, index_queue(args), warn, options.lease_seconds)
        worker = Worker(store, follower, partial(make_runner, args), options, warn)
        with stopping_on_signals(lambda *_: worker.stop()):
            if not args.until_idle:
                say(f"Working on an archive of {store.size():,} items. Ctrl+C stops.")
            worker.run()
    failed = f", {worker.counts['failed']:,} attempts failed: see `sidecue status`" if worker.counts["failed"] else ""
    say(f"{worker.counts['done']:,} layers made{failed}")
    return 0
