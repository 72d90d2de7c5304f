"""Make, list and revoke the keys of outside analysers."""

import argparse

from sidecue_cli.backends import open_store
from sidecue_cli.terminal import say
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("add", "list", "revoke"))
    parser.add_argument("name", metavar="NAME", nargs="?", help="the analyser, which is also its queue and its layer")


def run(args: argparse.Namespace) -> int:
    if (args.action == "list") != (args.name is None):
        raise SidecueError("expected `keys add NAME`, `keys revoke NAME` or `keys list`")
    with open_store(args) as store:
        if args.action == "add":
            print(store.keys.add(args.name))
            say(f"This key opens the queue {args.name} and reads the whole archive. It is not shown again.")
        elif args.action == "revoke":
            store.keys.revoke(args.name)
        else:
            for name in store.keys.names():
                print(name)
    return 0
