"""The words with which a page leads to other stories, and whether it has any of its own."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from sidecue_analysis.crawl.addresses import canonical

_OWN = 200
"""A story has at least this many characters that are neither links nor teasers."""
_TEASER = 450
_HEADLINE = 15
_OPENING = 40
_LABEL = re.compile(r"[^.:：“\"]{2,25}[:：]")
_LINKING = etree.XPath("descendant::a/ancestor::p[1]")
_ANCHORS = etree.XPath("(ancestor::a | descendant::a)[normalize-space()][@href]")


def drop_promotions(tree: HtmlElement) -> None:
    """A line such as "Read more: Another headline" would give a story the names and words of another."""
    for paragraph in _LINKING(tree):
        headline = _words(paragraph.find(".//a"))
        label, _, rest = _words(paragraph).partition(headline or " ")
        if headline.count(" ") >= 3 and not rest and _LABEL.fullmatch(label.strip()):
            paragraph.clear(keep_tail=True)


def own_text_of_list(tree: HtmlElement, url: str, text: str) -> str | None:
    """If the page's main text is mostly links and teasers, the rest of it."""
    links = set(map(_words, tree.iter("a")))
    teasers = {each[:_OPENING] for each in _teasers(tree, url)}

    def borrowed(line: str) -> bool:
        """On a short page, a teaser's headline, date and summary may be run together."""
        return line in links or any(line[:length] in teasers for length in range(_HEADLINE, _OPENING + 1))

    own = "\n".join(line for line in text.splitlines() if not borrowed(line.removeprefix("- ").strip()))
    return own if len(own) < max(len(text) / 3, min(_OWN, sum(map(len, links)))) else None


def _teasers(tree: HtmlElement, url: str) -> Iterator[str]:
    """Each headline that leads to another page, and the few lines under it. A blog's own headline leads to itself."""
    headline, room = None, 0
    for block in tree.iter("p", "h1", "h2", "h3", "h4"):
        if block.tag != "p":
            headline, room = block, _TEASER
        elif headline is not None:
            words = _words(block)
            room -= len(words)
            if room >= 0 and _leads_away(headline, url):
                yield from (_words(headline), words)
            else:
                headline = None


def _leads_away(headline: HtmlElement, url: str) -> bool:
    targets = {canonical(each.get("href"), url) for each in _ANCHORS(headline)}
    here = {None, url, url.partition("?")[0], canonical("/", url)}
    return bool(targets - here) and len(_words(headline)) >= _HEADLINE


def _words(element: HtmlElement) -> str:
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())
