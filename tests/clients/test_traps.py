"""What a host does in a hurry, and what must not come of it."""

import pytest
from playwright.sync_api import expect

from tests.support.screens import card, cue, current, in_view, option, press, quiz, seek

SHOW = [quiz("q", 30, 45), card("kenya", 60, 70), card("peru", 80, 90), card("chile", 100, 110), quiz("long", 120, 160)]


@pytest.fixture
def server(shared_server):
    return shared_server


@pytest.fixture
def show(server, site):
    return server.add_show(SHOW, media=f"{site.url}/show.mp4")


def states(server, session):
    cues = server.request("GET", f"/api/sessions/{session.code}/cues").json()["cues"]
    return {cue["id"]: cue["state"] for cue in cues}


def paused(player, value):
    expect(player.locator("#video")).to_have_js_property("paused", value)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_hold_stops_the_clock_of_a_sent_question_and_of_a_classrooms(server, site, open_host, join, remote):
    show = server.add_show([quiz("q", 30, 38)], media=f"{site.url}/show.mp4")
    session = server.start_session(show, pause_for_questions=True)
    player, phone = open_host("player", server.url, session), join(server.url, session)
    host = remote(server, session, "console")
    seek(player, 29.5)
    press(player, "Play")
    while host.wait_for("state")["asking"] != "q":
        pass
    host.send("cue", cue={**quiz("sent", 0, 1, options=["Lima", "Quito"]).body, "id": "sent", "duration": 8})
    host.send("hold", on=True)
    expect(phone.locator("#status")).to_have_text("On hold")
    phone.wait_for_timeout(10_500)  # Beyond their time and its grace.
    paused(player, True)
    host.send("hold", on=False)
    for name in "Nairobi", "Quito":
        option(phone, name).dispatch_event("click")
    expect(phone.locator("#score")).to_have_text("2")


def test_stepping_through_a_paused_video_uses_up_no_question_and_the_end_needs_a_press(server, show, open_host, join):
    session = server.start_session(show)
    player, phone = open_host("player", server.url, session), join(server.url, session)
    console = open_host("console", server.url, session)
    console.get_by_label("Show what has passed").check()
    seek(player, 28)
    for _ in range(3):
        player.keyboard.press("ArrowRight")
        expect(option(phone, "Nairobi")).to_be_enabled()
    expect(console.locator('[data-cue="q"]')).to_have_attribute("data-state", "open")
    player.keyboard.press("ArrowRight")
    expect(console.locator('[data-cue="q"]')).to_have_attribute("data-state", "pending")
    expect(phone.locator("[data-cue], [data-earlier]")).to_have_count(0)
    seek(player, 35)
    option(phone, "Nairobi").click()
    expect(current(phone, "q")).to_contain_text("Your answer is in.")

    player.keyboard.press("End")
    expect(phone.locator("#score")).to_have_text("1")
    expect(phone.locator("#status")).to_have_text("Paused")
    press(player, "Show the final scores")
    expect(player.locator("#podium")).to_be_visible()


def test_a_double_click_sends_one_cue_and_a_skip_can_be_undone(server, show, open_host, join, remote):
    session = server.start_session(show)
    console, phone = open_host("console", server.url, session), join(server.url, session)
    send = console.get_by_role("button", name="Send now: Kenya")
    send.hover()
    place = centre(send)
    console.mouse.click(*place)
    expect(console.locator("#air")).to_contain_text("Kenya")
    expect(console.locator(".settling")).to_have_count(0)
    console.mouse.down(click_count=2)
    console.mouse.up(click_count=2)

    press(console, "Skip: Chile")
    press(console, "Put back: Chile")
    expect(console.get_by_role("button", name="Skip: Chile")).to_be_visible()
    assert states(server, session) == dict.fromkeys(["q", "peru", "chile", "long"], "pending") | {"kenya": "shown"}
    remote(server, session).go(105)
    expect(current(phone, "chile")).to_be_visible()


def test_nothing_moves_under_a_finger(server, join, remote):
    poll = cue("poll", 0, 50, "poll", question="Tea or coffee?", options=["Tea", "Coffee"])
    session = server.start_session(server.add_show([poll, quiz("q", 30, 90)]))
    host = remote(server, session)
    phone = join(server.url, session, viewport={"width": 320, "height": 420})
    option(phone, "Coffee").hover()
    place = centre(option(phone, "Coffee"))
    host.go(35)
    expect(phone.locator("#below")).to_be_visible()
    assert centre(option(phone, "Coffee")) == place

    # The poll ends, and in that instant the finger comes down on whatever has taken its place.
    phone.evaluate(
        """([x, y]) => new MutationObserver((_, watcher) => {
            if (document.querySelector("#now > *").dataset.cue !== "q") return;
            watcher.disconnect();
            document.body.dataset.hit = Boolean(document.elementFromPoint(x, y).closest(".question"));
        }).observe(document.querySelector("#now"), { childList: true })""",
        list(place),
    )
    host.go(55)
    expect(phone.locator("body")).to_have_attribute("data-hit", "false")
    option(phone, "Nairobi").click()
    expect(current(phone, "q")).to_contain_text("Your answer is in.")


def test_a_second_window_leaves_the_projector_playing_and_gives_the_show_back(server, show, open_host):
    session = server.start_session(show)
    projector, console = open_host("player", server.url, session), open_host("console", server.url, session)
    seek(projector, 50)
    press(projector, "Play")
    projector.evaluate("video.addEventListener('pause', () => (window.pauses = 1))")
    with console.context.expect_page() as opened:
        console.get_by_role("link", name="Open first screen").click()
    second = opened.value
    expect(second.locator("#notice")).to_contain_text("Another window")
    assert projector.evaluate("window.pauses") is None

    press(second, "Play")
    expect(projector.locator("#notice")).to_contain_text("Another window")
    paused(projector, True)
    assert second.evaluate("video.currentTime") >= 50
    second.close()
    paused(projector, False)
    expect(console.locator("#status")).to_have_text("Live")


def test_a_closed_question_makes_way_and_a_void_one_marks_no_answer(server, show, open_host, join, remote):
    session = server.start_session(show)
    player, phone = open_host("player", server.url, session), join(server.url, session)
    seek(player, 31)
    option(phone, "Nairobi").click()
    expect(player.locator("#question")).to_contain_text("1 answer")
    remote(server, session, "console").send("void", cue="q")
    for page in player, phone:
        expect(page.locator(".question")).to_contain_text("does not count")
        expect(page.locator(".right, .reason:visible")).to_have_count(0)

    seek(player, 121)
    current(phone, "long").get_by_role("button", name="Nairobi").click()
    expect(player.locator("#question")).to_contain_text("1 answer")
    press(player, "Show the answer")
    expect(player.locator("#leaders li")).to_have_count(1)
    assert in_view(player.locator("#leaders li"))
    press(player, "Play")
    expect(player.locator(".question")).to_have_count(0)
    expect(phone.locator('[data-earlier="long"]')).to_be_visible()
    assert player.evaluate("video.currentTime") < 160


def test_with_a_delay_a_sent_cue_is_counted_down_and_the_player_speaks_of_its_own_video(server, show, open_host):
    session = server.start_session(show, delay=200)
    player, console = open_host("player", server.url, session), open_host("console", server.url, session)
    press(player, "Start the show")
    expect(player.locator("#status")).to_have_text("Live")
    press(console, "Send now: Peru")
    expect(console.locator("#air")).to_contain_text("It reaches the phones after the delay.")
    expect(console.locator("#air .when")).to_contain_text("in 1")
    press(console, "Retract: Peru")
    expect(console.locator("#air li")).to_have_count(0)


def test_a_classroom_plays_on_when_all_have_answered_even_after_a_reload(server, site, open_host, join):
    cues = [quiz("first", 30, 600), quiz("last", 32, 600, options=["Lima", "Quito"])]
    show = server.add_show(cues, media=f"{site.url}/show.mp4")
    session = server.start_session(show, pause_for_questions=True, clip=[29.5, 40])
    player, phone = open_host("player", server.url, session), join(server.url, session)
    press(player, "Start the show")
    expect(player.locator("#question")).to_contain_text("Nairobi")
    player.reload()
    expect(player.locator("#question")).to_contain_text("Nairobi")
    option(phone, "Nairobi").click()
    expect(phone.locator("#score")).to_have_text("1")

    option(phone, "Quito").click()  # It has played on, to a question that runs beyond the clip.
    expect(player.locator("#carry-on")).to_be_visible()
    press(player, "Pause")
    player.wait_for_timeout(7500)  # It would have played on by now.
    paused(player, True)
    press(player, "Play")
    paused(player, False)


def test_the_host_is_told_in_plain_words_and_a_locked_room_invites_nobody(server, show, open_host):
    session = server.start_session(show, clip=[0, 130])
    player = open_host("player", server.url, session)
    expect(player.locator("#notice")).to_have_text("1 question does not fit in this clip, and is left out.")
    console = open_host("console", server.url, session, locale="de")
    console.locator("#cue-kind").select_option("poll")
    console.locator("#cue-question").fill("Tee?")
    console.locator("#cue-options").fill(f"Ja\n{'Nein' * 300}")
    press(console, "An die Handys senden")
    expect(console.locator("#cue-problem")).to_have_text("Antwort 2 ist zu lang. Erlaubt sind 1.000 Zeichen.")
    press(console, "Alles anhalten")
    press(console, "Jetzt senden: Peru")
    expect(console.locator("#notice")).to_have_text("Alles ist angehalten. Hebe das auf und sende dann.")

    press(console, "Raum schließen")
    expect(player.locator(".invitation")).to_contain_text("The room is locked", use_inner_text=True)
    expect(player.locator("#qr:visible, #code:visible")).to_have_count(0)
