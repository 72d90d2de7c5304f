"""Sync by listening, in a Chromium whose microphone is a file."""

import re
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser_fixtures import FLAGS, PATIENCE_MS, SMALL_PHONE
from tests.support.needs import program
from tests.support.screens import card, current, option, press, quiz
from tests.support.sound import fingerprint_of, passage, silence, write_wav

# Notes when the file starts to play, and keeps the microphone's track for the test to look at.
WATCH_MICROPHONE = """if (navigator.mediaDevices) {
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wishes) => {
    const stream = await open(wishes);
    Object.assign(window, { opened: Date.now(), microphone: stream.getTracks()[0] });
    return stream;
  };
}"""
ALLOWED = {"permissions": ["microphone"], "script": WATCH_MICROPHONE}


@pytest.fixture(scope="module")
def television(tmp_path_factory):
    """The file that plays from its start whenever a page opens the microphone."""
    return tmp_path_factory.mktemp("room") / "television.wav"


@pytest.fixture(scope="module")
def browser(television):
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={television}%noloop"]
    chromium = program("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=[*FLAGS, *flags, "--deny-permission-prompts"]
        )
        yield launched
        launched.close()


@pytest.fixture
def server(shared_server):
    return shared_server


def add_show(server, cues, is_open=False):
    show = server.add_show(cues, title="Tonight")
    server.request("PUT", f"/api/shows/{show}/fingerprint", content=fingerprint_of()).raise_for_status()
    server.request("PATCH", f"/api/shows/{show}", json={"open": is_open}).raise_for_status()
    return show


def lag_of(phone):
    return float(phone.locator("#lag-seconds").text_content().split()[0])


def test_a_phone_hears_its_lag_follows_a_pause_and_sends_no_sound(server, television, join, accessible):
    write_wav(television, passage(20, 32) + silence(8) + passage(32, 100))
    show, starts_at = add_show(server, [card("kenya", 41, 900)]), round(time.time() - 24) * 1000
    session = server.start_session(show, starts_at=starts_at, max_lag=120)
    phone, requests, sent = join(server.url, session, **ALLOWED), [], []
    phone.on("request", lambda request: requests.append(request))
    phone.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    phone.reload()
    press(phone, "Match my TV")
    expect(phone.locator("#listen-note")).to_contain_text("No sound leaves it")
    accessible(phone, ["light"])
    assert [request.url for request in requests if "/listening/" in request.url] == []

    press(phone, "Find it by listening")
    bar = phone.locator("#listening")
    expect(bar).to_contain_text("In step with your TV")
    expect(phone.locator("#lag")).to_be_hidden()
    lag = (phone.evaluate("opened") - starts_at) / 1000 - 20
    assert lag_of(phone) == pytest.approx(lag, abs=1)
    expect(bar).to_contain_text("Waiting to hear the show again")
    expect(bar).to_contain_text("In step with your TV")
    assert not current(phone, "kenya").is_visible()
    expect(current(phone, "kenya")).to_be_visible()
    phone.wait_for_function(
        f"() => Math.abs(parseFloat(document.querySelector('#lag-seconds').textContent) - {lag + 8}) < 1"
    )

    press(phone, "Stop listening")
    assert phone.evaluate("microphone.readyState") == "ended"
    assert lag_of(phone) == pytest.approx(lag + 8, abs=1)
    assert {request.method for request in requests} == {"GET", "HEAD"}
    assert not any(show in request.url for request in requests)
    assert {re.match(r'{"type":"(\w+)"', frame)[1] for frame in sent} == {"hello", "ping", "lines", "lag"}
    assert max(map(len, sent)) < 200


def test_a_recording_is_played_on_the_phone_alone_into_the_on_demand_table(server, television, open_page):
    write_wav(television, passage(20, 35) + silence(6) + passage(35, 42) + passage(80, 102))
    show = add_show(server, [card("kenya", 20, 30), quiz("q", 30, 40), card("peru", 80, 100)], is_open=True)
    phone = open_page(f"{server.url}/watch/{show}", **ALLOWED)
    phone.locator("#first-name").fill("Ada")
    phone.locator("#with-recording").dblclick()
    expect(current(phone, "kenya")).to_be_visible()
    expect(phone.locator("#status")).to_have_text("Paused")
    option(phone, "Nairobi").click()
    expect(phone.locator("#score")).to_have_text("1")
    expect(current(phone, "peru")).to_be_visible()
    expect(phone.locator("#final-title")).to_have_text("Every answer right!")
    assert phone.evaluate("microphone.readyState") == "ended"
    (row,) = server.request("GET", f"/api/shows/{show}/results").json()["viewers"]
    assert (row["name"], row["score"], row["finished"]) == ("Ada", 1, True)


def test_a_recording_goes_on_after_a_reload_and_can_be_ended_early(server, television, open_page):
    write_wav(television, passage(20, 60))
    show = add_show(server, [card("kenya", 20, 60), card("peru", 80, 100)], is_open=True)
    phone = open_page(f"{server.url}/watch/{show}", **ALLOWED)
    phone.locator("#with-recording").click()
    expect(current(phone, "kenya")).to_be_visible()
    phone.reload()
    press(phone, "Continue watching")
    expect(phone.locator("#listening")).to_contain_text("In step with your TV")
    press(phone, "Stop listening")
    phone.locator("#finish").click()
    phone.locator("#confirm-yes").click()
    expect(phone.locator("#final")).to_be_visible()
    assert [row["finished"] for row in server.request("GET", f"/api/shows/{show}/results").json()["viewers"]] == [True]


def test_without_https_a_microphone_or_a_fingerprint_the_other_ways_remain(server, join, open_page):
    show = add_show(server, [card("kenya", 0, 900)], is_open=True)
    alone = open_page(f"{server.url}/watch/{show}")
    alone.locator("#with-recording").click()
    expect(alone.locator("#listening")).to_contain_text("may not use the microphone")
    press(alone, "Watch on this screen instead")
    expect(alone.locator("#start")).to_be_visible()

    session = server.start_session(show, max_lag=30)
    plain = join(server.url.replace("127.0.0.1", "lan.test"), session, viewport=SMALL_PHONE)
    refused = join(server.url, session, viewport=SMALL_PHONE, locale="de")
    bare = join(server.url, server.start_session(server.add_show([card("peru", 0, 9)]), max_lag=30))
    for phone in plain, refused, bare:
        with phone.expect_response("**/fingerprint"):
            phone.locator("#open-lag").click()
    refused.locator("#listen").click()
    expect(refused.locator("#listen-note")).to_contain_text("darf das Mikrofon nicht nutzen")
    expect(plain.locator("#listen-note")).to_contain_text("secure (https) address")
    for phone in plain, refused, bare:
        phone.locator("#lag-more").click()
        expect(phone.locator("#lag-seconds")).to_have_text("1\xa0s")
    assert not any([plain.locator("#listen").is_visible(), bare.locator("#listen-note").is_visible()])
