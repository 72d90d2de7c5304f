"""Add sites, sitemaps, feeds and WARC files to the archive.

It prints the id of each item that is new or has changed. `sidecue worker` then parses and analyses them.
"""

from __future__ import annotations

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli.backends import open_store
from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import printable, say, warn
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.crawl import Archiver, Known, Ledger, Order

PROGRESS_SECONDS = 10
FAILURES_SHOWN = 20

_TIMES = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_SIZES = {"": 1, "b": 1} | {unit + rest: 1 << bits for unit, bits in (("k", 10), ("m", 20)) for rest in ("", "b", "ib")}
_PLAIN = {"": 1}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", metavar="URL", nargs="*", help="a site, a page, a sitemap or a feed, or the path of a WARC file")
    add("--scope", metavar="PREFIX", action="append", default=[], help="follow only links that start so (repeatable)")
    add("--depth", metavar="N", type=_amount(_PLAIN, 0, 100, "0 to 100"), help="links to follow in a row (default: 3)")
    most = _amount(_PLAIN, 1, 1e7, "1 to 10000000")
    add("--max-urls", metavar="N", type=most, help="the most URLs in one crawl (default: 10000)")
    rate = _amount(_PLAIN, 1 / 300, 1000, "0.004 to 1000 requests a second")
    add("--rate", metavar="N", type=rate, help="the most requests a second to one host (default: 1)")
    timeout = _amount(_TIMES, 0.1, 3600, "0.1 to 3600 seconds")
    add("--timeout", metavar="SECONDS", type=timeout, help="the time for one whole reply (default: 30)")
    size = _amount(_SIZES, 1 << 10, 10 << 20, "a size from 1K to 10M")
    add("--max-size", metavar="SIZE", type=size, help="cut a body here, such as 500K (default: 10M)")
    add("--contact", metavar="ADDRESS", default="", help="a URL or an e-mail address of yours, for the User-Agent")
    every = _amount(_TIMES, 1, 31 * 86400, "a time from 1s to 31d, such as 30m")
    add("--every", metavar="TIME", type=every, help="crawl again and again, such as every 30m or 6h")
    add("--status", action="store_true", help="fetch nothing, and list each URL's status (those under URL, if given)")
    add("--json", action="store_true", help="with --status: a JSON object a line")


def _amount(units: dict[str, int], least: float, most: float, expected: str) -> Callable[[str], float]:
    def read(text: str) -> float:
        # A comma before three digits could be either a decimal point or a separator of thousands.
        found = re.fullmatch(r"(\d{1,12}(?:\.\d+|,\d\d?)?|\.\d+) ?([a-z]*)", text.strip().lower()[:60])
        if (
            found
            and found[2] in units
            and least <= (value := float(found[1].replace(",", ".")) * units[found[2]]) <= most
        ):
            return value
        raise argparse.ArgumentTypeError(f"expected {expected}, got {text[:60]!r}")

    return read


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.crawl import need_extra

    need_extra("Crawling")
    from sidecue_analysis.crawl import Archiver, Ledger

    if args.json and not args.status:
        raise SidecueError("this goes with --status", place="--json")
    if not (args.sources or args.status):
        raise SidecueError("expected the URL of a site, a sitemap or a feed, or a WARC file")
    files = [Path(each) for each in args.sources if "://" not in each and not args.status and _is_file(each)]
    order = _order(args, [each for each in args.sources if Path(each) not in files])
    with closing(Ledger(data_folder(args) / "crawl.sqlite")) as ledger:
        if args.status:
            return _list(ledger, order.urls, as_json=args.json)
        with open_store(args) as store:
            archiver = Archiver(store, ledger, lambda item: print(item, flush=True))
            for path in files:
                _import(path, order, ledger, archiver)
            return _repeat(order, ledger, archiver, args.every) if order.urls else 0


def _is_file(source: str) -> bool:
    return bool(re.search(r"(?i)\.warc(\.gz)?$", source)) or (len(source) < 250 and Path(source).is_file())


def _order(args: argparse.Namespace, urls: list[str]) -> Order:
    from sidecue_analysis.crawl import Order, typed_url

    if not re.fullmatch(r"[ -'*-~]{0,200}", args.contact):
        raise SidecueError("expected up to 200 ASCII characters, without brackets", place="--contact")
    return Order(
        urls=tuple(dict.fromkeys(map(typed_url, urls))),
        scope=tuple(map(typed_url, args.scope)),
        depth=Order.depth if args.depth is None else int(args.depth),
        max_urls=int(args.max_urls or Order.max_urls),
        rate=args.rate or Order.rate,
        timeout=args.timeout or Order.timeout,
        max_size=int(args.max_size or Order.max_size),
        contact=args.contact,
    )


def _import(path: Path, order: Order, ledger: Ledger, archiver: Archiver) -> None:
    from sidecue_analysis.crawl import read_warc, within

    reasons: Counter[str] = Counter()
    for page in read_warc(path, order.max_size, warn):
        old = ledger.known(page.url)
        if order.scope and not within(page.url, order.scope):
            reasons["out of the scope"] += 1
        elif old and old.fetched > page.fetched and archiver.still_has(old):
            reasons["older than the archive's"] += 1
        else:
            reasons[_outcome(archiver.keep(page))] += 1
    say(f"{path}: {_counted(reasons) or 'no pages'}")


def _repeat(order: Order, ledger: Ledger, archiver: Archiver, every: float | None) -> int:
    from sidecue_analysis.store import Unavailable

    while every:
        started = time.monotonic()
        try:
            _crawl_once(order, ledger, archiver)
        except Unavailable as error:
            warn(f"{error}. The next round goes on from here")
        time.sleep(max(started + every - time.monotonic(), 0))
    return _crawl_once(order, ledger, archiver)


def _crawl_once(order: Order, ledger: Ledger, archiver: Archiver) -> int:
    from sidecue_analysis.crawl import crawl

    outcomes: Counter[str] = Counter()
    reported = time.monotonic()

    def tick(known: Known) -> None:
        nonlocal reported
        outcomes[_outcome(known)] += 1
        if known.status != "fetched" and outcomes["failed"] + outcomes["failed for now"] <= FAILURES_SHOWN:
            warn(f"{known.url}: {known.reason}")
        if time.monotonic() - reported > PROGRESS_SECONDS:
            reported = time.monotonic()
            say(f"So far: {_counted(outcomes)}")

    resumed = bool(ledger.hosts_left(order.name))
    if resumed:
        say("Resuming a crawl that was stopped.")
    crawl(order, ledger, archiver, warn, tick)
    say(f"Crawled: {_counted(outcomes)}. `sidecue crawl --status` has each URL, and `sidecue worker` parses the pages.")
    return 0 if resumed or outcomes.keys() - {"failed", "failed for now", "redirected"} else 2


def _outcome(known: Known) -> str:
    if known.status != "fetched":
        return "failed" if known.status == "permanent" else "failed for now"
    if known.item:
        return known.reason.partition(",")[0]
    words = {"redirects": "redirected", "not kept": "not kept", "the same": "duplicate", "a ": "feeds and sitemaps"}
    return next((word for start, word in words.items() if known.reason.startswith(start)), known.reason)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{what}: {count:,}" for what, count in counts.most_common())


def _list(ledger: Ledger, prefixes: tuple[str, ...], *, as_json: bool) -> int:
    import msgspec

    from sidecue_analysis.crawl import within

    for known in ledger.everything():
        if not prefixes or within(known.url, prefixes):
            row = {name: getattr(known, name) or None for name in ("url", "status", "reason", "item", "checked")}
            line = f"{known.status:9}  {known.item or '-':16}  {known.url}  {known.reason}"
            print(msgspec.json.encode(row).decode() if as_json else printable(line))
    return 0
