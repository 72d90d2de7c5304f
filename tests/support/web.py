"""A loopback site that keeps a log, and pages, feeds and documents to put on it."""

import hashlib
import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = "text/html; charset=utf-8"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

COFFEE = (
    "Coffee growers in Kenya are bringing in their largest harvest for a decade. Pickers on the hillsides north of "
    "Nairobi have been gathering ripe cherries by hand since October, and the washing stations are full.",
    "Buyers at the weekly auction in Nairobi paid more for a sack of green arabica beans than at any time last year. "
    "Most of the coffee will leave through the port of Mombasa, for roasters in Europe.",
)
MARATHON = (
    "Runners from Kenya took the first three places in the marathon on Sunday. The winner, who trains in the hills "
    "above Nairobi, broke away with five kilometres left and finished alone in heavy rain.",
    "Her coach said in Mombasa that the team would rest for a month before choosing its athletes for the championship.",
)


@dataclass
class Served:
    """`body` may be a function that yields the pieces, which are then sent with no length."""

    body: object = b""
    type: str = HTML
    status: int = 200
    headers: dict = field(default_factory=dict)
    etag: bool = True


@dataclass
class Logged:
    path: str
    time: float
    headers: dict
    body: bytes
    status: int = 0


class Site:
    """`pages` maps a path to text, a `Served`, or a function that returns one. `stopping` is set when it closes."""

    def __init__(self):
        self.pages, self.log, self.stopping = {}, [], threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def paths(self, status=None):
        return [each.path for each in self.log if status in (None, each.status)]

    def close(self):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            return

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        entry = Logged(self.path, time.time(), dict(self.headers), sent)
        self.server.site.log.append(entry)
        served = self.server.site.pages.get(self.path, Served(status=404))
        served = served() if callable(served) else served
        served = served if isinstance(served, Served) else Served(served)
        body = served.body.encode() if isinstance(served.body, str) else served.body
        headers = {"Content-Type": served.type} | served.headers
        entry.status = served.status
        if served.status == 200 and served.etag and not callable(body):
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        validators = {self.headers.get("If-None-Match"), self.headers.get("If-Modified-Since")} - {None}
        if validators & {headers.get("ETag"), headers.get("Last-Modified")}:
            entry.status, body = 304, b""
        self.send_response(entry.status)
        for name, value in (
            headers | ({"Connection": "close"} if callable(body) else {"Content-Length": len(body)})
        ).items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in body() if callable(body) else [body]:
            self.wfile.write(piece)

    do_PUT = do_GET

    def log_message(self, *_):
        pass


def off_the_loop(function, *arguments):
    """Once a browser test has run, Playwright's event loop occupies the main thread, and a crawl needs its own."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result()


def redirect(to, status=302):
    return Served(status=status, headers={"Location": to})


def front(*links):
    items = "".join(f'<li><a href="{link}">Go to {link}</a></li>' for link in links)
    return f"<!doctype html><html><head><title>Front page</title></head><body><ul>{items}</ul></body></html>"


def article(title, paragraphs=COFFEE, head="", links=(), date="2024-03-05"):
    menu = "".join(f'<li><a href="{link}">Menu entry</a></li>' for link in links)
    text = "".join(f"<p>{each}</p>" for each in paragraphs)
    dated = f'<meta property="article:published_time" content="{date}T09:00:00Z">' if date else ""
    return (
        f'<!doctype html><html lang="en"><head><title>{title} | Evening Post</title>{head}{dated}'
        '<meta property="og:site_name" content="Evening Post"></head><body>'
        f"<nav><ul>{menu}</ul></nav><article><h1>{title}</h1>{text}</article>"
        "<footer>Subscribe to our newsletter. All rights reserved.</footer></body></html>"
    )


def rss(*items, title="Evening Post"):
    entries = "".join(f"<item>{item}</item>" for item in items)
    feed = f'<?xml version="1.0"?><rss version="2.0"><channel><title>{title}</title>{entries}</channel></rss>'
    return Served(feed, "application/rss+xml")


def sitemap(stamps, index=False):
    root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    rows = "".join(f"<{tag}><loc>{url}</loc><lastmod>{stamp}</lastmod></{tag}>" for url, stamp in stamps.items())
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{root}>'


def pdf(title, *sheets):
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject, StreamObject

    def entries(**values):
        named = {key: NameObject(value) if isinstance(value, str) else value for key, value in values.items()}
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in named.items()})

    writer = PdfWriter()
    writer.add_metadata({"/Title": title, "/CreationDate": "D:20230102030405Z"})
    for lines in sheets:
        sheet, stream = writer.add_blank_page(600, 800), StreamObject()
        sheet[NameObject("/Resources")] = entries(Font=entries(F=entries(Subtype="/Type1", BaseFont="/Helvetica")))
        stream.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
        sheet.replace_contents(stream)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def word(title, text, cell):
    import docx

    document = docx.Document()
    document.core_properties.title = title
    document.add_paragraph(text)
    document.add_table(1, 1).cell(0, 0).text = cell
    document.save(file := io.BytesIO())
    return file.getvalue()
