"""Where the desk finds the archive and the knowledge."""

import argparse
from functools import partial

from sidecue_cli.backends import index_location, store_location
from sidecue_cli.settings import data_folder, open_knowledge
from sidecue_server import Extension
from sidecue_server.desk.extension import extension
from sidecue_server.desk.researcher import Sources


def desk_extension(args: argparse.Namespace) -> Extension:
    """The knowledge is the data folder's alone, so no word of a draft leaves the server for an online service."""
    data = data_folder(args)
    knowledge = partial(open_knowledge, argparse.Namespace(data=str(data)))
    return extension(Sources(data, store_location(args), index_location(args), knowledge))
