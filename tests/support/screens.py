"""What the browser tests put around a page: cues, a scripted host, and a network that can fail."""

import contextlib
import json
import socket
import threading

from sidecue_core.cues import Cue

PIXEL = "data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def cue(name, start, end, kind, **fields):
    return Cue(name, start, end, {"v": 1, "kind": kind, **fields})


def card(name, start, end, **fields):
    return cue(name, start, end, "card", **{"title": name.title(), "text": f"About {name}.", **fields})


def quiz(name, start, end, **fields):
    asked = {"question": "What is the capital of Kenya?", "options": ["Mombasa", "Nairobi", "Kisumu"], "answer": 1}
    return cue(name, start, end, "quiz", **{**asked, "explanation": "Nairobi is the seat of government.", **fields})


def estimate(name, start, end, **fields):
    asked = {"question": "How high is Mount Kenya?", "min": 2000, "max": 7000, "step": 100, "unit": "m"}
    return cue(name, start, end, "estimate", **{**asked, "answer": 5199, "tolerance": 300, **fields})


def multi(name, start, end, **fields):
    asked = {"question": "Which of these border Kenya?", "options": ["Uganda", "Ghana", "Somalia", "Chad"]}
    return cue(name, start, end, "multi", **{**asked, "answers": [0, 2], **fields})


def entity(name, start, end, kind, text):
    return card(name, start, end, text=text, entity={"id": f"{kind}:{name}", "type": kind})


def enter(page, name=None):
    """Join from the phone's first screen, under the made-up name unless one is given."""
    if name:
        page.locator("#first-name").fill(name)
    page.locator("#join").click()
    page.locator("#name:not(:empty)").wait_for(state="attached")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def in_view(locator):
    """Whether all of it shows without scrolling."""
    box, window = locator.bounding_box(), locator.page.viewport_size
    right, bottom = box["x"] + box["width"], box["y"] + box["height"]
    return min(box["x"], box["y"]) >= 0 and right <= window["width"] and bottom <= window["height"] + 1


def current(page, name):
    return page.locator(f'#now [data-cue="{name}"]')


def option(page, text):
    return page.locator("#now").get_by_role("button", name=text)


def seek(player, seconds):
    """Let go of the player's position slider there."""
    player.locator("#seek").fill(f"{seconds:g}")


class Remote:
    """A first screen without a browser."""

    def __init__(self, connection, key, role):
        self.socket = connection
        self.send("hello", role=role, key=key)
        self.wait_for("welcome")

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def go(self, position, rate=0):
        self.send("timeline", position=position, rate=rate)

    def wait_for(self, kind):
        while (message := json.loads(self.socket.recv(timeout=30)))["type"] != kind:
            assert message["type"] != "error", message
        return message


class Link:
    """Passes bytes between a phone and a server on loopback, as a network does, until it is told to fail."""

    def __init__(self, server):
        self.target = ("127.0.0.1", server.port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.down = False
        self.sockets, self.silent = [], set()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Close every connection, and refuse new ones until `down` is cleared."""
        self.down = True
        for end in self.sockets:
            _hang_up(end)

    def go_silent(self):
        """Swallow all that the open connections carry, without closing them, as a change of network does."""
        self.silent.update(self.sockets)

    def close(self):
        self.cut()
        _hang_up(self.listener)
        for end in [self.listener, *self.sockets]:
            end.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self.listener.accept()[0]:
                if self.down:
                    near.close()
                    continue
                far = socket.create_connection(self.target)
                self.sockets += near, far
                for pair in (near, far), (far, near):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if source not in self.silent:
                    sink.sendall(data)
        if source not in self.silent:
            _hang_up(sink)


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
