"""How far from the video's own time a cue appears, with the real player and five phone pages in Chromium."""

import re
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.relay.crowd import LoadError
from benchmarks.relay.relays import PROGRAMS
from benchmarks.relay.run import AbsentError, Figure, Run, p99
from sidecue_core.cues import Cue
from sidecue_core.track import write_track
from tests.support.browser_fixtures import FLAGS, PHONE, TV
from tests.support.needs import ROOT
from tests.support.peers import card
from tests.support.servers import Server

PAGES = 5
CUE_EVERY_SECONDS = 0.4
AFTER_A_SEEK = 0.1, 0.25, 0.4
SEEK_STEP_SECONDS = 10

# Every page reads the same system clock through Date.now().
WATCH_VIDEO = """() => {
    window.samples = [];
    setInterval(() => video.seeking || samples.push([Date.now(), video.currentTime]), 20);
}"""
WATCH_CUES = """() => {
    const now = document.getElementById("now");
    window.shown = {};
    const note = () => now.querySelectorAll("[data-cue]").forEach((cue) => (shown[cue.dataset.cue] ??= Date.now()));
    new MutationObserver(note).observe(now, { childList: true });
}"""


class Script(NamedTuple):
    steady: list[Cue]
    seeks: list[float]
    sought: list[Cue]


def measure(run: Run) -> Iterator[Figure]:
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium:
        raise AbsentError("chromium is not on PATH")
    script, folder = _script(min(run.pace, 1)), run.folder()
    (folder / "cues.vtt").write_text(write_track(script.steady + script.sought))
    words = ["play", ROOT / "sample_media/show.mp4", "--cues", folder / "cues.vtt"]
    with Server(folder, folder / "data", words) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        video, shown = _watch(browser, server, script)
        browser.close()
    figures = []
    for name, cues, target in ("steady play", script.steady, 40), ("first 500 ms after a seek", script.sought, None):
        if missing := [cue.id for cue in cues for page in shown if cue.id not in page]:
            raise LoadError(f"expected every cue on every page, but {missing[0]} never appeared on one")
        errors = [abs(page[cue.id] - _reached(video, cue.start)) for cue in cues for page in shown]
        run.keep("browsers", name.capitalize(), errors)
        figures.append(p99(f"A cue in {PAGES} Chromium pages, {name}", errors, target))
    yield from figures
    yield Figure("Just after a seek, against steady play", figures[1].value / figures[0].value, "×", 4)


def _script(pace: float) -> Script:
    starts = [2 + 10 * pace + CUE_EVERY_SECONDS * number for number in range(max(2, round(50 * pace)))]
    seeks = [starts[-1] + SEEK_STEP_SECONDS * (number + 1) for number in range(max(1, round(6 * pace)))]
    after = [seek + wait for seek in seeks for wait in AFTER_A_SEEK]
    steady = [card(f"steady-{number}", start, start + 1) for number, start in enumerate(starts)]
    return Script(steady, seeks, [card(f"sought-{number}", start, start + 3) for number, start in enumerate(after)])


def _watch(browser: Browser, server: Server, script: Script) -> tuple[list[list[float]], list[dict[str, float]]]:
    def open_page(url: str, viewport: dict[str, int], ready: str, watch: str) -> Page:
        # Six pages share these cores and have no GPU, so their animations would delay one another.
        page = browser.new_context(viewport=viewport, reduced_motion="reduce").new_page()
        page.add_init_script(f"{(PROGRAMS / 'network.js').read_text()}; WebSocket = withDelay(WebSocket);")
        page.goto(url)
        if "/join/" in url:
            page.click("#join")
        page.wait_for_selector(ready)
        page.evaluate(watch)
        return page

    def play_to(position: float) -> None:
        while (left := position - player.evaluate("video.currentTime")) > 0:
            if player.evaluate("video.paused"):
                raise LoadError("the video stopped")
            player.wait_for_timeout(max(50, left * 1000))

    code = re.search(r"/player/([\w-]+)", server.printed_url)[1]
    phones = [open_page(f"{server.url}/join/{code}", PHONE, "#name:not(:empty)", WATCH_CUES) for _ in range(PAGES)]
    player = open_page(re.sub(r"\?[^#]*", "", server.printed_url), TV, "#controls", WATCH_VIDEO)
    player.evaluate("video.play()")
    play_to(script.steady[-1].end)
    for position in script.seeks:
        player.evaluate("position => video.currentTime = position", position)
        play_to(position + 1.3)
    return player.evaluate("samples"), [phone.evaluate("shown") for phone in phones]


def _reached(video: list[list[float]], position: float) -> float:
    """When the video passed a position, by the first sample beyond it."""
    time, found = next(sample for sample in video if sample[1] >= position)
    return time - (found - position) * 1000
