"""One Sidecue process, with authentication and storage on, beside Nchan, Socket.IO and a plain Starlette loop.

    python -m benchmarks.relay [ROW...] [--phones 10000] [--plot relay.png]

Linux only. All load goes to servers that the run starts on 127.0.0.1. docs/performance.md has the method.
"""

import argparse
import gc
import importlib
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.relay.crowd import LoadError
from benchmarks.relay.relays import RELAYS
from benchmarks.relay.run import AbsentError, Run, columns, say
from sidecue_cli.serving import number

USUAL_ROWS = ["delivery", "cross-check", "cues", "browsers", "game", "broadcast", "idle", "slow-phone", "neighbours"]
ROWS = [*USUAL_ROWS, "churn"]
MAX_PHONES = 15_000


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.relay", description=__doc__.splitlines()[0])
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} (default: all but churn)")
    add("--phones", type=number(int, 10, MAX_PHONES), default=10_000, help="the audience (default: 10000)")
    add("--runs", type=number(int, 1, 20), default=5, help="repeats of deliveries and questions (default: 5)")
    add("--pace", type=number(float, 0.01, 5), default=1, help="scales waits and numbers of cues (default: 1)")
    add("--relay", action="append", choices=RELAYS, help="compare only this one; may be repeated (default: all)")
    add("--churn-seconds", type=number(float, 0.1, 3600), default=600, help="(default: 600)")
    add("--plot", type=Path, default=Path(tempfile.gettempdir(), "relay.png"), help="(default: %(default)s)")
    args = parser.parse_args()
    if unknown := [row for row in args.rows if row not in ROWS]:
        parser.error(f"expected rows among {', '.join(ROWS)}, got {unknown[0]}")
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    if files < (needed := args.phones * 13 // 10 + 100):
        parser.error(f"{args.phones:,} phones need {needed:,} open files, and the limit is {files:,}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))
    return args


def main() -> int:
    args, failed = arguments(), False
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # Unwinding ends the servers.
    gc.disable()  # The generator's own pauses would count against the servers.
    with tempfile.TemporaryDirectory(prefix="relay-") as scratch:
        run = Run(Path(scratch), args.phones, args.runs, args.pace, args.churn_seconds, args.relay or list(RELAYS))
        print(columns("", "Measured", "", "Target", "", ""))
        for row in args.rows or USUAL_ROWS:
            start = time.monotonic()
            try:
                for figure in importlib.import_module(f"benchmarks.relay.rows.{row.replace('-', '_')}").measure(run):
                    print(figure.line(), flush=True)
                say(f"({row} took {time.monotonic() - start:.0f} s)")
            except AbsentError as error:
                say(f"skipped {row}: {error}")
            except LoadError as error:
                say(f"FAILED {row}: {error}")
                failed = True
            gc.collect()
    if run.samples:
        from benchmarks.relay.plot import plot

        plot(run.samples, args.plot)
        say(f"The plot is in {args.plot}")
    return int(failed)


sys.exit(main())
