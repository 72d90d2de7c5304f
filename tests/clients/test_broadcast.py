"""A show on the server's clock, televisions that lag behind it, and a season."""

import re
import time

import pytest
from playwright.sync_api import expect

from sidecue_core.track import write_track
from tests.support.screens import card, current, enter, option, press, quiz
from tests.support.servers import Started, until


@pytest.fixture
def server(shared_server):
    return shared_server


def in_seconds(seconds):
    return round((time.time() + seconds) * 1000)


def test_phones_count_down_and_the_console_holds_starts_and_nudges(server, open_host, join):
    show = server.add_show([card("kenya", 0, 59), card("peru", 61, 900)])
    session = server.start_session(show, starts_at=in_seconds(600), breaks=[[60, 240]])
    phone, console = join(server.url, session), open_host("console", server.url, session)
    expect(phone.locator("#idle")).to_contain_text("The show starts in")
    first = phone.get_by_role("timer").inner_text()
    expect(phone.get_by_role("timer")).not_to_have_text(first)
    expect(phone.get_by_role("timer")).to_have_text(re.compile(r"^[89]:\d\d$"))

    player = open_host("player", server.url, session)
    expect(player.get_by_role("timer")).to_have_text(re.compile(r"^[89]:\d\d$"))
    expect(player.locator("#play:visible, #start:visible")).to_have_count(0)
    player.close()

    press(console, "Stop the clock")
    expect(phone.locator("#idle")).to_contain_text("later than planned")
    press(console, "Stop the clock")
    expect(console.locator("#schedule")).to_contain_text("Starts ")
    press(console, "Start now")
    console.locator("#confirm-yes").click()
    expect(current(phone, "kenya")).to_be_visible()
    expect(phone.locator("#status")).to_have_text("Live")

    while console.locator("#start").is_disabled():
        before = console.locator("#position").inner_text()
        console.get_by_role("button", name="+10 s").click(click_count=3)
        expect(console.locator("#position")).not_to_have_text(before)
    expect(phone.locator("#idle")).to_contain_text("The show is back in")
    press(console, "Go on now")
    expect(current(phone, "peru")).to_be_visible()


def test_a_viewer_taps_a_line_plays_on_their_own_time_and_is_remembered(start_server, tmp_path, remote, join):
    lines = "".join(f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\nLine number {n}.\n\n" for n in range(60))
    (tmp_path / "talk.srt").write_text(lines)
    (tmp_path / "cues.vtt").write_text(write_track([card("kenya", 100, 200), quiz("q", 300, 400)]))
    server = start_server("play", tmp_path / "talk.srt", "--cues", tmp_path / "cues.vtt")
    code = re.search(r"/player/(\w+)", server.printed_url)[1]
    show = server.request("GET", f"/api/sessions/{code}").json()["show"]["id"]
    session = server.start_session(show, max_lag=12)
    late, prompt, host = join(server.url, session), join(server.url, session), remote(server, session)
    press(late, "Match my TV")
    expect(late.locator("#no-lines")).to_be_visible()
    host.go(0, rate=1)
    # This television begins a line when the show is four lines further on.
    expect(late.locator("#lines li").nth(4)).to_be_visible()
    late.locator("#lines button").evaluate_all("(lines) => lines[lines.length - 5].click()")
    expect(late.locator("#lag-label")).to_have_text(re.compile(r"TV \+([4-9]|1[012]) s"))
    remembered = late.locator("#lag-label").inner_text()

    note = """new MutationObserver(() => (window.shownAt ??= Date.now())).observe(now, { childList: true })"""
    for phone in late, prompt:
        phone.evaluate(note)
    sought = time.time() * 1000
    host.go(150)
    assert until(lambda: late.evaluate("window.shownAt")) - sought > 3900
    assert prompt.evaluate("window.shownAt") < late.evaluate("window.shownAt")

    host.go(310)
    for phone in prompt, late:
        option(phone, "Nairobi").click()
        expect(current(phone, "q")).to_contain_text("Your answer is in.")
    host.send("close", cue="q")
    expect(current(prompt, "q")).to_contain_text(re.compile(r"Your answer is in. The reveal comes in (\d|1[012])\ss"))
    expect(prompt.locator(".right")).to_have_count(0)
    for phone in prompt, late:
        expect(phone.locator("#score")).to_have_text("1")

    late.goto(f"{server.url}/join/{server.start_session(show, max_lag=40).code}")
    enter(late)
    expect(late.locator("#lag-label")).to_have_text(remembered)


def test_a_season_keeps_names_standings_and_teams_under_one_code(server, open_page, remote):
    server.request("POST", "/api/series", json={"series": "PUBQUIZ", "title": "Pub quiz"}).raise_for_status()
    ada = open_page(f"{server.url}/join/PUBQUIZ")
    expect(ada.locator("#stopped")).to_contain_text("No episode is on")
    show = server.add_show([quiz("q", 30, 45)])

    def play(episode: Started, *phones):
        host = remote(server, episode)
        host.go(35)
        for phone in phones:
            option(phone, "Nairobi").click()
            expect(current(phone, "q")).to_contain_text("Your answer is in.")
        host.send("end")
        for phone in phones:
            expect(phone.locator("#final")).to_be_visible()

    first = server.start_session(show, series="PUBQUIZ")
    press(ada, "Try again")
    enter(ada, "Ada")
    play(first, ada)
    press(ada, "Season")
    ada.get_by_label("Name your team").fill("Owls")
    press(ada, "Start a team")
    expect(ada.locator("#team-title")).to_have_text("Owls · 1 point")
    link = ada.get_by_label("Friends join with this link").input_value()
    press(ada, "Close")

    second = server.start_session(show, series="PUBQUIZ")
    press(ada, "Join the next episode")
    expect(ada.locator("#idle")).to_be_visible()
    expect(ada.locator("#name")).to_have_text("Ada")
    ben = open_page(link)
    enter(ben, "Ben")
    expect(ben.locator("#members bdi")).to_have_text(["Ada", "Ben"])
    play(second, ada, ben)
    press(ben, "Season")
    expect(ben.locator("#season-leaders li")).to_have_text(["1Ada2", "2BenYou1"])
    expect(ben.locator("#team-title")).to_have_text("Owls · 3 points")
    press(ben, "Leave the team")
    expect(ben.get_by_label("Name your team")).to_be_visible()
