"""Requests as a site wants them: by its robots.txt, one at a time, spaced out, and not before its Retry-After."""

import asyncio
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

from protego import Protego

from sidecue_analysis.crawl.addresses import canonical, host_of, origin_of
from sidecue_analysis.crawl.ledger import Ledger
from sidecue_analysis.crawl.web import ROBOT, Failure, Reply, Web

MAX_WAIT_SECONDS = 300
MAX_HOLD_SECONDS = 7 * 86400
MAX_ROBOTS = 512 << 10
ROBOTS_SECONDS = 86400
REDIRECTS = (301, 302, 303, 307, 308)
BUSY = (408, 425, 429)

_ROBOTS_REDIRECTS = 5
_ROBOTS_ATTEMPTS = 2
_AGENT = re.compile(r"(?<![^\r\n])[ \t]*user[- ]?agent[ \t:]+([a-z_-]+)[^\r\n]*", re.IGNORECASE)


class PoliteClient:
    """The times at which hosts are free are in the ledger, so they hold across crawls and processes."""

    def __init__(self, web: Web, ledger: Ledger, gap: float) -> None:
        self._web, self._ledger = web, ledger
        self._gaps: defaultdict[str, float] = defaultdict(lambda: gap)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._robots: dict[str, tuple[float, Protego | Failure]] = {}

    async def get(self, url: str, headers: Mapping[str, str], limit: int) -> Reply:
        if not (await self._rules(url)).can_fetch(url, ROBOT):
            raise Failure("robots.txt forbids it")
        return await self._in_turn(url, headers, limit)

    async def sitemaps(self, url: str) -> list[str]:
        return [found for each in (await self._rules(url)).sitemaps if (found := canonical(each, url))]

    async def _rules(self, url: str) -> Protego:
        origin = origin_of(url)
        if origin not in self._robots or self._robots[origin][0] < time.time() - ROBOTS_SECONDS:
            self._robots[origin] = time.time(), await self._read_rules(origin)
        rules = self._robots[origin][1]
        if isinstance(rules, Failure):
            raise rules.with_traceback(None)
        return rules

    async def _read_rules(self, origin: str, attempt: int = 1) -> Protego | Failure:
        """RFC 9309: a robots.txt that is absent allows everything, and one that is out of reach allows nothing."""
        try:
            rules = Protego.parse(_AGENT.sub(_exact_agent, await self._robots_text(f"{origin}/robots.txt")))
        except Failure as failure:
            if failure.soon and attempt < _ROBOTS_ATTEMPTS:
                return await self._read_rules(origin, attempt + 1)
            return Failure(f"robots.txt: {failure}", passing=True) if failure.passing else failure
        host, rate = host_of(origin), rules.request_rate(ROBOT)
        asked = max(rules.crawl_delay(ROBOT) or 0, rate.seconds / rate.requests if rate and rate.requests else 0)
        self._gaps[host] = min(max(self._gaps[host], asked), MAX_HOLD_SECONDS)
        self._ledger.hold(host, time.time() + self._gaps[host])
        return rules

    async def _robots_text(self, url: str) -> str:
        for _ in range(_ROBOTS_REDIRECTS + 1):
            reply = await self._in_turn(url, {}, MAX_ROBOTS)
            if reply.status >= 500 or reply.status in BUSY:
                raise Failure(f"HTTP {reply.status}", soon=True)
            if reply.page.cut not in ("", "length"):
                raise Failure("it arrived only in part", soon=True)
            if reply.status not in REDIRECTS or not (target := canonical(reply.page.header("location"), url)):
                return reply.page.body.decode("utf-8-sig", errors="replace")
            url = target
        return ""

    async def _in_turn(self, url: str, headers: Mapping[str, str], limit: int) -> Reply:
        host = host_of(url)
        async with self._turns[host]:
            while wait := self._ledger.take_turn(host, self._gaps[host]):
                if wait > MAX_WAIT_SECONDS:
                    raise Failure(f"the host asks to be left alone for {wait:,.0f} s", passing=True)
                await asyncio.sleep(wait)
            asked = 0.0
            try:
                reply = await self._web.get(url, headers, limit)
                asked = retry_after(reply.page.header("retry-after"), time.time()) if reply.status >= 300 else 0
                return reply
            finally:
                self._ledger.hold(host, time.time() + max(self._gaps[host], asked))


def _exact_agent(line: re.Match[str]) -> str:
    """RFC 9309 matches the whole product token. Protego would obey `side`, and not `Sidecue/1.0`."""
    return f"User-agent: {ROBOT if line[1].lower() == ROBOT.lower() else 'another'}"


def retry_after(value: str, now: float) -> float:
    """The seconds that the header asks for, as a number or a date."""
    try:
        if value.strip().isdecimal():
            return min(float(value), MAX_HOLD_SECONDS)
        date = parsedate_to_datetime(value)
        return min(max(date.replace(tzinfo=date.tzinfo or UTC).timestamp() - now, 0), MAX_HOLD_SECONDS)
    except (ValueError, OverflowError):
        return 0
