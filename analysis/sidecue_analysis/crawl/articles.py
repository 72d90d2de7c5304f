"""The main text and the metadata of an HTML page."""

import copy
import logging
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
from lxml import etree
from lxml.html import HtmlElement

from sidecue_analysis.crawl.addresses import site_of
from sidecue_analysis.crawl.documents import Read

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we do not use, asks for PySocks.
    import trafilatura
    from trafilatura.external import SANITIZED_XPATH

_WORKS = ("Article", "Posting", "Report", "VideoObject", "AudioObject", "Episode", "Recipe", "Review")
_PROSE = 200
"""A page with fewer characters than this in paragraphs, and more in links, is a list of other pages."""
_TEASERS = 3
_BLOCKS = etree.XPath(
    "descendant::*[self::p or self::h1 or self::h2 or self::h3 or self::h4]"
    "[not(ancestor::nav or ancestor::aside or ancestor::footer)]"
)
_LEADS_AWAY = etree.XPath("boolean((ancestor::a | descendant::a)[normalize-space()][@href][not(contains(@href, '#'))])")
_SHORT = 250
_TELLING = re.compile(
    "author|autor|byl|bbl|writer|name|zuozhe|bianji|xiaobian|submitted|date|datum|fecha|time|clock|calendar|publi|post|"
    "parution|lastmod|subline|info|-content|entry|meta|tag|topic|categor|cat-|filed|^row$|licen|footer|title|headline",
    re.IGNORECASE,
)
"""In a label of an element, a sign that it may hold the story's byline, date, title, tags or licence."""
_TELLING_TAGS = ("head", "meta", "script", "h1", "h2", "time", "abbr", "small", "footer", "author")
# The paths are apart because libxml2 takes quadratic time to unite their results.
_LABELS = [etree.XPath(f"//@{name}") for name in ("class", "id", "itemprop", "rel", "data-component", "data-testid")]
_FILED = etree.XPath("//@href[contains(., '/tag') or contains(., '/categor') or contains(., 'creativecommons')]")
_FEW_TAGS = 8
_QUICK = trafilatura.settings.Extractor(output_format="python", fast=True, comments=False)

logging.getLogger("trafilatura").setLevel(logging.CRITICAL)
logging.getLogger("htmldate").setLevel(logging.CRITICAL)


def read_html(tree: HtmlElement, url: str) -> Read:
    # A thorough search for a date would take any year in the text for the day of publication.
    found = trafilatura.extract_metadata(_outline(tree), url, extensive=False)
    works = [each for each in _described(tree) if _type(each).endswith(_WORKS)]
    work = works[0] if works else {}
    site = found.sitename if found.sitename not in (found.hostname, site_of(url)) else None
    said = {
        "@type": _kind_of_page(tree, works),
        "name": found.title or tree.findtext(".//title"),
        "description": found.description,
        "author": found.author and found.author.split("; "),
        "datePublished": found.date,
        "publisher": site or _site_in_title(tree, found.title or ""),
        "genre": found.categories,
        "keywords": found.tags,
        "thumbnailUrl": found.image,
        "license": found.license,
        "inLanguage": work.get("inLanguage") or tree.get("lang") or tree.get("xml:lang"),
        "contentUrl": work.get("contentUrl"),
        "duration": work.get("duration"),
    }
    return _main_text(tree, url), said


def _main_text(tree: HtmlElement, url: str) -> str:
    """trafilatura prefers its slow extractors only if they find twice the text, or if its quick one's is ill-formed."""
    lean = copy.copy(tree)
    etree.strip_elements(lean, "script", "style", "svg", with_tail=False)
    prose = _length(lean, "body/descendant::text()[not(ancestor::a)]")
    etree.strip_elements(lean, "nav", "aside", with_tail=False)
    quick = trafilatura.bare_extraction(lean, options=_QUICK) if prose >= _SHORT else None
    if isinstance(quick, trafilatura.settings.Document) and len(text := quick.text or "") >= max(_SHORT, prose / 2):
        paragraphs, tables = (len(quick.body.findall(f".//{tag}")) for tag in ("p", "table"))
        if paragraphs > tables and not quick.body.xpath(SANITIZED_XPATH):
            return text
    return trafilatura.extract(tree, url=url, include_comments=False) or ""


def _outline(tree: HtmlElement) -> HtmlElement:
    """A copy with all the text, but only the markup that leads to metadata, since each search walks every element."""
    outline = copy.copy(tree)
    labels = [label for find in _LABELS for label in find(outline)]
    telling = set(filter(_TELLING.search, set(labels)))
    marked = [each.getparent() for each in [*filter(telling.__contains__, labels), *_FILED(outline)]]
    kept = {outline}
    for element in [*marked, *outline.iter(*_TELLING_TAGS)]:
        while element not in kept:
            kept.add(element)
            element = element.getparent()
    for element in kept:
        for child in element:
            # In a small part, such as a byline, the tags may be all that separates the words.
            if child not in kept and next(islice(child.iter(), _FEW_TAGS, None), None) is not None:
                etree.strip_tags(child, "*")
    return outline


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


def _kind_of_page(tree: HtmlElement, works: list[dict[str, Any]]) -> str:
    """A blog's front page describes each of its teasers as a work."""
    if tree.xpath("head/meta[@property='og:type'][@content='article']") or 0 < len(works) < _TEASERS:
        return _type(works[0]) if works else "Article"
    if _lists_others(tree):
        return "CollectionPage"
    return _type(works[0]) if works else "WebPage"


def _lists_others(tree: HtmlElement) -> bool:
    """Whether it is mostly links, or mostly teasers: headings that lead to other pages, each with a few lines."""
    prose = _length(tree, "descendant::p/text()")
    if prose < _PROSE and _length(tree, "descendant::text()[ancestor::a]") > prose:
        return True
    teasers = own = room = 0
    for block in _BLOCKS(tree):
        if block.tag == "p":
            length = len(block.text_content().strip())
            own, room = own + max(length - room, 0), max(room - length, 0)
        else:
            room = 2 * _PROSE * _LEADS_AWAY(block)
            teasers += bool(room)
    return teasers >= _TEASERS and own < _PROSE


def _site_in_title(tree: HtmlElement, name: str) -> str:
    """As in "Headline | World | Evening Post"."""
    title = " ".join(tree.findtext(".//title", "")[:1000].split())
    before, *after = re.split(" [-|–—·] ", title.removeprefix(name))
    return str(after[-1]) if after and not before else ""


def _length(tree: HtmlElement, path: str) -> int:
    return sum(len(text.strip()) for text in tree.xpath(path, smart_strings=False))
