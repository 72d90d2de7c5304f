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


REMEMBERED_LAG = """localStorage["sidecue:lag:/"] = '{"v":1,"value":110}'"""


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


def test_a_break_is_counted_down_on_each_viewers_own_time_even_under_a_card(server, remote, join):
    show = server.add_show([card("kenya", 0, 900)])
    session = server.start_session(show, starts_at=in_seconds(0), breaks=[[80, 600]], max_lag=120)
    late = join(server.url, session, script=f"if (location.host) {REMEMBERED_LAG}")
    prompt, console = join(server.url, session), remote(server, session, "console")
    expect(late.locator("#lag-label")).to_have_text("TV +110 s")
    console.send("nudge", seconds=80)
    expect(prompt.locator("#back-in")).to_contain_text(re.compile(r"The show is back in \d+:\d\d"))
    expect(late.locator("#status")).to_have_text("Starting soon")
    expect(late.locator("#idle")).to_contain_text(re.compile(r"The show starts in\s+[01]:"))


# A television is 30 s behind a break at 100. Returns the lags that are set, and when the break is known to end.
THROUGH_A_BREAK = """async ([length, heard, ending]) => {
  const { Playhead } = await import("/static/lib/playhead.js"), { matchLag } = await import("/static/lib/match-lag.js");
  const turn = (position, rate, at) => ({ position, rate, at: at * 1000 });
  const turns = [turn(0, 1, 0), turn(100, 0, 100), turn(100, 1, 100 + length)];
  const playhead = new Playhead([turns.shift()]), lags = [];
  let now = 0, resumesAt;
  const session = {
    lag: 30, options: { max_lag: 120 }, state: { started: true, ending }, clock: { synced: true, now: () => now },
    get timeline() { return playhead.timeline; },
    get position() { return playhead.position(now - this.lag * 1000); },
    lagOf: (position) => (now - playhead.timeOf(position, now)) / 1000,
    restNear: (position) => playhead.restNear(position),
  };
  const match = matchLag({ session, knowsLag: true, setLag: (lag) => lags.push(session.lag = lag) });
  for (now = 120_000; now < 200_000; now += 250) {
    while (turns[0]?.at <= now) playhead.add(turns.shift());
    playhead.advance(now - session.lag * 1000, true);
    const time = now / 1000 - 30;
    if (time === 110) resumesAt = playhead.resumesAt ?? null;
    if (time < 100 || time >= 100 + length) match(time < 100 ? time : time - length, true, heard ? 4 : 0);
    else if (ending) match(time, true);
    else if (heard && time < 108) match(time, true, time - 97);
    else if (!heard) match(99.7, false);
  }
  return [lags, resumesAt];
}"""


def test_a_lag_outlasts_a_break_that_is_noticed_late_or_early_and_a_picture_that_outruns_the_show(server, open_page):
    page = open_page(f"{server.url}/code")
    for length, resumes_at in (20, 120_000), (180, None):
        for heard in True, False:
            assert page.evaluate(THROUGH_A_BREAK, [length, heard, False]) == [[], resumes_at]
    assert page.evaluate(THROUGH_A_BREAK, [180, False, True]) == [[], None]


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

    second_tab = prompt.context.new_page()
    second_tab.goto(prompt.url)
    host.go(310)
    expect(option(second_tab, "Nairobi")).to_be_enabled()
    for phone in prompt, late:
        option(phone, "Nairobi").click()
        expect(current(phone, "q")).to_contain_text("Your answer is in.")
    expect(current(second_tab, "q")).to_contain_text("Your answer is in.")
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
    expect(ada.locator("#stopped")).to_contain_text(re.compile(r"Pub quiz\s+No episode is on"))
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
