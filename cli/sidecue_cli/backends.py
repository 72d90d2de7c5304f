"""Where the archive and its index are: SIDECUE_STORE and SIDECUE_SEARCH, or else files in the data folder."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from sidecue_cli.settings import data_folder
from sidecue_core.errors import SidecueError, Warn

if TYPE_CHECKING:
    from sidecue_analysis.analyser import Context
    from sidecue_analysis.search import Index
    from sidecue_analysis.store import Store
    from sidecue_server.extension import Extension


def store_location(args: argparse.Namespace) -> str | Path:
    url = _url("SIDECUE_STORE", ("mongodb://", "mongodb+srv://"), "mongodb://localhost/sidecue")
    return url or data_folder(args) / "archive.sqlite"


def index_location(args: argparse.Namespace) -> str | Path:
    url = _url("SIDECUE_SEARCH", ("http://", "https://"), "http://localhost:8983/solr/sidecue")
    try:
        _ = urlsplit(url).port
    except ValueError as error:
        raise SidecueError("expected a URL with a host and a port from 1 to 65535", place="SIDECUE_SEARCH") from error
    return url or data_folder(args) / "search.sqlite"


def _url(setting: str, schemes: tuple[str, ...], example: str) -> str:
    url = os.environ.get(setting, "").strip()
    if url and not url.startswith(schemes):
        shown = re.sub(r"[^/]*@", "", url)[:80]
        raise SidecueError(f"expected a URL such as {example}, or nothing for SQLite, got {shown!r}", place=setting)
    return url


def index_queue(args: argparse.Namespace) -> str:
    """Each index of an archive has a queue of its own. Machines that share MongoDB may each keep one in SQLite."""
    index = index_location(args)
    if isinstance(index, str):
        return "index-" + re.sub(r"[^a-z0-9]+", "-", urlsplit(index).path.rstrip("/").rpartition("/")[2].lower())[:50]
    if isinstance(store_location(args), Path):
        return "index"
    return "index-" + hashlib.sha256(os.fsencode(f"{socket.gethostname()} {index}")).hexdigest()[:8]


def open_store(args: argparse.Namespace) -> Store:
    from sidecue_analysis import store

    return store.open_store(store_location(args))


def open_index(args: argparse.Namespace) -> closing[Index]:
    from sidecue_analysis import search

    return closing(search.open_index(index_location(args)))


def make_runner(args: argparse.Namespace, warn: Warn) -> object:
    """The installed analysers, with the knowledge and the models that the options name. A child process calls this."""
    from sidecue_analysis.workers.runner import Runner

    return Runner(partial(_open_context, args), warn)


@contextmanager
def _open_context(args: argparse.Namespace, glossary: Path | None, warn: Warn) -> Iterator[Context]:
    from sidecue_analysis.analyser import Context
    from sidecue_cli.knowledge import open_knowledge
    from sidecue_cli.shows import analysis_options

    with open_knowledge(argparse.Namespace(**vars(args) | ({"glossary": glossary} if glossary else {}))) as knowledge:
        options = {**analysis_options(args), "tika": getattr(args, "tika", None)}
        yield Context(knowledge=knowledge, data=data_folder(args), warn=warn, say=warn, options=options)


def archive_extension(args: argparse.Namespace) -> Extension:
    """The server's routes for search, annotation and outside analysers."""
    from sidecue_server.archive import extension

    folder = argparse.Namespace(data=str(data_folder(args)))
    return extension(store_location(args), index_location(args), index_queue(args), partial(make_runner, folder))
