"""Browsers that Playwright cannot drive: Debian's Firefox and WebKitGTK, and the old Chromium inside Qt 5."""

import contextlib
import json
import os
import signal
import subprocess
from pathlib import Path

import httpx
from websockets.sync.client import connect

from tests.support.needs import free_port, need, program
from tests.support.servers import PATIENCE, until

WIDTH, HEIGHT = 1280, 800
# In the page, `find` looks into the phone beside the player too: "#phone >> #score".
PRELUDE = """
const find = (path) =>
  path.split(" >> ").reduce((at, part) => (at?.contentDocument ?? at)?.querySelector(part), document);
const shown = (path) => (find(path)?.getClientRects().length ? find(path) : null);
"""
AIM = """
const [target, frame] = [shown(path), path.includes(" >> ") ? find("#phone") : null];
if (!target || target.disabled || target.getAttribute("aria-disabled") === "true") return null;
target.scrollIntoView({ block: "nearest" });
const box = target.getBoundingClientRect();
const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
if (!target.contains(target.ownerDocument.elementFromPoint(x, y))) return null;
window.unclicked = true;
target.addEventListener("click", () => { window.unclicked = false; }, { capture: true });
const corner = frame ? frame.getBoundingClientRect() : { left: 0, top: 0 };
return [Math.round(corner.left + x), Math.round(corner.top + (frame?.clientTop ?? 0) + y)];
"""
QT_PROGRAM = f"""
import sys
from PyQt5.QtWebEngineWidgets import QWebEngineView
from PyQt5.QtWidgets import QApplication
application = QApplication(sys.argv)
view = QWebEngineView()
view.resize({WIDTH}, {HEIGHT})
view.setHtml("")
view.show()
application.exec()
"""


class Engine:
    """One window. A subclass gives `open`, `_execute` and `_click_at`."""

    def __init__(self, stack, folder, command, **env):
        self.port = free_port()
        self.http = stack.enter_context(
            httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=2 * PATIENCE, trust_env=False)
        )
        log = stack.enter_context((folder / "browser.log").open("wb"))
        homes = dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(folder))
        words = [str(word).replace("PORT", str(self.port)) for word in command]
        process = subprocess.Popen(words, env=os.environ | homes | env, stdout=log, stderr=log, start_new_session=True)
        stack.callback(process.wait)
        stack.callback(os.killpg, process.pid, signal.SIGKILL)

    def run(self, script, **values):
        names = "".join(f"const {name} = {json.dumps(value)};" for name, value in values.items())
        return self._execute(PRELUDE + names + script)

    def click(self, path):
        """With the pointer, once the element is what lies under it. A page that is still settling can move it away."""
        for _ in range(3):
            self._click_at(*until(lambda: self.run(AIM, path=path)))
            with contextlib.suppress(AssertionError):
                return until(lambda: not self.run("return window.unclicked ?? false"), 5)
        raise AssertionError(f"no click reached {path}")

    def expect(self, path, text=""):
        def seen():
            return self.run("return shown(path)?.textContent ?? null", path=path)

        with contextlib.suppress(AssertionError):
            until(lambda: (found := seen()) is not None and text in found)
            return
        raise AssertionError(f"expected {text!r} in {path}, found {seen()!r}")

    def _when_up(self, path):
        def reply():
            with contextlib.suppress(httpx.TransportError):
                return self.http.get(path).json()

        return until(reply)


class WebDriver(Engine):
    def __init__(self, stack, folder, command, capabilities, **env):
        super().__init__(stack, folder, command, **env)
        self._when_up("/status")
        self._session = "/session"
        self._session += "/" + self._post("", capabilities={"alwaysMatch": capabilities})["sessionId"]

    def open(self, url):
        self._post("/url", url=url)

    def _execute(self, script):
        return self._post("/execute/sync", script=script, args=[])

    def _click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._post("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def _post(self, path, **fields):
        reply = self.http.post(self._session + path, json=fields)
        assert reply.is_success, reply.text
        return reply.json()["value"]


class DevTools(Engine):
    def __init__(self, stack, folder, command, **env):
        super().__init__(stack, folder, command, **env)
        address = self._when_up("/json")[0]["webSocketDebuggerUrl"]
        self._socket = stack.enter_context(connect(address, proxy=None, max_size=None, ping_interval=None))

    def open(self, url):
        self._call("Page.navigate", url=url)

    def _execute(self, script):
        reply = self._call("Runtime.evaluate", expression=f"(() => {{ {script} }})()", returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply.get("result", {}).get("value")

    def _click_at(self, x, y):
        for kind in "mousePressed", "mouseReleased":
            self._call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def _call(self, method, **params):
        """Empty while the page is between two documents."""
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while "id" not in (message := json.loads(self._socket.recv(PATIENCE))):
            pass
        return message.get("result", {})


def firefox(stack, folder):
    # All but loopback goes to a proxy that is not there.
    proxy = {"proxyType": "manual", **dict.fromkeys(("httpProxy", "sslProxy"), f"127.0.0.1:{free_port()}")}
    prefs = {"ui.prefersReducedMotion": 1, "media.volume_scale": "0", "network.proxy.failover_direct": False}
    binary = str(Path(program("firefox-esr", "firefox")).resolve())
    options = {"binary": binary, "args": ["-headless", f"--width={WIDTH}", f"--height={HEIGHT}"], "prefs": prefs}
    command = [program("geckodriver"), "--port", "PORT", "--websocket-port", "0"]
    return WebDriver(stack, folder, command, {"proxy": proxy, "moz:firefoxOptions": options})


def webkit(stack, folder):
    binary = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    need(binary, "WebKitGTK's MiniBrowser is not installed")
    options = {"binary": str(binary), "args": ["--automation", f"--geometry={WIDTH}x{HEIGHT}"]}
    screen = f"--server-args=-screen 0 {WIDTH}x{HEIGHT}x24 -nolisten tcp"
    command = [program("xvfb-run"), "-a", screen, program("WebKitWebDriver"), "--port=PORT"]
    return WebDriver(stack, folder, command, {"webkitgtk:browserOptions": options}, WEBKIT_DISABLE_COMPOSITING_MODE="1")


def old_chromium(stack, folder):
    """Debian's Qt 5.15 is built on Chromium 87, the nearest to a television's that a registry offers."""
    python = Path("/usr/bin/python3")
    need(any(Path("/usr/lib/python3/dist-packages/PyQt5").glob("QtWebEngineWidgets*")), "PyQt5's WebEngine is absent")
    flags = "--no-sandbox --disable-gpu --mute-audio --no-proxy-server"
    command = [python, "-c", QT_PROGRAM, "--remote-debugging-port=PORT", *flags.split()]
    return DevTools(stack, folder, command, QT_QPA_PLATFORM="offscreen", QT_QUICK_BACKEND="software")
