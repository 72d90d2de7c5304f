import re

import pytest
from playwright.sync_api import expect

from sidecue_core.track import write_track
from tests.support.browser_fixtures import TV
from tests.support.needs import ROOT
from tests.support.screens import card, current, enter, option, press, quiz, seek
from tests.support.servers import Started

EVIDENCE = {"text": "We land in Nairobi.", "start": 12, "end": 13}
SHOW = [card("kenya", 10, 20), quiz("q", 30, 45, evidence=EVIDENCE), card("peru", 60, 120), quiz("last", 160, 167)]
SAMPLE = ROOT / "sample_media"


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture
def show(server, site):
    return server.add_show(SHOW, title="Tonight", media=f"{site.url}/show.mp4", subtitles=f"{site.url}/show.vtt")


@pytest.fixture
def open_player(server, open_page):
    def open_(session, base=server.url):
        page = open_page(f"{base}/player/{session.code}#key={session.key}", TV)
        expect(page.locator("#controls")).to_be_visible()
        return page

    return open_


def test_the_player_continues_after_a_reload_and_the_phones_notice_when_it_goes(server, show, open_player, join):
    session = server.start_session(show)
    player, phone = open_player(session), join(server.url, session)
    assert "#" not in player.url
    seek(player, 61)
    press(player, "Play")
    expect(current(phone, "peru")).to_be_visible()
    expect(phone.locator("#status")).to_have_text("Live")
    player.reload()
    expect(player.get_by_role("button", name="Pause")).to_be_visible()
    assert 61 <= player.evaluate("video.currentTime") < 120
    player.close()
    expect(phone.locator("#status")).to_have_text("Waiting for the first screen")


def test_speed_and_buffering_reach_the_session(server, show, open_player, remote):
    session = server.start_session(show)
    listener = remote(server, session)
    player = open_player(session)

    def wait_for_rate(rate):
        while listener.wait_for("timeline")["rate"] != rate:
            pass

    player.get_by_label("Speed").select_option("2")
    press(player, "Play")
    wait_for_rate(2)
    player.evaluate("Object.defineProperty(video, 'readyState', { value: 2 }).dispatchEvent(new Event('waiting'))")
    wait_for_rate(0)


def test_a_question_that_outlasts_the_video_is_still_revealed(server, show, open_player, join):
    session = server.start_session(show)
    player, phone = open_player(session), join(server.url, session)
    seek(player, round(player.evaluate("video.duration") - 0.5, 1))
    option(phone, "Nairobi").click()
    expect(current(phone, "last")).to_contain_text("Your answer is in.")
    press(player, "Play")
    expect(phone.locator("#score")).to_have_text("1")


def test_subtitles_alone_run_on_a_clock_with_a_jump_to_the_next_cue(start_server, tmp_path, open_page, accessible):
    (tmp_path / "talk.srt").write_text("1\n00:00:07,000 --> 00:00:25,000\n<i>Fish</i> & chips in Kenya\n")
    (tmp_path / "cues.vtt").write_text(write_track(SHOW))
    server = start_server("play", tmp_path / "talk.srt", "--cues", tmp_path / "cues.vtt")
    stray = open_page(f"{server.url}/join/NOSUCH")
    stray.get_by_role("link", name="Enter another code").click()
    expect(stray.get_by_label("The code on the screen")).to_be_visible()
    player = open_page(server.printed_url.replace("127.0.0.1", "lan.test"), TV)
    enter(player.frame_locator("#phone"))
    press(player, "Next cue")
    expect(player.locator("#caption")).to_have_text("Fish & chips in Kenya")
    expect(player.locator("#time")).to_contain_text("0:08")
    accessible(player, ["dark"])
    press(player, "Play")
    expect(current(player.frame_locator("#phone"), "kenya")).to_be_visible()


def test_a_video_that_cannot_be_played_gives_way_to_the_clock(server, site, open_player, join):
    session = server.start_session(server.add_show(SHOW, media=f"{site.url}/missing.mp4"))
    player, phone = open_player(session), join(server.url, session)
    expect(player.locator("#notice")).to_contain_text("cannot be played")
    seek(player, 15)
    expect(current(phone, "kenya")).to_be_visible()


def test_a_teacher_starts_an_open_show_as_a_clip_on_the_projector(server, show, open_page, accessible):
    page = open_page(f"{server.url}/watch/{show}", TV)
    expect(page.get_by_role("alert")).to_contain_text("not open")
    server.request("PATCH", f"/api/shows/{show}", json={"open": True})
    page.reload()
    expect(page.get_by_role("heading")).to_have_text("Tonight")
    page.get_by_text("Options for a classroom").click()
    page.get_by_label("Pause the video").check()
    page.get_by_label("with no phones").check()
    page.get_by_label("Clip starts").fill("0:29")
    page.get_by_label("Clip ends").fill("0.50")
    press(page, "Start for the class")
    expect(page.get_by_role("alert")).to_contain_text("Write times like 1:05")
    accessible(page, ["light"])
    page.get_by_label("Clip ends").fill("50")
    press(page, "Start for the class")

    expect(page.locator("#time")).to_have_text("0:29 / 0:50")
    expect(page.locator("#code")).to_be_hidden()
    press(page, "Play")
    expect(page.locator("#overlay")).to_contain_text("What is the capital of Kenya?")
    expect(page.locator("#video")).to_have_js_property("paused", True)
    press(page, "Show the answer")
    expect(page.locator("#overlay .right")).to_contain_text("Nairobi")
    accessible(page, ["light"])

    page.evaluate("window.seeks = []; video.addEventListener('seeking', () => seeks.push(video.currentTime))")
    paused_at = page.evaluate("video.currentTime")
    press(page, "Replay the moment")
    expect(page.locator("#replaying")).to_be_visible()
    expect(page.locator("#replaying")).to_be_hidden()
    expect(page.locator("#time")).to_contain_text(re.compile(r"^0:[34]"))
    assert page.evaluate("seeks") == pytest.approx([11.5, paused_at], abs=0.1)

    press(page, "Pause")
    seek(page, 49.5)
    press(page, "Play")
    expect(page.get_by_role("heading", name="That’s the show")).to_be_visible()

    code = page.url.split("/")[-1]
    page.goto(f"{server.url}/watch/{show}")
    page.get_by_role("link", name=f"Results: {code}").click()
    with page.expect_download() as saved:
        press(page, "Questions (CSV)")
    assert "What is the capital of Kenya?" in saved.value.path().read_text()


def test_a_branded_show_runs_behind_nginx_under_a_prefix(start_server, nginx, tmp_path, open_page, join, accessible):
    (tmp_path / "cues.vtt").write_text(write_track(SHOW))
    (tmp_path / "logo.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"/>')
    files = [SAMPLE / "show.mp4", "--subtitles", SAMPLE / "show.vtt", "--cues", tmp_path / "cues.vtt"]
    brand = ["--brand-name", "Nine", "--brand-logo", tmp_path / "logo.svg", "--brand-colour", "#1a3cff"]
    server = start_server("play", *files, *brand, "--brand-background", "#d0f")
    base = nginx(server, tls=True)
    session = Started(*re.search(r"/player/(\w+).*#key=(.+)", server.printed_url).groups())

    player = open_page(f"{base}/player/{session.code}#key={session.key}", TV, ignore_https_errors=True)
    expect(player.locator("#address")).to_have_text(base.removeprefix("https://"))
    phone = open_page(f"{base}/", ignore_https_errors=True)
    phone.get_by_label("The code on the screen").fill(session.code)
    press(phone, "Join")
    enter(phone)
    expect(phone.get_by_role("img", name="Nine")).to_have_js_property("naturalWidth", 90)

    seek(player, 35)
    option(phone, "Nairobi").click()
    expect(phone.locator("header")).to_have_css("border-bottom-color", "rgb(26, 60, 255)")
    with player.context.expect_page() as opened:
        player.get_by_role("link", name="Console").click()
    expect(opened.value.locator("#air")).to_contain_text("1 answer")
    opened.value.get_by_role("button", name="Close: What").click()
    expect(phone.locator("#score")).to_have_text("1")
    expect(player.locator("#video")).to_have_js_property("videoWidth", 1280)
    accessible(phone)
    accessible(player, ["light"])

    log = (tmp_path / "nginx-0" / "access.log").read_text()
    requests = re.findall(r'"GET (\S+) HTTP/\S+" (\d+)', log)
    assert any(path.startswith("/quiz/qr/") for path, _ in requests)
    assert [path for path, status in requests if not path.startswith("/quiz/") or int(status) in (404, 502)] == []
    assert session.key not in log
