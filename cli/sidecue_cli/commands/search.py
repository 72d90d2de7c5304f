"""Search the archive's items and their timed segments."""

from __future__ import annotations

import argparse
import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sidecue_cli.backends import open_index, open_store
from sidecue_cli.terminal import printable
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_analysis.search import Found


def configure(parser: argparse.ArgumentParser) -> None:
    # A query may start with a dash. argparse takes what looks like a negative number for a value, so widen that.
    parser._negative_number_matcher = re.compile(r"-(?!-[a-z]|h$)")
    add = parser.add_argument
    add("words", metavar="QUERY", nargs="*", help='words and "quoted phrases", which must all match')
    add("--filter", metavar="FACET=VALUE", action="append", default=[], help="such as entity=Kenya or language=de")
    add("--since", metavar="DATE", default="", help="from this year, month or day")
    add("--until", metavar="DATE", default="", help="up to and including this year, month or day")
    add("--segments", action="store_true", help="find timed segments, not whole items")
    add("--similar", metavar="ID", help="find items like this one")
    add("--facets", action="store_true", help="count the matches by entity, type, source, genre and so on")
    add("--sort", choices=("relevance", "newest", "oldest"), default="relevance")
    add("--limit", metavar="N", type=int, default=10, help="how many hits (default: 10)")
    add("--offset", metavar="N", type=int, default=0, help="how many hits to skip")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    import msgspec

    from sidecue_analysis.search import FACETS, Found, Query, parse_filter

    query = Query(
        text=" ".join(args.words),
        filters=[parse_filter(each) for each in args.filter],
        since=args.since,
        until=args.until,
        segments=args.segments,
        sort=args.sort,
        limit=args.limit,
        offset=args.offset,
        facets=FACETS if args.facets else (),
    )
    with open_index(args) as index:
        if args.similar:
            if query != Query(filters=[], limit=args.limit):
                raise SidecueError("this takes no query, and no option but --limit and --json", place="--similar")
            with open_store(args) as store:
                hits = index.similar(store.results(args.similar).text, without=args.similar, limit=args.limit)
            found = Found(hits, len(hits))
        else:
            found = index.search(query)
    print(msgspec.json.encode(found).decode() if args.json else printable("\n".join(_lines(found))))
    return 0


def _lines(found: Found) -> Iterator[str]:
    for hit in found.hits:
        yield "  ".join(filter(None, [hit.id, hit.title, hit.date, hit.source]))
        for moment in hit.segments or [hit]:
            marked = html.unescape(re.sub("</?mark>", "*", moment.highlight))
            if marked:
                yield f"    {moment.link}  {marked}" if moment.link else f"    {marked}"
    yield f"{len(found.hits):,} of {found.total:,}" if found.total else "Nothing found"
    about = "about " if found.estimated else ""
    for facet, counts in found.facets.items():
        if counts:
            yield f"{facet}: " + ", ".join(f"{each.label} ({about}{each.count:,})" for each in counts)
