"""Works through a crawl: one task for each host, and every step in the ledger."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from http.client import responses

from msgspec.structs import replace

from sidecue_analysis.crawl.addresses import canonical, host_of, origin_of, site_of, within
from sidecue_analysis.crawl.archiver import Archiver
from sidecue_analysis.crawl.ledger import Known, Ledger, Link, Status, Visit
from sidecue_analysis.crawl.page import MAX_BODY
from sidecue_analysis.crawl.politeness import BUSY, REDIRECTS, PoliteClient
from sidecue_analysis.crawl.web import Failure, Reply, Web
from sidecue_analysis.store import digest
from sidecue_core.errors import Warn

ATTEMPTS = 3
MAX_REDIRECTS = 10
HOSTS_AT_ONCE = 16


@dataclass(frozen=True, kw_only=True)
class Order:
    """What to crawl. The URLs are canonical. With no `scope`, links are followed within each URL's own site."""

    urls: tuple[str, ...]
    scope: tuple[str, ...] = ()
    depth: int = 3
    max_urls: int = 10_000
    rate: float = 1.0
    timeout: float = 30.0
    max_size: int = MAX_BODY
    contact: str = ""
    may_be_private: bool = True
    """Whether the URLs themselves may be at private addresses. What they lead to never may."""

    @property
    def name(self) -> str:
        """Orders that lead to the same pages are one crawl, and either resumes it."""
        return digest([sorted(self.urls), sorted(self.scope), self.depth])


def crawl(order: Order, ledger: Ledger, archiver: Archiver, warn: Warn, tick: Callable[[Known], None]) -> None:
    """Run a crawl to its end, from where it was stopped. `tick` is told of each URL that is settled."""

    async def run() -> None:
        trusted = [*order.urls, *order.scope] if order.may_be_private else []
        async with aclosing(Web(trusted, order.contact, order.timeout)) as web:
            await _Crawl(order, ledger, archiver, PoliteClient(web, ledger, 1 / order.rate), warn, tick).run()

    asyncio.run(run())


class _Crawl:
    def __init__(
        self,
        order: Order,
        ledger: Ledger,
        archiver: Archiver,
        client: PoliteClient,
        warn: Warn,
        tick: Callable[[Known], None],
    ) -> None:
        self._order, self._name = order, order.name
        self._ledger, self._archiver, self._client = ledger, archiver, client
        self._warn, self._tick = warn, tick
        if not ledger.hosts_left(self._name):  # It was killed after its last visit.
            ledger.end(self._name)
        self._room = order.max_urls - ledger.planned(self._name)
        self._full = False
        self._slots = asyncio.Semaphore(HOSTS_AT_ONCE)
        self._tasks = asyncio.TaskGroup()
        self._busy: set[str] = set()

    async def run(self) -> None:
        try:
            async with self._tasks:
                self._plan([Visit(Link(url), host_of(url), site_of(url), named=True) for url in self._order.urls])
                for host in self._ledger.hosts_left(self._name):
                    self._start(host)
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        self._ledger.end(self._name)

    def _plan(self, visits: list[Visit], done: str = "") -> None:
        added, left_out = self._ledger.plan(self._name, visits, self._room, done)
        self._room -= added
        if left_out and not self._full:
            self._full = True
            self._warn(f"the crawl has reached its {self._order.max_urls:,} URLs, and further ones are left out")
        for host in {visit.host for visit in visits}:
            self._start(host)

    def _start(self, host: str) -> None:
        if host not in self._busy:
            self._busy.add(host)
            self._tasks.create_task(self._work_through(host))

    async def _work_through(self, host: str) -> None:
        async with self._slots:
            while visit := self._ledger.next_visit(self._name, host):
                await asyncio.sleep(visit.due - time.time())
                try:
                    known, following = await self._visit(visit)
                except Failure as failure:
                    known, following = self._failed(visit.link.url, failure), []
                    if failure.soon and visit.attempts + 1 < ATTEMPTS:
                        later = replace(visit, attempts=visit.attempts + 1, due=time.time() + 2**visit.attempts)
                        self._ledger.postpone(self._name, later)
                        continue
                self._plan(following, done=visit.link.url)
                self._tick(known)
            self._busy.remove(host)

    def _failed(self, url: str, failure: Failure) -> Known:
        status: Status = "passing" if failure.passing else "permanent"
        known = replace(self._ledger.known(url) or Known(url, status, ""), status=status, reason=str(failure))
        self._ledger.note(known)
        return known

    async def _visit(self, visit: Visit) -> tuple[Known, list[Visit]]:
        link = visit.link
        old = self._ledger.known(link.url)
        old = old if old and self._archiver.still_has(old) else None
        if old and link.stamp and (old.status, old.stamp) == ("fetched", link.stamp):
            known = self._unchanged(old, link)
        else:
            asked = {"If-None-Match": old.etag, "If-Modified-Since": old.modified} if old else {}
            asked = {name: value for name, value in asked.items() if value and value.isprintable()}
            reply = await self._client.get(link.url, asked, self._order.max_size)
            if reply.status in REDIRECTS:
                return self._redirected(visit, reply)
            if reply.status == 304 and old:
                known = self._unchanged(old, link)
            else:
                self._check(reply)
                page = replace(reply.page, listed=link.metadata)
                known = await asyncio.to_thread(self._archiver.keep, page, link.stamp)
        links = known.links
        if visit.named and link.role == "link" and link.url == f"{origin_of(link.url)}/":
            links = [*links, *(Link(url) for url in await self._client.sitemaps(link.url))]
        return known, list(self._following(visit, links))

    def _unchanged(self, old: Known, link: Link) -> Known:
        reason = "unchanged" if old.item or old.status != "fetched" else old.reason
        known = replace(old, status="fetched", reason=reason, stamp=link.stamp or old.stamp)
        self._ledger.note(known)
        return known

    def _check(self, reply: Reply) -> None:
        if reply.status == 410:
            self._archiver.withdraw(reply.page.url)
        if not 200 <= reply.status < 300:
            reason = f"HTTP {reply.status} {responses.get(reply.status, '')}".strip()
            raise Failure(reason, soon=reply.status >= 500 or reply.status in BUSY)

    def _redirected(self, visit: Visit, reply: Reply) -> tuple[Known, list[Visit]]:
        url, location = visit.link.url, reply.page.header("location")
        target, via = location and canonical(location, url), (*visit.via, url)
        if not target:
            raise Failure(f"redirects to {location[:80]!r}, which is no http or https address")
        if target in via or len(via) > MAX_REDIRECTS:
            failure = Failure("a loop of redirects" if target in via else f"more than {MAX_REDIRECTS} redirects")
            for earlier in visit.via:
                self._failed(earlier, failure)
            raise failure
        if not (visit.named or self._in_scope(target, visit)):
            raise Failure(f"redirects out of the scope, to {target}")
        if reply.status in (301, 308):  # The page would otherwise be in the archive under both addresses.
            self._archiver.withdraw(url)
        known = Known(url, "fetched", f"redirects to {target}")
        self._ledger.note(known)
        site = site_of(target) if visit.named else visit.site
        link = replace(visit.link, url=target)
        return known, [Visit(link, host_of(target), site, visit.depth, visit.named, via)]

    def _following(self, visit: Visit, links: list[Link]) -> Iterator[Visit]:
        """A list that the operator named brings what it lists, from any site, and nothing that those pages link to."""
        for link in links:
            host = host_of(link.url)
            if link.role == "listed" and visit.named:
                if not self._order.scope or within(link.url, self._order.scope):
                    yield Visit(link, host, visit.site, self._order.depth, named=True)
            elif link.role == "nested":
                if visit.named or site_of(link.url) == visit.site:
                    yield Visit(link, host, visit.site, visit.depth, visit.named)
            elif link.role == "listed":
                if self._in_scope(link.url, visit):
                    yield Visit(link, host, visit.site, visit.depth)
            elif visit.depth < self._order.depth and self._in_scope(link.url, visit):
                yield Visit(link, host, visit.site, visit.depth + 1)

    def _in_scope(self, url: str, visit: Visit) -> bool:
        return within(url, self._order.scope) if self._order.scope else site_of(url) == visit.site
