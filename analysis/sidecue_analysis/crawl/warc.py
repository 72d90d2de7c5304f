"""Pages from and to WARC files."""

import io
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, cast, get_args

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException
from warcio.warcwriter import WARCWriter

from sidecue_analysis.crawl.addresses import canonical
from sidecue_analysis.crawl.page import ENTRY, Cut, Page, lasting_headers
from sidecue_core.errors import SidecueError, Warn, locate


def read_warc(path: Path, limit: int, warn: Warn) -> Iterator[Page]:
    """The successful responses and the resources that have a web address."""
    left_out: Counter[str] = Counter()
    number = 0
    try:
        with path.open("rb") as file:
            for record in ArchiveIterator(file):
                if record.format != "warc":  # warcio takes any line of five words for an ARC record.
                    raise ValueError(record.format)
                if record.rec_type in ("response", "resource"):
                    if isinstance(page := _page(record, limit), Page):
                        yield page
                    else:
                        left_out[page] += 1
                number += 1
    except OSError as error:
        raise SidecueError(f"cannot be read: {error.strerror}", file=path) from error
    except (ArchiveLoadFailed, StatusAndHeadersParserException, EOFError, AttributeError, ValueError) as error:
        cause = "expected a WARC record"
        if "non-chunked gzip" in str(error):
            cause = "it is compressed as a whole, not record by record: unzip it first"
        raise SidecueError(cause, file=path, place=f"record {number + 1}") from error
    if not number:
        raise SidecueError("expected a WARC file, and this has no records", file=path)
    for reason, count in left_out.items():
        warn(locate(f"left out {count:,} {reason}", file=path))


def _page(record: Any, limit: int) -> Page | str:
    about = record.rec_headers
    written = about.get_header("WARC-Target-URI", "")
    if not (url := canonical(written)):
        return "records with no web address"
    if record.rec_type == "resource":
        headers = [("Content-Type", about.get_header("Content-Type", ""))]
        url += "#" + written.partition("#")[2][:64] if headers[0][1] == ENTRY else ""
    elif record.http_headers and record.http_headers.get_statuscode() == "200":
        headers = record.http_headers.headers
    else:
        return "redirects and errors"
    body = record.content_stream().read(limit + 1)
    cut = "length" if len(body) > limit else about.get_header("WARC-Truncated", "")
    if not cut and not record.raw_stream.read(1 << 16) and record.length and record.raw_stream.limit:
        cut = "disconnect"  # The file ends within this record.
    date = about.get_header("WARC-Date", "")[:19] + "Z"
    return Page(
        url, date, lasting_headers(headers), body[:limit], cast(Cut, cut) if cut in get_args(Cut) else "unspecified"
    )


class Writer:
    def __init__(self, file: BinaryIO, *, compressed: bool) -> None:
        self._writer = WARCWriter(file, gzip=compressed, warc_version="1.1")
        software = {"software": f"Sidecue/{version('sidecue')}"}
        self._writer.write_record(self._writer.create_warcinfo_record("", software))

    def page(self, page: Page, item: str) -> None:
        about = {"WARC-Date": page.fetched, "Sidecue-Item": item} | ({"WARC-Truncated": page.cut} if page.cut else {})
        if page.declared_type == ENTRY:
            self._write(page.url, "resource", page.body, warc_content_type=ENTRY, warc_headers_dict=about)
        else:
            headers = StatusAndHeaders("200 OK", [*page.headers, ("Content-Length", str(len(page.body)))], "HTTP/1.1")
            self._write(page.url, "response", page.body, http_headers=headers, warc_headers_dict=about)

    def text(self, text: str, item: str) -> None:
        self._write(
            f"urn:sidecue:item:{item}", "resource", text.encode(), warc_content_type="text/plain; charset=utf-8"
        )

    def _write(self, url: str, kind: str, body: bytes, **details: object) -> None:
        record = self._writer.create_warc_record(url, kind, payload=io.BytesIO(body), length=len(body), **details)
        self._writer.write_record(record)
