"""The options that say what a command may know, and opening that knowledge."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.knowledge import Knowledge, Services

_WIKIMEDIA = {
    "SIDECUE_WIKIPEDIA_URL": "https://{language}.wikipedia.org/w/api.php",
    "SIDECUE_WIKIDATA_URL": "https://www.wikidata.org/w/api.php",
    "SIDECUE_COMMONS_URL": "https://commons.wikimedia.org/w/api.php",
}
_MAX_CONTACT_LENGTH = 200


def add_knowledge_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("knowledge")
    group.add_argument("--glossary", metavar="FILE", type=Path, help="the show's own people and things, as CSV or XLSX")
    group.add_argument("--online", action="store_true", help="look names up in Wikidata and Wikipedia, and keep them")
    group.add_argument("--sparql", metavar="URL", action="append", help="look names up at this SPARQL endpoint too")


@contextmanager
def open_knowledge(args: argparse.Namespace) -> Iterator[Knowledge]:
    """The knowledge that the options describe. A command without those options gets the data folder's."""
    from sidecue_analysis import knowledge

    glossary, allowed = getattr(args, "glossary", None), services(args)
    with closing(
        knowledge.open_knowledge(data_folder(args), warn, say=say, glossary=glossary, services=allowed)
    ) as opened:
        yield opened


def services(args: argparse.Namespace) -> Services:
    from sidecue_analysis.knowledge import Services

    online = getattr(args, "online", False)
    sparql = tuple(_url("--sparql", url) for url in getattr(args, "sparql", None) or ())
    wikipedia, wikidata, commons = (
        None if not online or (url := os.environ.get(name) or default) == "off" else _url(name, url)
        for name, default in _WIKIMEDIA.items()
    )
    contact = os.environ.get("SIDECUE_CONTACT", "").strip()
    if (online or sparql) and not (contact.isascii() and contact.isprintable() and len(contact) <= _MAX_CONTACT_LENGTH):
        raise SidecueError("expected an e-mail address or a URL, in ASCII", place="SIDECUE_CONTACT")
    if online and not contact:
        say("Set SIDECUE_CONTACT to your e-mail address or site: Wikimedia slows down clients that give none.")
    return Services(
        wikipedia=wikipedia, wikidata=wikidata, commons=commons, sparql=sparql, pictures=online, contact=contact or None
    )


def _url(setting: str, url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = None
    if not parts or parts.scheme not in ("http", "https") or not parts.netloc:
        raise SidecueError(f"expected a URL that starts with http:// or https://, got {url!r:.80}", place=setting)
    return url
