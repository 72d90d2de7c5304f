"""Filling the archive from sites, sitemaps, feeds and WARC files, and parsing what was fetched.

Call `need_extra` before using any other name, since most of them need the `crawl` extra.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from sidecue_core.errors import missing_extra
from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.crawl.addresses import typed_url, within
    from sidecue_analysis.crawl.archiver import Archiver
    from sidecue_analysis.crawl.crawler import Order, crawl
    from sidecue_analysis.crawl.export import write_json_lines, write_warc
    from sidecue_analysis.crawl.ledger import Known, Ledger
    from sidecue_analysis.crawl.page import Page, from_layer
    from sidecue_analysis.crawl.parser import parse
    from sidecue_analysis.crawl.warc import read_warc
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "Archiver",
    "Known",
    "Ledger",
    "Order",
    "Page",
    "crawl",
    "from_layer",
    "need_extra",
    "parse",
    "read_warc",
    "typed_url",
    "within",
    "write_json_lines",
    "write_warc",
]

_LIBRARIES = ("aiohttp", "docx", "feedparser", "filetype", "protego", "pypdf", "trafilatura", "warcio")


def need_extra(purpose: str) -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("crawl", purpose)
