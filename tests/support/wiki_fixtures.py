"""A loopback stand-in for web services, and Wikidata items made to order."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest


@dataclass
class Request:
    path: str
    params: dict
    headers: dict


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class StandIn(ThreadingHTTPServer):
    """`routes` maps a path to a function of the parameters. Replies in `first` are sent before any route's."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.first, self.requests = {}, [], []

    def asked(self, **params):
        return [request.params for request in self.requests if params.items() <= request.params.items()]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        params = dict(parse_qsl(url.query) + parse_qsl(form))
        self.server.requests.append(Request(url.path, params, dict(self.headers)))
        route = self.server.routes.get(url.path, lambda params: Reply(status=404))
        reply = self.server.first.pop(0) if self.server.first else route(params)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def wiki_server():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def snak(value):
    if isinstance(value, str) and value[:1] == "Q" and value[1:].isdigit():
        value = {"entity-type": "item", "id": value}
    return {"snaktype": "value", "datavalue": {"value": value}}


def when(text, precision):
    return {"time": f"{text}T00:00:00Z", "precision": precision}


def statement(value, rank="normal", **qualifiers):
    given = {name: [{"snaktype": "somevalue"} if it is None else snak(it)] for name, it in qualifiers.items()}
    return {"mainsnak": snak(value), "rank": rank, "qualifiers": given}


def item(id, label, description=None, title=None, aliases=(), **claims):
    """An item as in a dump. A claim is a value, or a list of values and statements."""
    listed = {name: values if isinstance(values, list) else [values] for name, values in claims.items()}
    return {
        "type": "item",
        "id": id,
        "labels": {"en": {"language": "en", "value": label}},
        "descriptions": {"en": {"language": "en", "value": description}} if description else [],
        "aliases": {"en": [{"language": "en", "value": alias} for alias in aliases]},
        "sitelinks": {"enwiki": {"title": title}} if title else {},
        "claims": {
            name: [value if isinstance(value, dict) and "mainsnak" in value else statement(value) for value in values]
            for name, values in listed.items()
        },
    }


def dump(*items):
    return ("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n").encode()
