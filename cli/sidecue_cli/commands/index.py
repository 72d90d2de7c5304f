"""Set up Solr's schema, or build the search index again from the archive."""

import argparse

from sidecue_cli.backends import index_location, index_queue, open_index, open_store
from sidecue_cli.terminal import say, warn


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    setup = actions.add_parser("setup", help="add Sidecue's fields to Solr; on SolrCloud, make the collection first")
    setup.add_argument("--shards", metavar="N", type=int, default=1, help="of a new collection (default: 1)")
    setup.add_argument("--replicas", metavar="N", type=int, default=1, help="of a new collection (default: 1)")
    rebuild = actions.add_parser("rebuild", help="empty the index, and fill it from the archive")
    for action in (setup, rebuild):
        action.add_argument("--data", metavar="DIR", default=argparse.SUPPRESS, help="the data folder")


def run(args: argparse.Namespace) -> int:
    return _set_up(args) if args.action == "setup" else _rebuild(args)


def _set_up(args: argparse.Namespace) -> int:
    from contextlib import closing

    from sidecue_analysis.search import SolrIndex

    url = index_location(args)
    if not isinstance(url, str):
        print("The index is in SQLite, which needs no setting up. SIDECUE_SEARCH names a Solr core.")
        return 0
    with closing(SolrIndex(url)) as index:
        if index.create(args.shards, args.replicas):
            print("Made the collection.")
        added = index.set_up()
        print(f"Added {added} fields and types to the schema." if added else "The schema is up to date.")
    return 0


def _rebuild(args: argparse.Namespace) -> int:
    import threading

    from sidecue_analysis.search import Follower, Query

    with open_store(args) as store, open_index(args) as index:
        say(f"Indexing {store.size():,} items. If this is interrupted, a worker finishes it.")
        index.reset()
        if not Follower(store, index, index_queue(args), warn).drain(threading.Event()):
            return 2
        print(f"Items in the index: {index.search(Query(limit=0)).total:,}")
    return 0
