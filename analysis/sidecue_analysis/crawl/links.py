"""What an HTML page links to, and what it and its headers tell robots."""

import re

from lxml import etree
from lxml.html import HtmlElement

from sidecue_analysis.crawl.addresses import canonical
from sidecue_analysis.crawl.ledger import Link
from sidecue_analysis.crawl.page import Page

MAX_LINKS = 5000

_LEAST_PROSE = 200
_PROSE = etree.XPath(
    "descendant::p/descendant::text()[not(ancestor::a or ancestor::nav or ancestor::aside or ancestor::footer)]",
    smart_strings=False,
)
_OURS = ("robots", "sidecue")
_WITH_VALUES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")
_REFRESH = re.compile(r"""(?i)url\s*=\s*["']?([^"']+)""")


def addresses(tree: HtmlElement, url: str) -> list[str]:
    """Everything that the page's anchors point to."""
    return _resolved([each.get("href") for each in tree.iter("a", "area")], _base(tree, url))


def links_to_follow(tree: HtmlElement, url: str) -> list[Link]:
    feeds = [each.get("href") for each in tree.iter("link") if re.search("(rss|atom)[+]xml", each.get("type", ""))]
    pages = [each.get("href") for each in tree.iter("a", "area") if "nofollow" not in each.get("rel", "").lower()]
    pages += [each.get("src") for each in tree.iter("frame")]
    for meta in tree.iter("meta"):
        if meta.get("http-equiv", "").lower() == "refresh" and (found := _REFRESH.search(meta.get("content", ""))):
            pages.append(found[1])
    return [Link(each) for each in _resolved(feeds + pages, _base(tree, url))]


def _base(tree: HtmlElement, url: str) -> str:
    return next((canonical(each.get("href", ""), url) for each in tree.iter("base")), None) or url


def _resolved(written: list[str | None], base: str) -> list[str]:
    distinct = list(dict.fromkeys(each for each in written if each and not each.startswith("#")))[:MAX_LINKS]
    return list(dict.fromkeys(url for each in distinct if (url := canonical(each, base))))


def story_of(tree: HtmlElement, url: str) -> tuple[str, ...]:
    """What copies of a page have in common, whatever surrounds them: the canonical address, the title and the prose.

    It is empty if these are lacking. The address alone is not believed, since some sites give every page the same.
    """
    declared = next((each.get("href") for each in tree.iter("link") if each.get("rel", "").lower() == "canonical"), "")
    if not declared or not (address := canonical(declared, _base(tree, url))):
        return ()
    prose = " ".join(" ".join(_PROSE(tree)).split())
    return (address, tree.findtext(".//title", ""), prose) if len(prose) >= _LEAST_PROSE else ()


def directives(page: Page, tree: HtmlElement | None) -> set[str]:
    """Such as `noindex`, from the tags and headers that are meant for all robots or for ours."""
    said = []
    for header in page.all_headers("x-robots-tag"):
        ours = True
        for part in header.lower().split(","):
            name, colon, rest = (each.strip() for each in part.partition(":"))
            if colon and name not in _WITH_VALUES and " " not in name:
                ours, part = name in _OURS, rest
            said += [part] * ours
    for meta in () if tree is None else tree.iter("meta"):
        if meta.get("name", "").strip().lower() in _OURS or meta.get("http-equiv", "").lower() == "x-robots-tag":
            said += meta.get("content", "").lower().split(",")
    # In "max-image-preview: none", "none" is a value.
    words = set(re.findall(r"[a-z]+", " ".join(re.sub(r":\s*\S*", "", part) for part in said)))
    return words | {"noindex", "nofollow"} if "none" in words else words
