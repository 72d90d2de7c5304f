"""The main text and the metadata of an HTML page."""

import logging
import warnings
from collections.abc import Iterator
from typing import Any

import msgspec
from lxml.html import HtmlElement

from sidecue_analysis.crawl.documents import Read

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we do not use, asks for PySocks.
    import trafilatura

_WORKS = ("Article", "Posting", "Report", "VideoObject", "AudioObject", "Episode", "Recipe", "Review")
_PROSE = 200
"""A page with fewer characters than this in paragraphs, and more in links, is a list of other pages."""

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
logging.getLogger("htmldate").setLevel(logging.CRITICAL)


def read_html(tree: HtmlElement, url: str) -> Read:
    # A thorough search for a date would take any year in the text for the day of publication.
    found = trafilatura.bare_extraction(
        tree, url=url, with_metadata=True, include_comments=False, date_extraction_params={"extensive_search": False}
    )
    if not isinstance(found, trafilatura.settings.Document):
        found = trafilatura.extract_metadata(tree, url, extensive=False)
    work = next((each for each in _described(tree) if _type(each).endswith(_WORKS)), {})
    said = {
        "@type": _type(work) or _kind_of_page(tree),
        "name": found.title or tree.findtext(".//title"),
        "description": found.description,
        "author": found.author and found.author.split("; "),
        "datePublished": found.date,
        "publisher": found.sitename if found.sitename != found.hostname else None,
        "genre": found.categories,
        "keywords": found.tags,
        "thumbnailUrl": found.image,
        "license": found.license,
        "inLanguage": work.get("inLanguage") or tree.get("lang") or tree.get("xml:lang"),
        "contentUrl": work.get("contentUrl"),
        "duration": work.get("duration"),
    }
    return found.text or "", said


def _described(tree: HtmlElement) -> Iterator[dict[str, Any]]:
    """The things that the page describes in JSON-LD or microdata."""
    for script in tree.xpath("//script[@type='application/ld+json']"):
        try:
            value = msgspec.json.decode(script.text or "")
        except (msgspec.DecodeError, RecursionError):
            continue
        things = value.get("@graph", value) if isinstance(value, dict) else value
        yield from (each for each in (things if isinstance(things, list) else [things]) if isinstance(each, dict))
    yield from ({"@type": each} for each in tree.xpath("//@itemtype"))


def _type(thing: dict[str, Any]) -> str:
    kind = thing.get("@type")
    kind = kind[0] if isinstance(kind, list) and kind else kind
    return kind.rpartition("/")[2][:60] if isinstance(kind, str) else ""


def _kind_of_page(tree: HtmlElement) -> str:
    if tree.xpath("head/meta[@property='og:type'][@content='article']"):
        return "Article"
    prose = _length(tree, "//p/text()")
    teasers = len(tree.xpath("//article[.//h2//a or .//h3//a]"))
    if (prose < _PROSE and _length(tree, "//a//text()") > prose) or (teasers > 2 and prose < 2 * _PROSE * teasers):
        return "CollectionPage"
    return "WebPage"


def _length(tree: HtmlElement, path: str) -> int:
    return sum(len(text.strip()) for text in tree.xpath(path, smart_strings=False))
