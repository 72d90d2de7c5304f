"""Puts a fetched page into the archive, unless it is there already or asks not to be."""

import hashlib
from collections.abc import Callable

from msgspec.structs import replace

from sidecue_analysis.crawl import formats
from sidecue_analysis.crawl.ledger import Known, Ledger, Link
from sidecue_analysis.crawl.links import directives, links_to_follow, story_of
from sidecue_analysis.crawl.lists import read_feed, read_sitemap
from sidecue_analysis.crawl.page import Page
from sidecue_analysis.document import PAGE
from sidecue_analysis.store import Item, Store, Unavailable, digest

_CUTS = {
    "": "",
    "length": ", cut at the size limit",
    "time": ", cut at the time limit",
    "disconnect": ", cut by a lost connection",
    "unspecified": ", cut",
}


def item_id(url: str) -> str:
    return digest(url)[:16]


class Archiver:
    """`added` is told the id of each item that is new or has changed."""

    def __init__(self, store: Store, ledger: Ledger, added: Callable[[str], None]) -> None:
        self._store, self._ledger, self._added = store, ledger, added

    def keep(self, page: Page, stamp: str = "") -> Known:
        """The item is stored before its URL is noted, so a kill in between only has it fetched again."""
        try:
            known = self._keep(page, stamp)
        except (Unavailable, BrokenPipeError):
            raise
        except Exception as error:  # One page that trips a library must not stop the crawl, and again at each resume.
            known = Known(page.url, "permanent", f"cannot be read: {type(error).__name__}: {str(error)[:200]}")
        self._ledger.note(known)
        return known

    def _keep(self, page: Page, stamp: str) -> Known:
        form = formats.format_of(page)
        tree = formats.html_tree(formats.decode(page)) if form == "html" else None
        told = directives(page, tree)
        refusal = min(told & {"noarchive", "noindex"}, default="")
        links: list[Link] = [] if tree is None else links_to_follow(tree, page.url)
        known = Known(page.url, "fetched", "", fetched=page.fetched)
        if form == "sitemap":
            links = read_sitemap(page)
            known = replace(known, reason=f"a sitemap of {len(links):,}")
        elif form == "feed":
            links, entries = read_feed(page)
            for entry in [] if refusal else entries:
                self.keep(entry)
            unkept = f", its own entries not kept: {refusal}" if refusal and entries else ""
            known = replace(known, reason=f"a feed of {len(links) + len(entries):,}{unkept}")
        elif refusal:
            self.withdraw(page.url)
            known = replace(known, reason=f"not kept: {refusal}")
        elif form == "unwanted":
            known = replace(known, reason=f"not kept: no text in {page.declared_type[:80] or 'it'}")
        else:
            known = self._store_page(page, known, () if tree is None else story_of(tree, page.url))
        if page.cut in ("", "length"):  # What a slow or broken connection cut short is fetched whole next time.
            known = replace(known, etag=page.header("etag"), modified=page.header("last-modified"), stamp=stamp)
        return replace(known, reason=known.reason + _CUTS[page.cut], links=[] if "nofollow" in told else links)

    def _store_page(self, page: Page, known: Known, story: tuple[str, ...]) -> Known:
        item, body = item_id(page.url), hashlib.sha256(page.body).hexdigest()[:32]
        kept = replace(known, item=item, body=body, digest=digest(story) if story else body)
        twins = {each.item: each for each in self._ledger.holding(kept.digest) if each.item in self._store}
        own = twins.pop(item, None)
        if page.url in story[:1]:  # Viewers are sent to the canonical address, and not to a copy that came first.
            for twin in twins.values():
                self._ledger.note(self._as_copy(twin, kept))
        elif twins:
            return self._as_copy(known, twins[min(twins)])
        if own and own.body == body:
            return replace(kept, reason="unchanged")
        old = self._ledger.known(page.url)
        if page.cut not in ("", "length") and old and old.item in self._store and (old.etag or old.modified):
            return replace(known, reason="the earlier copy stays", item=item, body=old.body, digest=old.digest)
        # The parser finds the rest of the metadata. An entry's address is its link, which the parser knows too.
        metadata = {} if "#" in page.url else {"url": page.url}
        new = self._store.add(Item(item, PAGE, metadata, {"url": page.url}), [page.to_layer()])
        self._added(item)
        return replace(kept, reason="new" if new else "changed")

    def _as_copy(self, copy: Known, original: Known) -> Known:
        self.withdraw(copy.url)
        return replace(copy, reason=f"the same as {original.url}", item="", twin=original.item)

    def withdraw(self, url: str) -> None:
        if item_id(url) in self._store:
            self._store.remove(item_id(url))

    def still_has(self, known: Known) -> bool:
        """Whether all that came of the URL is still there, so that it need only be fetched if it has changed."""
        return all(item in self._store for item in (known.item, known.twin) if item)
