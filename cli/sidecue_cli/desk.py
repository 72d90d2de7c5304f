"""Where the desk finds the archive and the knowledge, and whether the server analyses the archive."""

import argparse
from functools import partial
from pathlib import Path

from sidecue_cli.backends import index_location, index_queue, make_runner, store_location
from sidecue_cli.settings import data_folder, open_knowledge
from sidecue_server import Extension
from sidecue_server.desk import Sources, Work, extension


def desk_extension(args: argparse.Namespace) -> Extension:
    """The knowledge is the data folder's alone, so no word of a draft leaves the server for an online service.

    An archive in MongoDB is left to its own workers, whose analysers may differ from those installed here.
    """
    data, store, index, queue = data_folder(args), store_location(args), index_location(args), index_queue(args)
    knowledge = partial(open_knowledge, argparse.Namespace(data=str(data)))
    work = None
    if isinstance(store, Path) and not args.no_archive_worker:
        work = Work(store, index, queue, partial(make_runner, args))
    sources = Sources(data, store, index, queue, knowledge)
    return extension(sources, None if args.worker else work, is_analysed_here=work is not None)
