"""Chromium, and the pages that a test opens in it."""

import shutil
import threading
from contextlib import ExitStack
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from tests.support.needs import ROOT, free_port, need, program

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
    "--no-proxy-server",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    # A .test name is loopback, yet no secure context, like an address on a LAN. No other name resolves.
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PHONE = {"width": 390, "height": 844}
SMALL_PHONE = {"width": 320, "height": 568}
TV = {"width": 1280, "height": 720}
PATIENCE_MS = 30_000


def node_file(name):
    path = ROOT / "node_modules" / name
    need(path.exists(), f"node_modules/{name} is absent: run `npm install`")
    return path


@pytest.fixture(scope="module")
def browser():
    """One for each module: while Playwright runs it holds this thread's event loop, which other tests need."""
    need(find_spec("playwright"), "the checks extra is not installed")
    from playwright.sync_api import expect, sync_playwright

    # The headless shell builds no toolbar for each page, so it is much quicker.
    chromium = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser):
    """Opens a URL on a device of its own. A script error or a breach of the page's policy fails the test."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    def open_(url, viewport=PHONE, script=None, **options):
        context = browser.new_context(viewport=viewport, **{"locale": "en-GB", "reduced_motion": "reduce", **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error.stack or error.error.message))
        context.on("console", note)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def accessible():
    """Fails unless axe finds no violation on the page as it stands, in light and in dark."""
    source = node_file("axe-core/axe.min.js").read_text()

    def check(page, schemes=("light", "dark")):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        for scheme in schemes:
            page.emulate_media(color_scheme=scheme)
            found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false, iframes: false})")
            faults = [
                (v["id"], node["html"], node["failureSummary"]) for v in found["violations"] for node in v["nodes"]
            ]
            assert faults == [], f"in {scheme}"

    return check


@pytest.fixture
def remote():
    """Connects a scripted host to a session."""
    from websockets.sync.client import connect

    from tests.support.screens import Remote

    def start(server, session, role="host"):
        url = f"ws://127.0.0.1:{server.port}/ws/{session.code}"
        return Remote(stack.enter_context(connect(url, max_queue=None, proxy=None)), session.key, role)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def join(open_page):
    """Opens a phone, and waits until it is in the session."""
    from tests.support.screens import enter

    def join_(base, session, name=None, **options):
        page = open_page(f"{base}/join/{session.code}", **options)
        enter(page, name)
        return page

    return join_


@pytest.fixture
def open_host(open_page):
    """Opens a session's `player` or `console`, and waits until it is connected."""

    def open_(kind, base, session, viewport=TV, **options):
        page = open_page(f"{base}/{kind}/{session.code}#key={session.key}", viewport, **options)
        page.wait_for_selector("#status[data-status]:not([data-status=connecting])")
        return page

    return open_


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A broadcaster's own origin: it serves `.folder`, which holds the sample's video and subtitles, at `.url`."""
    import uvicorn
    from starlette.applications import Starlette
    from starlette.middleware.cors import CORSMiddleware
    from starlette.routing import Mount
    from starlette.staticfiles import StaticFiles

    from tests.support.servers import until

    folder, port = tmp_path_factory.mktemp("site"), free_port()
    for name in "show.mp4", "show.vtt":
        shutil.copy(ROOT / "sample_media" / name, folder)
    app = CORSMiddleware(Starlette(routes=[Mount("/", StaticFiles(directory=folder))]), allow_origins=["*"])
    config = uvicorn.Config(app, "127.0.0.1", port, loop="asyncio", log_config=None, timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run)
    thread.start()
    until(lambda: server.started)
    yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{port}")
    server.should_exit = True
    thread.join()
