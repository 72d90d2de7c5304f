"""Retry a queue's failures, run it again for every item, or drop it."""

import argparse

from sidecue_cli.backends import open_store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("retry", "redo", "drop"))
    parser.add_argument("name", metavar="NAME", help="a queue that `sidecue status` shows")


def run(args: argparse.Namespace) -> int:
    with open_store(args) as store:
        if args.action == "retry":
            print(f"Queued again: {store.queues.retry(args.name):,}")
        elif args.action == "redo":
            store.queues.redo(args.name)
            print(f"Every item is queued for {args.name} again.")
        else:
            store.queues.drop(args.name)
            print(f"Dropped {args.name}. A worker that has its analyser declares it again when it starts.")
    return 0
