"""WebSocket clients for tests, and the cues that they play with."""

import contextlib
import json
import time

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from sidecue_core.cues import Cue
from tests.support.servers import PATIENCE

SECRET = "Because it is so."


def quiz(cue, start, end, answer=1):
    body = {"v": 1, "kind": "quiz", "question": f"Which, in {cue}?", "options": ["A", "B", "C"], "answer": answer}
    return Cue(cue, start, end, {**body, "explanation": SECRET, "evidence": {"text": SECRET, "start": 1, "end": 2}})


def poll(cue, start, end):
    return Cue(cue, start, end, {"v": 1, "kind": "poll", "question": "Tea or coffee?", "options": ["Tea", "Coffee"]})


def card(cue, start, end, text="A country."):
    return Cue(cue, start, end, {"v": 1, "kind": "card", "title": cue.title(), "text": text})


SHOW = [card("kenya", 100, 200), quiz("q1", 300, 400), quiz("q2", 500, 600, answer=2), poll("p1", 700, 800)]


class Peer:
    """`seen` has every message so far. `expect` takes each at most once, in any order."""

    def __init__(self, url, code, **details):
        self._stack = contextlib.ExitStack()
        address = f"ws{url.removeprefix('http')}/ws/{code}"
        usual = {"proxy": None, "open_timeout": PATIENCE, "close_timeout": 1, "max_size": None, "max_queue": None}
        self.socket = self._stack.enter_context(connect(address, ping_interval=None, **usual | details))
        self.seen, self._unread, self.welcome = [], [], None

    def hello(self, role, **fields):
        self.send("hello", role=role, **fields)
        self.welcome = self._next(PATIENCE)
        assert self.welcome["type"] == "welcome", self.welcome
        return self

    def send(self, kind, /, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def expect(self, *kinds, where=lambda message: True, **fields):
        deadline = time.monotonic() + PATIENCE
        while True:
            for message in self._unread:
                if message["type"] in kinds and fields.items() <= message.items() and where(message):
                    self._unread.remove(message)
                    return message
            try:
                self._unread.append(self._next(deadline - time.monotonic()))
            except (TimeoutError, ConnectionClosed) as error:
                raise AssertionError(f"no {kinds} {fields} among {self._unread}: {error!r}") from None

    def cue(self, cue):
        return self.expect("cue", where=lambda message: message["cue"]["id"] == cue)["cue"]

    def drain(self):
        """The messages that the server has sent by now and that nothing expected."""
        self.send("ping", t0=-1)
        self.expect("pong", t0=-1)
        unread, self._unread = self._unread, []
        return unread

    def seek(self, position, rate=0, **fields):
        self.send("timeline", position=position, rate=rate, **fields)
        return self.expect("timeline", position=position, rate=rate)

    def answer(self, cue, choice):
        """`ack`, or the error's code."""
        self.send("answer", cue=cue, choice=choice)
        return self.expect("ack", "error", cue=cue).get("code", "ack")

    def closing(self):
        """The last error's code, and the close code."""
        try:
            while True:
                self._next(PATIENCE)
        except ConnectionClosed as closed:
            errors = [message["code"] for message in self.seen if message["type"] == "error"]
            return errors[-1] if errors else None, closed.rcvd and closed.rcvd.code

    def close(self):
        self._stack.close()

    def _next(self, seconds):
        self.seen.append(json.loads(self.socket.recv(seconds)))
        return self.seen[-1]


class Stage:
    """A session. Its host uses the first of `servers`, and its phones take turns over all of them, from the last."""

    def __init__(self, servers, cues=SHOW, session=None, **options):
        self.servers, self.server = servers, servers[0]
        self.session = session or self.server.start_session(self.server.add_show(cues) if cues else None, **options)
        self.peers, self._phones = [], 0

    def connect(self, server=None, **details):
        self.peers.append(Peer((server or self.server).url, self.session.code, **details))
        return self.peers[-1]

    def host(self, role="host", server=None):
        return self.connect(server).hello(role, key=self.session.key)

    def phone(self, server=None, **fields):
        self._phones += 1
        return self.connect(server or self.servers[-self._phones % len(self.servers)]).hello("viewer", **fields)

    def refused(self, role="viewer", **fields):
        peer = self.connect(self.servers[-1])
        peer.send("hello", role=role, **fields)
        return peer.closing()

    def ask(self, host, cue, choices):
        """Open a question of SHOW, have `{phone: choice}` answer it, close it, and return each phone's reveal."""
        host.seek(next(one.start for one in SHOW if one.id == cue) + 1)
        for phone, choice in choices.items():
            phone.cue(cue)
            assert choice is None or phone.answer(cue, choice) == "ack"
        host.send("close", cue=cue)
        return [phone.expect("reveal", cue=cue) for phone in choices]

    def get(self, path=""):
        return self.servers[-1].request("GET", f"/api/sessions/{self.session.code}{path}", self.session.key)

    def scores(self):
        return {viewer["name"]: viewer["score"] for viewer in self.get("/results").json()["viewers"]}

    def close(self):
        for peer in self.peers:
            peer.close()
