"""Filling the archive from sites, sitemaps, feeds and WARC files, and parsing what was fetched."""

from importlib.util import find_spec

from sidecue_core.errors import missing_extra

_LIBRARIES = ("aiohttp", "docx", "feedparser", "filetype", "protego", "pypdf", "trafilatura", "warcio")


def need_extra(purpose: str) -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise missing_extra("crawl", purpose)


__all__ = ["need_extra"]
