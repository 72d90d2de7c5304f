"""Take items out of the archive and its index. Their files are left alone."""

import argparse

from sidecue_cli.backends import index_queue, open_index, open_store
from sidecue_cli.terminal import warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("items", metavar="ID", nargs="+")


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.search import Follower

    with open_store(args) as store, open_index(args) as index:
        items = [store.item(name) for name in dict.fromkeys(args.items)]
        for item in items:
            store.remove(item.id)
        Follower(store, index, index_queue(args), warn).try_steps(len(items))
    return 0
