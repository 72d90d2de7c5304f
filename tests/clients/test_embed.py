import re
import subprocess

import pytest
from playwright.sync_api import expect

from sidecue_core.track import write_track
from tests.support.browser_fixtures import TV, node_file
from tests.support.needs import ROOT, program
from tests.support.screens import card, current, enter, option, quiz

SHOW = [card("kenya", 10, 20), quiz("q", 30, 45)]
PAGE = """<!doctype html><link rel="icon" href="data:,"><body>{markup}<p id="log"></p><script type="module">
  import {{ attach, startSession }} from "{server}/embed.js";
  const credentials = {{ session: "{session.code}", key: "{session.key}" }};
  const video = document.querySelector("video");
  {script}
  for (const type of ["ready", "cue", "cueend", "reveal", "error"]) {{
    sidecue.addEventListener(type, ({{ detail }}) => log.append(`[${{type}} ${{detail.id ?? detail.cue ?? ""}}]`));
  }}
</script>"""
VIDEO = '<video src="show.mp4"></video>'
TRACK = '<track kind="metadata" src="cues.vtt">'
PLAYERS = {
    "plain": (VIDEO, "window.sidecue = attach(video, credentials);"),
    "hls.js": (
        '<script src="hls.min.js"></script><video></video>',
        """const hls = new Hls();
        hls.loadSource("show.m3u8");
        hls.attachMedia(video);
        window.sidecue = attach(video, credentials);""",
    ),
    "video.js": (
        '<script src="video.min.js"></script><video id="show"><source src="show.m3u8"></video>',
        """const player = videojs("show");
        await new Promise((resolve) => player.ready(resolve));
        window.sidecue = attach(player.el().querySelector("video"), credentials);""",
    ),
}


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture(scope="module")
def players(site):
    for name in "hls.js/dist/hls.min.js", "video.js/dist/video.min.js":
        (site.folder / name.split("/")[-1]).write_bytes(node_file(name).read_bytes())
    words = ["-v", "error", "-i", ROOT / "sample_media/show.mp4", "-t", "60", "-c", "copy", "-hls_playlist_type", "vod"]
    subprocess.run([program("ffmpeg"), "-nostdin", *words, "show.m3u8"], cwd=site.folder, check=True)


@pytest.fixture
def embed(server, site, open_page):
    def open_(session, markup, script):
        page_text = PAGE.format(server=server.url, session=session, markup=markup, script=script)
        (site.folder / f"{session.code}.html").write_text(page_text)
        page = open_page(f"{site.url}/{session.code}.html".replace("127.0.0.1", "broadcaster.test"), TV)
        expect(page.locator("#log")).to_contain_text("[ready ]")
        expect(page.locator("video")).not_to_have_js_property("readyState", 0)
        return page

    return open_


def move(page, seconds, then="pause"):
    page.locator("video").evaluate(f"(video) => {{ video.currentTime = {seconds}; return video.{then}(); }}")


@pytest.mark.parametrize("name", PLAYERS)
def test_a_player_on_another_origin_drives_the_phones_and_gets_events(server, players, embed, join, name):
    session = server.start_session(server.add_show(SHOW))
    page, phone = embed(session, *PLAYERS[name]), join(server.url, session)
    move(page, 9.5, "play")
    expect(current(phone, "kenya")).to_be_visible()
    move(page, 35)
    option(phone, "Nairobi").click()
    expect(current(phone, "q")).to_contain_text("Your answer is in.")
    move(page, 50)
    expect(phone.locator("#score")).to_have_text("1")
    expect(page.locator("#log")).to_have_text("[ready ][cue kenya][cueend kenya][cue q][cueend q][reveal q]")
    assert page.evaluate("sidecue.joinUrl") == phone.url

    page.evaluate("sidecue.detach()")
    expect(phone.locator("#status")).to_have_text("Waiting for the first screen")


def test_a_pages_own_track_is_relayed_to_two_phones(server, site, embed, join):
    (site.folder / "cues.vtt").write_text(write_track(SHOW) + "\nbroken\n00:00:31.000 --> 00:00:40.000\nNot JSON\n")
    session = server.start_session()
    script = 'window.sidecue = attach(video, { ...credentials, track: document.querySelector("track") });'
    page = embed(session, f'<video src="show.mp4">{TRACK}</video>', script)
    right, wrong = join(server.url, session), join(server.url, session)
    move(page, 9.5, "play")
    expect(current(right, "kenya")).to_contain_text("About kenya.")
    move(page, 15)
    expect(current(wrong, "kenya")).to_contain_text("About kenya.")

    move(page, 35)
    for phone, choice in (right, "Nairobi"), (wrong, "Kisumu"):
        option(phone, choice).click()
        expect(current(phone, "q")).to_contain_text("Your answer is in.")
    expect(page.locator("#log")).to_contain_text("[error broken]")
    move(page, 50)
    expect(right.locator(".standing dd")).to_have_text(["1", "1"])
    expect(wrong.locator(".standing dd")).to_have_text(["0", "2"])

    page.evaluate("""document.querySelector("track").track.addCue(
      new VTTCue(49, 60, JSON.stringify({ v: 1, kind: "card", title: "Added late", text: "" })))""")
    expect(wrong.locator("#now")).to_contain_text("Added late")


def test_a_public_page_starts_a_private_session_without_a_key(server, embed, open_page):
    show = server.add_show(SHOW)
    server.request("PATCH", f"/api/shows/{show}", json={"open": True})
    unused = server.start_session()
    page = embed(unused, VIDEO, f'window.sidecue = attach(video, await startSession("{show}"));')
    phone = open_page(page.evaluate("sidecue.joinUrl"))
    enter(phone)
    move(page, 15)
    expect(current(phone, "kenya")).to_be_visible()
    assert unused.code not in phone.url
    assert re.search(r"^image/svg", server.request("GET", page.evaluate("sidecue.qrUrl")).headers["content-type"])


def test_a_card_does_not_blink_when_the_position_slips_back_and_goes_if_it_stays_there(server, embed):
    page = embed(server.start_session(server.add_show(SHOW)), *PLAYERS["plain"])
    move(page, 10.1)
    expect(page.locator("#log")).to_have_text("[ready ][cue kenya]")
    waited = page.evaluate("""() => new Promise((resolve) => {
        const start = performance.now();
        sidecue.addEventListener("cueend", () => resolve(performance.now() - start));
        document.querySelector("video").currentTime = 9.9;
    })""")
    assert waited > 1500
