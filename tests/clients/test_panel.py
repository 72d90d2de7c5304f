"""The custom element, on a broadcaster's page of another origin."""

import time
from itertools import count

import pytest
from playwright.sync_api import expect

from tests.support.browser_fixtures import PHONE, TV
from tests.support.players import PLAYERS, install_players, move
from tests.support.screens import card, cue, estimate, multi, option, press, quiz

# Its styles are such as would spoil an element that relied on the page's.
PAGE = """<!doctype html><html lang="{language}"><title>Channel</title><link rel="icon" href="data:,">
<meta name="viewport" content="width=device-width">
<style>
  html {{ font-size: 62.5%; }} body {{ background: #fff; color: #333; text-transform: uppercase; text-align: right; }}
  button {{ display: none; }} main {{ display: flex; flex-wrap: wrap; gap: 16px; align-items: start; }}
  video {{ width: min(100%, 800px); }} sidecue-panel {{ flex: 1 300px; min-height: 450px; }}
</style>
<main><h1 id="strings" style="width: 100%">Channel</h1>
{markup}<sidecue-panel session="{code}" {attributes}></sidecue-panel></main>
<script>window.told = []; for (const type of ["join", "reveal", "error"])
  addEventListener(`sidecue-${{type}}`, ({{ detail }}) => told.push(detail.code ?? detail.correct ?? type));
  {early}</script>
<script type="module">import "{server}/embed.js"; {script}</script>"""
_numbers = count()


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture(scope="module")
def players(site):
    install_players(site.folder)


@pytest.fixture
def open_panel(server, site, open_page):
    def open_(code, player="plain", attributes="", early="", language="en", viewport=TV):
        markup, script = PLAYERS[player]
        parts = {"markup": markup.format(""), "script": script, "early": early, "attributes": attributes}
        name = f"panel-{next(_numbers)}.html"
        (site.folder / name).write_text(PAGE.format(server=server.url, code=code, language=language, **parts))
        page = open_page(f"{site.url}/{name}".replace("127.0.0.1", "broadcaster.test"), viewport)
        expect(page.locator("video")).not_to_have_js_property("readyState", 0)
        return page

    return open_


def enter(page, name="Ada"):
    page.locator("sidecue-panel input").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".name")).not_to_be_empty()


def shown(page, name):
    return page.locator(f'.now [data-cue="{name}"]')


def test_every_kind_is_answered_beside_the_phones_with_no_key(server, open_panel, remote, join, accessible):
    poll = cue("tea", 70, 80, "poll", question="Tea or coffee?", options=["Tea", "Coffee"])
    show = [card("kenya", 1, 9), quiz("q", 10, 20), estimate("height", 30, 40), multi("borders", 50, 60), poll]
    session = server.start_session(server.add_show(show, title="Tonight"))
    page, phone, host = open_panel(session.code), join(server.url, session, "Bo"), remote(server, session)
    expect(page.locator(".entry")).to_contain_text("Tonight")
    assert (page.evaluate("localStorage.length"), len(server.results(session)["viewers"])) == (0, 1)
    accessible(page)
    enter(page)
    page.emulate_media(color_scheme="light")
    host.go(5)
    expect(shown(page, "kenya")).to_contain_text("About kenya.")

    host.go(15)
    shown(page, "q").get_by_role("button", name="Nairobi").click()
    option(phone, "Kisumu").click()
    for device in page, phone:
        expect(device.locator('[data-cue="q"]')).to_contain_text("Your answer is in.")
    host.go(35)
    expect(shown(page, "q")).to_contain_text("Correct!")
    shown(page, "height").get_by_role("slider").fill("5200")
    accessible(page)
    press(page, "Lock it in")
    expect(shown(page, "height")).to_contain_text("Your answer is in.")
    host.go(55)
    for name in "Uganda", "Somalia", "Lock it in":
        shown(page, "borders").get_by_role("button", name=name).click()
    expect(shown(page, "borders")).to_contain_text("Your answer is in.")
    page.reload()
    expect(shown(page, "borders")).to_contain_text("Your answer is in.")
    host.go(75)
    shown(page, "tea").get_by_role("button", name="Coffee").click()
    expect(shown(page, "tea")).to_contain_text("Your answer is in.")
    host.send("end")
    expect(page.locator(".idle")).to_contain_text("Right answers: 3 of 3")
    expect(page.locator(".leaders li")).to_have_text(["1AdaYou3"])
    expect(page.locator(".idle")).to_be_visible()
    assert page.evaluate("told")[:2] == ["join", True]
    assert [(one["name"], one["score"]) for one in server.results(session)["viewers"]] == [("Bo", 0), ("Ada", 3)]

    press(page, "Erase my data")
    press(page, "Erase")
    expect(page.locator(".idle")).to_contain_text("have been erased")
    assert [one["name"] for one in server.results(session)["viewers"]] == ["Bo"]


def on_air(server, cues, seconds_ago, max_lag=120):
    starts_at = round((time.time() - seconds_ago) * 1000)
    return server.start_session(server.add_show(cues), starts_at=starts_at, max_lag=max_lag)


def time_when_shown(page, name):
    found = f"""() => document.querySelector("sidecue-panel").shadowRoot.querySelector('[data-cue="{name}"]')
        && document.querySelector("video").currentTime"""
    return page.wait_for_function(found).json_value()


@pytest.mark.parametrize("player", ["hls.js 1.6", "video.js"])
def test_the_lag_comes_from_the_player(server, players, open_panel, player):
    session = on_air(server, [card("kenya", 52, 900)], 50)
    page = open_panel(session.code, player, 'for="show"')
    move(page, 46)
    enter(page)
    expect(page.locator(".idle h2")).to_have_text("Keep watching")
    move(page, 46, "play")
    assert 51.6 < time_when_shown(page, "kenya") < 54
    move(page, 46)
    expect(shown(page, "kenya")).to_be_hidden()
    assert page.evaluate("told") == ["join"]


def test_programme_time_and_a_pause_keep_a_question_for_its_moment(server, open_panel):
    session = on_air(server, [quiz("q", 35, 60), card("peru", 890, 900)], 20)
    early = 'document.querySelector("sidecue-panel").programmeTime = (time) => (time < 10 ? null : time - 10);'
    page = open_panel(session.code, attributes='for="show"', early=early, language="de", viewport=PHONE)
    enter(page)
    move(page, 25, "play")
    expect(page.locator(".idle h2")).not_to_have_text("Pause")
    page.wait_for_function("document.querySelector('video').currentTime > 27")
    page.locator("video").evaluate("(video) => video.pause()")
    page.wait_for_timeout(3000)
    page.locator("video").evaluate("(video) => video.play()")
    assert 44.5 < time_when_shown(page, "q") < 47
    shown(page, "q").get_by_role("button", name="Nairobi").click()
    expect(shown(page, "q").locator(".note")).to_contain_text("Antwort")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_player_too_far_behind_gets_no_cues_until_it_catches_up(server, open_panel):
    session = on_air(server, [card("kenya", 0, 900)], 60, max_lag=30)
    page = open_panel(session.code, attributes='for="show"')
    move(page, 10)
    enter(page)
    expect(page.locator(".idle")).to_contain_text("too far behind")
    expect(shown(page, "kenya")).to_be_hidden()
    move(page, 60, "play")
    expect(shown(page, "kenya")).to_be_visible()


def test_it_says_what_is_wrong_follows_its_attribute_and_leaves_when_removed(server, open_panel, remote):
    session = server.start_session(server.add_show([card("kenya", 0, 9)]))
    page, host = open_panel("NO-SUCH-CODE", attributes='for="show"'), remote(server, session)
    expect(page.locator(".idle")).to_contain_text("No show has this code")
    page.locator("sidecue-panel").evaluate(f"(panel) => panel.setAttribute('session', '{session.code}')")
    enter(page)
    page.wait_for_function("told.length === 3")
    assert page.evaluate("told") == ["unknown_session", "join", "no_max_lag"]
    while host.wait_for("status")["viewers"] != 1:
        pass
    page.locator("sidecue-panel").evaluate("(panel) => panel.remove()")
    assert host.wait_for("status")["viewers"] == 0
