"""The studio's editor on a long show, beside a short one; and live sessions while the studio works, beside at rest.

    python -m benchmarks.studio [--cues 1000] [--hours 3]

The short show is a twentieth of the long one. Both repeat the sample's subtitles and its cues, maps included.
"""

import argparse
import json
import statistics
import tempfile
import threading
import time
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from sidecue_analysis.subtitles import as_webvtt, read_subtitles
from sidecue_analysis.transcript import Caption
from tests.support.browser_fixtures import FLAGS
from tests.support.needs import program
from tests.support.servers import Server
from tests.support.studio import SAMPLE, Operator

PRESSES = 40
PLAY_SECONDS = 4

# From each key going down until the frame that shows its effect has been drawn.
TIME_KEYS = """
window.lags = [];
addEventListener("keydown", ({ timeStamp }) => {
  requestAnimationFrame(() => setTimeout(() => lags.push(performance.now() - timeStamp)));
}, true);
"""
COUNT_FRAMES = """async ([seconds, scrolled]) => {
  const gaps = [];
  for (let last = await new Promise(requestAnimationFrame), end = last + seconds * 1000; last < end; ) {
    for (const pane of scrolled.map((id) => document.getElementById(id))) {
      pane.scrollTop = (pane.scrollTop + 40) % (pane.scrollHeight - pane.clientHeight);
    }
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def add_show(operator: Operator, cues: int, seconds: float) -> str:
    sample = read_subtitles(SAMPLE / "show.vtt", print)
    lap = sample[-1].end + 1
    starts = [number * lap for number in range(int(seconds / lap) + 1)]
    captions = (Caption(at + one.start, at + one.end, one.text) for at in starts for one in sample)
    subtitles = as_webvtt(one for one in captions if one.end <= seconds)
    show = operator.add_show(subtitles=subtitles, glossary=(SAMPLE / "glossary.csv").read_bytes())
    made = operator.entries(show)
    keys = [*made, *(f"cue:copy-{number}" for number in range(cues - len(made)))]
    step, edits = seconds / len(keys), {}
    for number, (key, entry) in enumerate(zip(keys, cycle(made.values()))):
        start, body = round(number * step, 1), entry["made"]["body"]
        body = body | {"evidence": body["evidence"] | {"start": start, "end": start + 3}}
        edits[key] = {"start": start, "end": start + 0.9 * step, "body": body, "verdict": "open"}
    operator.change(show, edits)
    return show


def spread(times: list[float]) -> str:
    return f"{statistics.median(times):.1f} / {statistics.quantiles(times, n=20)[-1]:.1f}"


def measure_editor(browser, operator: Operator, show: str) -> dict[str, str]:
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.add_cookies([{"name": n, "value": v, "url": operator.server.url} for n, v in operator.http.cookies.items()])
    context.add_init_script(TIME_KEYS)
    page = context.new_page()
    page.goto(operator.server.url + show)
    page.wait_for_selector("#transcript mark", state="attached")
    found = {"cues": f"{len(operator.entries(show)):,}", "opening, ms": f"{page.evaluate('performance.now()'):.0f}"}

    def press(name: str, key: str) -> None:
        page.evaluate("lags.length = 0")
        for _ in range(PRESSES):
            page.keyboard.press(key, delay=100)
        found[f"{name}: key to frame, ms"] = spread(page.evaluate("lags"))

    press("next cue", "j")
    press("retime", "]")
    page.keyboard.press("e")
    press("type", "x")
    page.keyboard.press("Escape")
    press("accept", "a")
    press("undo", "z")
    for name, scrolled in ("scrolling", ["queue", "transcript"]), ("playing", []):
        if not scrolled:
            page.keyboard.press("Space")
        gaps = page.evaluate(COUNT_FRAMES, [PLAY_SECONDS, scrolled])
        found[f"{name}: frames a second"] = f"{1000 / statistics.mean(gaps):.0f}"
    context.close()
    return found


def pings_during(server: Server, work) -> list[float]:
    """Round trips of a phone's pings, in milliseconds."""
    session, times, working = server.start_session(), [], threading.Thread(target=work)
    with connect(f"ws://127.0.0.1:{server.port}/ws/{session.code}", proxy=None) as phone:
        phone.send('{"type": "hello", "role": "viewer"}')
        working.start()
        while working.is_alive():
            time.sleep(0.11)
            sent = time.perf_counter()
            phone.send('{"type": "ping", "t0": 0}')
            while json.loads(phone.recv(30))["type"] != "pong":
                pass
            times.append((time.perf_counter() - sent) * 1000)
    return times


def keep_busy(operator: Operator, show: str) -> None:
    for shift in 1, 2:
        operator.change(show, {"shift": shift})  # An unchanged draft cannot be published again.
        upload = operator.upload(video=(SAMPLE / "show.mp4").read_bytes())["video"]
        operator.call("POST", f"/studio/uploads/{upload}/discard")
        operator.generate(show)
        operator.call("POST", f"{show}/sheet?name=a.xlsx", content=operator.call("GET", f"{show}/cues.xlsx").content)
        assert operator.publish(show, unread=True).is_success


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cues", type=int, default=1000)
    parser.add_argument("--hours", type=float, default=3)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder), Path(folder) / "data") as server,
        sync_playwright() as playwright,
    ):
        operator = Operator(server)
        shows = [add_show(operator, args.cues // part, args.hours * 3600 / part) for part in (20, 1)]
        chromium = program("chromium", "chromium-browser", "google-chrome")
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        browser.new_page().goto(f"{server.url}/login")  # The browser's own start is not the editor's.
        short, long = (measure_editor(browser, operator, show) for show in shows)
        browser.close()
        print(f"{'Editor (median / 95th percentile)':36}{'short show':>14}{'long show':>14}")
        for name in short:
            print(f"{name:36}{short[name]:>14}{long[name]:>14}")
        works = {"at rest": lambda: time.sleep(5), "studio at work": lambda: keep_busy(operator, shows[1])}
        for name, work in works.items():
            times = pings_during(server, work)
            print(f"A phone's ping, {name}: {spread(times)} ms, and {max(times):.1f} at worst, of {len(times)}")


if __name__ == "__main__":
    main()
