"""The main paths in Firefox, WebKit and an old Chromium, and what still older browsers are told."""

import contextlib
import re
import subprocess

import pytest
from playwright.sync_api import expect

from sidecue_clients import STATIC
from sidecue_core.track import write_track
from tests.support import engines
from tests.support.needs import ROOT, program
from tests.support.screens import Link, card, estimate, multi, quiz
from tests.support.servers import until

SHOW = [card("kenya", 0, 9), quiz("q", 10, 20), multi("borders", 30, 40), estimate("height", 50, 55, answer=4500)]
# What Chromium 85 lacks. Chromium 87 has a few of these, and passes over unknown CSS in silence.
NEWER_CSS = re.compile(
    r":(is|where|has)\(|:not\([^)]*,|(?<![\w-])(inset|aspect-ratio|translate|scale|rotate|container[\w-]*):"
    r"|(margin|padding|border|inset)-(inline|block):|color-mix|@container|@layer|\dcq|&"
)
NEWER_SCRIPT = re.compile(
    r"\.(replaceChildren|at|findLast\w*|toSorted|toReversed|hasOwn|randomUUID|groupBy)\(|structuredClone"
    r"|addEventListener\(.*signal|^(const \w+ = )?await |static \{",
    re.MULTILINE,
)


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture(scope="module")
def video(site):
    """A small one, as these browsers decode and draw in software."""
    words = ["-v", "error", "-i", ROOT / "sample_media/show.mp4", "-t", "60", "-an", "-s", "160x90", "-r", "5"]
    subprocess.run([program("ffmpeg"), "-nostdin", *words, "-g", "5", "small.mp4"], cwd=site.folder, check=True)
    return f"{site.url}/small.mp4"


@pytest.fixture(params=[engines.firefox, engines.webkit, engines.old_chromium], ids=lambda start: start.__name__)
def window(request, tmp_path):
    with contextlib.ExitStack() as stack:
        yield request.param(stack, tmp_path)


def seek(window, seconds):
    window.run('find("#seek").value = seconds; find("#seek").dispatchEvent(new Event("change"))', seconds=seconds)


def test_a_show_is_played_with_a_phone_and_alone(server, site, video, window, request):
    show = server.add_show(SHOW, title="Tonight", media=video, subtitles=f"{site.url}/show.vtt")
    session, link = server.start_session(show), Link(server)
    request.addfinalizer(link.close)
    window.open(f"{link.url}/player/{session.code}?phone=1&lang=en#key={session.key}")
    window.click("#phone >> #made-up")
    window.expect("#arrivals li")
    window.click("#start")
    window.expect("#phone >> #status", "Live")
    window.click("#play")
    seek(window, 5)
    window.expect("#phone >> #now", "About kenya.")
    assert window.run('return find("#video").videoWidth') == 160

    seek(window, 11)
    window.expect("#phone >> #now", "capital of Kenya")
    link.cut()
    window.expect("#phone >> #status", "Reconnecting")
    window.click("#phone >> .option:nth-child(2)")
    link.down = False
    window.expect("#question", "1 answer")
    window.click("#close")
    window.expect("#phone >> .verdict", "Correct!")

    for position, taps in (31, [".option:nth-child(1)", ".option:nth-child(3)"]), (51, [".nudge"]):
        seek(window, position)
        for tap in *taps, ".submit":
            window.click(f"#phone >> #now > :not(.quiz):first-child {tap}")
        window.expect("#question", "1 answer")
        window.click("#close")
    window.expect("#phone >> #score", "3")
    seek(window, 59.5)
    window.click("#play")
    window.expect("#steps", "3 points")
    window.expect("#phone >> #final-right", "3 of 3")

    server.request("PATCH", f"/api/shows/{show}", json={"open": True, "options": {"clip": [9.5, 11]}})
    window.open(f"{server.url}/watch/{show}?lang=en")
    window.click("#start")
    window.click("#now .option:nth-child(2)")
    window.expect("#final-right", "1 of 1")


def test_a_page_on_another_origin_relays_its_track_to_its_own_panel(server, site, video, window):
    session = server.start_session()
    (site.folder / "cues.vtt").write_text(write_track(SHOW))
    (site.folder / "channel.html").write_text(f"""<!doctype html><html lang="en"><video src="{video}"></video>
        <sidecue-panel session="{session.code}"></sidecue-panel>
        <script type="module">import {{ attach }} from "{server.url}/embed.js";
        const video = document.querySelector("video");
        attach(video, {{ session: "{session.code}", key: "{session.key}", track: "cues.vtt" }});
        </script>""")
    window.open(f"{site.url}/channel.html")
    panel = 'find("sidecue-panel")?.shadowRoot'
    until(lambda: window.run(f'const button = {panel}?.querySelector("form button"); button?.click(); return !!button'))
    until(lambda: "About kenya." in window.run(f"return {panel}.textContent"))
    assert (
        window.run(f'return getComputedStyle({panel}.querySelector("header")).borderBottomColor') == "rgb(255, 194, 51)"
    )


def test_the_pages_use_nothing_that_chromium_85_lacks():
    files = [path for path in STATIC.rglob("*.*") if path.relative_to(STATIC).parts[0] not in ("studio", "desk")]
    newer = {".css": NEWER_CSS, ".js": NEWER_SCRIPT}
    found = [
        (path.name, match[0])
        for path in files
        if path.suffix in newer
        for match in newer[path.suffix].finditer(path.read_text())
    ]
    assert len(files) > 50
    assert found == []


@pytest.mark.parametrize("path", ["join/ABC", "player/ABC", "console/ABC", "watch/abc"])
def test_an_older_browser_is_told_so(server, open_page, path):
    page = open_page(f"{server.url}/{path}", script="delete Promise.any", locale="fr")
    expect(page.locator("body")).to_have_text(
        re.compile(r"^\s*Ce navigateur est trop ancien[^.]*\.[^.]*\.\s*$"), use_inner_text=True
    )


def test_after_one_failed_socket_none_is_opened_until_the_server_answers_a_request(server, join, request):
    link = Link(server)
    request.addfinalizer(link.close)
    page, sockets, probes = join(link.url, server.start_session()), [], []
    page.on("websocket", lambda socket: sockets.append(socket))
    page.on("requestfailed", lambda probe: probes.append(probe.url))
    link.cut()
    while len(probes) < 2:
        page.wait_for_event("requestfailed")
    assert len(sockets) == 1
    link.down = False
    expect(page.locator("#status")).to_have_text("Waiting for the first screen")
    assert len(sockets) == 2
