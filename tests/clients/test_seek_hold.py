"""After a seek to just before a cue, the player's picture waits until the phones can have heard of it."""

import pytest
from playwright.sync_api import expect

from tests.support.browser_fixtures import TV
from tests.support.screens import card, current, press

SLOW_NETWORK = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 300); };"""
# The player's listener comes first, and no timer runs between it and this one.
SEEK = """([position, then]) => new Promise((resolve) => {
    video.addEventListener("seeking", () => {
        resolve(video.playbackRate === 0);
        for (const step of then) {
            if (step === "click") document.getElementById("picture").click();
            else Object.assign(video, step);
        }
    }, { once: true });
    video.currentTime = position;
})"""


@pytest.fixture
def playing(shared_server, site, open_page):
    show = shared_server.add_show([card("kenya", 20, 50), card("peru", 100, 150)], media=f"{site.url}/show.mp4")
    session = shared_server.start_session(show)
    player = open_page(f"{shared_server.url}/player/{session.code}#key={session.key}", TV, SLOW_NETWORK)
    player.get_by_label("Speed").select_option("2")
    press(player, "Play")
    return session, player


def is_held(player, position, *then):
    return player.evaluate(SEEK, [position, then])


def plays_past(player, position, rate=2):
    player.wait_for_function(f"() => !video.paused && video.currentTime > {position} && video.playbackRate === {rate}")
    expect(player.get_by_label("Speed")).to_have_value(str(rate))


def test_the_picture_waits_only_for_phones_and_a_cue_and_obeys_the_controls(shared_server, playing, join):
    session, player = playing
    plays_past(player, 2)
    assert not is_held(player, 19.9)

    phone = join(shared_server.url, session)
    expect(current(phone, "kenya")).to_be_visible()
    plays_past(player, player.evaluate("video.currentTime") + 3)  # The count of phones comes twice a second.
    assert not is_held(player, 60)
    assert is_held(player, 99.9)
    plays_past(player, 100.5)
    expect(current(phone, "peru")).to_be_visible()

    assert is_held(player, 19.9, "click")
    expect(phone.locator("#status")).to_have_text("Paused")
    assert player.evaluate("[video.paused, video.playbackRate, video.currentTime]") == [True, 2, pytest.approx(19.9)]
    expect(current(phone, "kenya")).to_be_hidden()
    press(player, "Play")

    assert is_held(player, 99.9, "click", "click")
    plays_past(player, 100.5)
    assert is_held(player, 99.9, {"currentTime": 19.9})
    plays_past(player, 20.5)
    expect(current(phone, "kenya")).to_be_visible()
    assert is_held(player, 99.9, {"playbackRate": 1})
    plays_past(player, 100.5, rate=1)
    expect(current(phone, "peru")).to_be_visible()
