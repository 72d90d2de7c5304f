"""What the crawler remembers: each URL's status, the work left in each crawl, and when each host is free."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from sidecue_core.database import Database, Schema

Status = Literal["fetched", "passing", "permanent"]

_SCHEMA = """
CREATE TABLE urls (url TEXT PRIMARY KEY, digest TEXT NOT NULL, known BLOB NOT NULL);
CREATE INDEX urls_digest ON urls (digest);
CREATE TABLE visits (
    crawl TEXT, url TEXT, host TEXT, depth INTEGER, due REAL, done INTEGER, visit BLOB, PRIMARY KEY (crawl, url));
CREATE INDEX visits_left ON visits (crawl, host, due, depth) WHERE NOT done;
CREATE TABLE hosts (host TEXT PRIMARY KEY, free REAL NOT NULL)
"""


class Link(Struct, frozen=True, omit_defaults=True):
    """A `listed` page is in a sitemap or a feed, whose `stamp` changes when the page does.

    A `nested` sitemap is in an index of sitemaps.
    """

    url: str
    role: Literal["link", "listed", "nested"] = "link"
    stamp: str = ""
    metadata: dict[str, Any] = {}


class Known(Struct, frozen=True, omit_defaults=True):
    """The last that was seen of a URL. `links` are kept, since they are followed even when it has not changed."""

    url: str
    status: Status
    reason: str
    checked: str = ""
    item: str = ""
    twin: str = ""
    """The item of another URL, which has the same page."""
    fetched: str = ""
    body: str = ""
    digest: str = ""
    """`body` is a hash of the bytes, and this one is shared by the copies of a page."""
    etag: str = ""
    modified: str = ""
    stamp: str = ""
    links: list[Link] = []


class Visit(Struct, frozen=True, omit_defaults=True):
    """A URL in one crawl. It is `named` if the operator gave it, or gave the list that has it, or it is their redirect.

    `site` is where its links may lead when no scope is given, and `via` has the URLs that redirected to it.
    """

    link: Link
    host: str
    site: str
    depth: int = 0
    named: bool = False
    via: tuple[str, ...] = ()
    attempts: int = 0
    due: float = 0


class Ledger:
    def __init__(self, path: Path) -> None:
        self._database = Database(path, Schema([_SCHEMA], durable=False))

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._database.transaction() as connection:
            return connection.execute(query, values).fetchall()

    def _write(self, query: str, *values: object) -> None:
        with self._database.transaction(write=True) as connection:
            connection.execute(query, values)

    def _known(self, where: str, *values: object) -> list[Known]:
        rows = self._rows(f"SELECT known FROM urls WHERE {where}", *values)
        return [msgspec.json.decode(row[0], type=Known) for row in rows]

    def known(self, url: str) -> Known | None:
        return next(iter(self._known("url = ?", url)), None)

    def holding(self, digest: str) -> list[Known]:
        """The URLs whose item is a copy of this page."""
        return self._known("digest = ?", digest)

    def everything(self) -> Iterator[Known]:
        after = ""
        while page := self._known("url > ? ORDER BY url LIMIT 200", after):
            yield from page
            after = page[-1].url

    def note(self, known: Known) -> None:
        known = msgspec.structs.replace(known, checked=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
        digest = known.digest if known.item else ""
        self._write("REPLACE INTO urls VALUES (?, ?, ?)", known.url, digest, msgspec.json.encode(known))

    def plan(self, crawl: str, visits: Iterable[Visit], room: int, done: str = "") -> tuple[int, int]:
        """Add up to `room` visits and finish the one to `done`, atomically. Returns how many were added and left out.

        A URL is visited once in a crawl, at the least depth at which it was found by then.
        """
        added = left_out = 0
        with self._database.transaction(write=True) as connection:
            connection.execute("UPDATE visits SET done = 1, visit = NULL WHERE crawl = ? AND url = ?", (crawl, done))
            for visit in visits:
                key = (crawl, visit.link.url)
                old = connection.execute("SELECT depth, done FROM visits WHERE crawl = ? AND url = ?", key).fetchone()
                if old is None and added >= room:
                    left_out += 1
                elif old is None or (visit.depth < old[0] and not old[1]):
                    added += old is None
                    row = (*key, visit.host, visit.depth, msgspec.json.encode(visit))
                    connection.execute("REPLACE INTO visits VALUES (?, ?, ?, ?, 0, 0, ?)", row)
        return added, left_out

    def postpone(self, crawl: str, visit: Visit) -> None:
        query = "UPDATE visits SET due = ?, visit = ? WHERE crawl = ? AND url = ?"
        self._write(query, visit.due, msgspec.json.encode(visit), crawl, visit.link.url)

    def next_visit(self, crawl: str, host: str) -> Visit | None:
        query = "SELECT visit FROM visits WHERE crawl = ? AND host = ? AND NOT done ORDER BY due, depth LIMIT 1"
        return next((msgspec.json.decode(row[0], type=Visit) for row in self._rows(query, crawl, host)), None)

    def hosts_left(self, crawl: str) -> list[str]:
        return [row[0] for row in self._rows("SELECT DISTINCT host FROM visits WHERE crawl = ? AND NOT done", crawl)]

    def planned(self, crawl: str) -> int:
        return int(self._rows("SELECT count(*) FROM visits WHERE crawl = ?", crawl)[0][0])

    def end(self, crawl: str) -> None:
        self._write("DELETE FROM visits WHERE crawl = ?", crawl)

    def take_turn(self, host: str, gap: float) -> float:
        """The seconds until the host is free. If it is free now, that is 0, and it is taken for `gap` seconds."""
        with self._database.transaction(write=True) as connection:
            row, now = connection.execute("SELECT free FROM hosts WHERE host = ?", (host,)).fetchone(), time.time()
            if row and row[0] > now:
                return float(row[0] - now)
            connection.execute("REPLACE INTO hosts VALUES (?, ?)", (host, now + gap))
        return 0

    def hold(self, host: str, until: float) -> None:
        self._write(
            "INSERT INTO hosts VALUES (?, ?) ON CONFLICT DO UPDATE SET free = max(free, excluded.free)", host, until
        )

    def close(self) -> None:
        self._database.close()
