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
from sidecue_analysis.crawl.teasers import drop_promotions, own_text_of_list

with warnings.catch_warnings(action="ignore"):  # Its downloader, which we do not use, asks for PySocks.
    import trafilatura
    from trafilatura.external import SANITIZED_XPATH

LIST = "CollectionPage"

_WORKS = ("Article", "Posting", "Report", "VideoObject", "AudioObject", "Episode", "Recipe", "Review")
_FEW_WORKS = 2
_ARTICLE = etree.XPath("head/meta[@property='og:type'][@content='article']")
_SHORT = 250
_PHRASE = 25
"""The slow extractors take no shorter piece of text for prose."""
_UNLINKED = etree.XPath("body/descendant::text()[not(ancestor::a)]", smart_strings=False)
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
    works = [each for each in _described(tree) if _type(each).endswith((*_WORKS, LIST))]
    work = works[0] if works else {}
    drop_promotions(tree)
    text = _main_text(tree, url)
    site = found.sitename if found.sitename not in (found.hostname, site_of(url)) else None
    said = {
        "@type": _type(work) or ("Article" if _ARTICLE(tree) else "WebPage"),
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
    if not _claims_a_story(tree, works) and (own := own_text_of_list(tree, url, text)) is not None:
        # The words and the dates of teasers belong to the stories that they lead to.
        return own, said | {"@type": LIST, "datePublished": found.date if own == text else None}
    return text, said


def _main_text(tree: HtmlElement, url: str) -> str:
    """trafilatura prefers its slow extractors only if they find twice the text, or if its quick one's is ill-formed."""
    lean = copy.copy(tree)
    etree.strip_elements(lean, "script", "style", "svg", with_tail=False)
    prose = sum(length for text in _UNLINKED(lean) if (length := len(text.strip())) >= _PHRASE)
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


def _claims_a_story(tree: HtmlElement, works: list[dict[str, Any]]) -> bool:
    """A blog's front page describes each of its teasers as a work, and its sections call themselves articles."""
    if _ARTICLE(tree) and tree.xpath("head/meta[@property='article:published_time']"):
        return True
    return 0 < len(works) <= _FEW_WORKS and LIST not in map(_type, works)


def _site_in_title(tree: HtmlElement, name: str) -> str:
    """As in "Headline | World | Evening Post"."""
    title = " ".join(tree.findtext(".//title", "")[:1000].split())
    before, *after = re.split(" [-|–—·] ", title.removeprefix(name))
    return str(after[-1]) if after and not before else ""
