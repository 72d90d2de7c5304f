"""Puts a journalist's file or web address into the archive, and tells how far its analysis has come.

All of it blocks, and so runs in a child process.
"""

import hashlib
import time
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from msgspec import Struct

from sidecue_analysis import crawl
from sidecue_analysis.document import PAGE
from sidecue_analysis.ingest import Extras, form_of, ingest
from sidecue_analysis.media import probe
from sidecue_analysis.store import Item, NoSuchItem, Store
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB, read_bytes
from sidecue_server.desk.analysing import backlog
from sidecue_server.desk.database import open_database
from sidecue_server.desk.messages import Addition, ArchiveState

MAX_DOCUMENT_BYTES = 10 * MIB
MAX_PAGES = 20
ADDITIONS_SHOWN = 8
SHOWN_SECONDS = 24 * 3600

_DOCUMENTS = {".pdf": "application/pdf", ".docx": "application/octet-stream", ".html": "text/html", ".htm": "text/html"}


class Added(Struct):
    items: list[str]
    warnings: list[str]


def add_file(store: Store, data: Path, path: Path, name: str) -> Added:
    """`path` is a temporary file. A recording is moved into the data folder, since the archive only points to it."""
    warnings, kept = list[str](), path
    try:
        if path.suffix in _DOCUMENTS:
            item = _add_document(store, path, name)
        else:
            kept = _kept_recording(path, data) if form_of(path) == "media" else path
            item = ingest(store, kept, Extras(name=name, urgent=True), warnings.append)[0].id
    except SidecueError as error:
        raise SidecueError(str(error).replace(str(kept), name)) from error
    _note(data, [item])
    return Added([item], [warning.replace(str(kept), name) for warning in warnings[:5]])


def _kept_recording(path: Path, data: Path) -> Path:
    """Its name comes from its content, so a recording that is added twice is kept once."""
    probe(path)
    with path.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:16] + path.suffix
    folder = data / "desk" / "media"
    folder.mkdir(parents=True, exist_ok=True)
    return path.replace(folder / name)


def _add_document(store: Store, path: Path, name: str) -> str:
    """It is stored as a fetched page is, so that the same parser reads it."""
    crawl.need_extra("Reading PDF, Word and HTML files")
    body = read_bytes(path, MAX_DOCUMENT_BYTES)
    headers = [("Content-Type", _DOCUMENTS[path.suffix])]
    page = crawl.Page(f"file:///{quote(name)}", datetime.now(UTC).isoformat(timespec="seconds"), headers, body)
    item = Item(hashlib.sha256(body).hexdigest()[:16], PAGE, {}, {"file": name})
    if item.id not in store:
        store.add(item, [page.to_layer()], urgent=True)
    return item.id


def add_address(store: Store, data: Path, typed: str, may_be_private: bool) -> Added:
    """Fetch a page, or the first pages that a feed or a sitemap lists, as the crawler would."""
    crawl.need_extra("Adding a web page")
    url = crawl.typed_url(typed)
    order = crawl.Order(urls=(url,), depth=0, max_urls=MAX_PAGES, may_be_private=may_be_private)
    items, warnings, outcomes = list[str](), list[str](), list[crawl.Known]()
    with closing(crawl.Ledger(data / "crawl.sqlite")) as ledger:
        crawl.crawl(order, ledger, crawl.Archiver(store, ledger, items.append), warnings.append, outcomes.append)
    items = list(dict.fromkeys([*items, *filter(None, (known.item or known.twin for known in outcomes))]))
    if not items:
        raise SidecueError(f"nothing was added: {outcomes[-1].reason if outcomes else 'it has no page'}", file=url)
    _note(data, items)
    return Added(items, [*warnings, *(f"{one.url}: {one.reason}" for one in outcomes if one.status != "fetched")][:5])


def _note(data: Path, items: list[str]) -> None:
    with closing(open_database(data)) as database, database.transaction(write=True) as db:
        db.execute("DELETE FROM additions WHERE added < ?", (round(time.time() - SHOWN_SECONDS) * 1000,))
        db.executemany("REPLACE INTO additions VALUES (?, ?)", [(item, round(time.time() * 1000)) for item in items])


def archive_state(store: Store, data: Path, index_queue: str) -> ArchiveState:
    with closing(open_database(data)) as database:
        query = "SELECT item FROM additions WHERE added > ? ORDER BY added DESC LIMIT ?"
        recent = database.rows(query, round(time.time() - SHOWN_SECONDS) * 1000, ADDITIONS_SHOWN)
    outside = {name for name, queue in store.queues.declared().items() if queue.outside}
    additions = []
    for (id,) in recent:
        with suppress(NoSuchItem):
            item, tasks = store.item(id), [task for task in store.tasks(id) if task.queue not in outside]
            steps = [task for task in tasks if task.queue != index_queue]
            share = sum(task.state == "done" for task in tasks) / len(tasks) if steps else 0
            name = item.original.get("file") or item.original.get("url") or item.title
            progress = next((task.progress for task in tasks if task.state == "running" and task.progress), "")
            problem = next((task.reason for task in tasks if task.state == "failed"), "")
            additions.append(Addition(id, name, share, progress, problem))
    return ArchiveState(store.size(), backlog(store, index_queue).items, additions)
