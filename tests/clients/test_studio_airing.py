"""The operator schedules an episode, follows a season, and sees who played on demand."""

import re
import time
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.support.browser_fixtures import SMALL_PHONE
from tests.support.peers import Peer
from tests.support.screens import estimate, multi, press, quiz
from tests.support.servers import Started
from tests.support.studio import Operator, edit

CUES = [quiz("q", 30, 45), estimate("height", 60, 75), multi("borders", 90, 900)]


@pytest.fixture
def operator(shared_server):
    return Operator(shared_server)


@pytest.fixture
def show(operator):
    path = operator.add_show()
    operator.change(path, {f"cue:{cue.id}": edit(cue.start, cue.end, **cue.body) for cue in CUES})
    assert operator.publish(path).status_code == 204
    return path


def about(operator, code):
    return operator.server.request("GET", f"/api/sessions/{code}").json()


def play(operator, code, players):
    """`players` gives each one's hello, and their choices. Returns their tokens."""
    server, key = operator.server, re.search(r"#key=(\w+)", operator.http.get(f"/studio/sessions/{code}").text)[1]
    host = Peer(server.url, code).hello("host", key=key)
    phones = [Peer(server.url, code).hello("viewer", **hello) for hello, _ in players]
    host.expect("status", viewers=len(phones))
    for number, cue in enumerate(CUES):
        host.send("timeline", position=cue.start + 1, rate=1)
        asked = host.expect("cue", where=lambda sent, kind=cue.kind: sent["cue"]["kind"] == kind)["cue"]["id"]
        for phone, (_, choices) in zip(phones, players, strict=True):
            phone.send("answer", cue=asked, choice=choices[number])
            phone.expect("ack", cue=asked)
        host.send("close", cue=asked)
        host.expect("reveal", cue=asked)
    host.send("end")
    for phone in phones:
        phone.expect("recap")
    for peer in host, *phones:
        peer.close()
    return [phone.welcome["token"] for phone in phones]


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path().read_text("utf-8-sig")


def test_an_episode_is_scheduled_in_the_operators_own_time_with_its_breaks(operator, show, open_studio, accessible):
    page = open_studio(operator, "/studio/series", timezone_id="Asia/Tokyo")
    page.get_by_label("Title").fill("Pub quiz")
    page.get_by_label("Permanent code").fill("WEEKLY")
    press(page, "Start the series")
    expect(page.locator("#qr")).not_to_have_js_property("naturalWidth", 0)
    assert downloaded(page, "Save the QR image").count("<svg") == 1

    page.goto(f"{operator.server.url}{show}/air")
    page.get_by_text("Schedule a broadcast").click()
    form, start = page.locator("form.schedule"), (int(time.time()) // 60 + 2 * 24 * 60) * 60
    form.get_by_label("Starts at").fill("2020-01-01T20:00")
    form.get_by_label("Episode of").select_option("WEEKLY")
    for position, length in ("10:00", "2:30"), ("1:00", "9:00"), ("5:00", "3"):
        press(form, "Add a break")
        form.get_by_label("Place in the show").last.fill(position)
        form.get_by_label("Length").last.fill(length)
    form.get_by_role("button", name="Remove").nth(1).click()
    press(form, "Schedule it")
    expect(form.get_by_role("alert")).to_contain_text("write times as minutes and seconds")
    form.get_by_label("Length").last.fill("3:00")
    press(form, "Schedule it")
    expect(form.get_by_role("alert")).to_contain_text("check the date")
    accessible(page, ["light"])
    form.get_by_label("Starts at").fill(f"{datetime.fromtimestamp(start + 9 * 3600, UTC):%Y-%m-%dT%H:%M}")
    form.get_by_role("button", name="Schedule it").dblclick()

    expect(page.locator("#code")).to_have_text("WEEKLY")
    expect(page.locator("#breaks")).to_have_text("Advert breaks: 5:00 (+3:00), 10:00 (+2:30)")
    [code] = operator.server.request("GET", "/api/series/WEEKLY").json()["episodes"]
    wanted = {"starts_at": start * 1000, "breaks": [[300, 180], [600, 150]], "max_lag": 40, "series": "WEEKLY"}
    assert wanted.items() <= about(operator, code)["options"].items()
    page.get_by_role("link", name="Pub quiz").click()
    expect(page.locator("#episodes")).to_contain_text("To come")


def test_a_schedules_lag_and_breaks_are_changed_under_a_phone_that_has_joined(operator, show, open_studio, join):
    starts = round(time.time() + 3600) * 1000
    code = operator.start_session(show, 1, starts_at=starts, break_at_0="1:00", break_for_0="2:00")
    phone = join(operator.server.url, Started(code, ""))
    page = open_studio(operator, f"/studio/sessions/{code}")
    page.get_by_text("Change the schedule").click()
    page.get_by_label("Seconds that a TV may lag").fill("25")
    page.get_by_label("Length").fill("2:30")
    press(page, "Add a break")
    page.get_by_label("Place in the show").last.fill("0:30")
    page.get_by_label("Length").last.fill("1:00")
    press(page, "Save")
    expect(page.locator("#breaks")).to_have_text("Advert breaks: 0:30 (+1:00), 1:00 (+2:30)")
    expect(phone.locator("#open-lag")).to_be_visible()
    assert about(operator, code)["options"]["max_lag"] == 25


def test_a_guess_scores_in_an_episode_that_is_scheduled_with_the_defaults(operator, show, open_studio, join):
    said = {"text": "Its capital is Nairobi.", "start": 201, "end": 204}
    guesses = [quiz("line", 180, 200, guess=True, evidence=said), estimate("no-line", 10, 20, guess=True)]
    changes = {f"cue:{cue.id}": edit(cue.start, cue.end, **cue.body) for cue in guesses}
    operator.change(show, changes | {"cue:borders": edit(890, 900)})
    assert operator.publish(show).status_code == 204
    page = open_studio(operator, f"{show}/air", timezone_id="UTC")
    version, without = (page.get_by_role("region", name=f"Version {number}") for number in (2, 1))
    expect(without.locator(".with-lag")).to_have_count(0)
    version.get_by_text("Session options").click()
    expect(version.locator("#start-2 .with-lag")).to_be_hidden()
    version.locator("#start-2 [name=max_lag]").fill("5")
    expect(version.locator("#start-2 .with-lag")).to_be_visible()

    version.get_by_text("Schedule a broadcast").click()
    form = version.locator("form.schedule")
    expect(form.locator(".with-lag")).to_contain_text(re.compile("1 .* is asked after its line.*1 .* no place", re.S))
    expect(form.get_by_label("Keep them as guesses")).not_to_be_checked()
    start = f"{datetime.fromtimestamp(time.time() - 205, UTC):%Y-%m-%dT%H:%M:%S}"
    form.get_by_label("Starts at").fill(start.removesuffix(":00"))
    press(form, "Schedule it")
    phone = join(operator.server.url, Started(page.locator("#code").text_content(), ""))
    expect(phone.locator("#now")).to_contain_text("Nairobi")
    expect(phone.locator("#now")).not_to_contain_text("no points")
    kept = operator.start_session(show, 2, max_lag=40, keep_guesses="on")
    assert not about(operator, kept)["options"]["ask_afterwards"]


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"speed_points": "on", "max_lag": "40"}, "a false lag would buy time"),
        ({"max_lag": "121"}, "outside its limits"),
        ({"break_at_0": "1:00"}, "needs its place in the show and its length"),
        ({"break_at_0": "15:00", "break_for_0": "1:00"}, "after the end of the show"),
        ({"clip_start": "1.30"}, "minutes and seconds"),
        ({"clip_start": "2:00", "clip_end": "1:00"}, "end after it starts"),
    ],
)
def test_options_that_make_no_sense_are_refused_with_the_cause(operator, show, form, cause):
    assert cause in operator.http.post(f"{show}/versions/1/sessions", data=form).json()["message"]


def test_a_season_is_charted_and_downloaded(operator, show, open_studio, accessible):
    operator.call("POST", "/studio/series", data={"title": "<Kenya>", "code": "SEASON"})
    first = operator.start_session(show, 1, series="SEASON")
    ada, _ = play(operator, first, [({"name": "Ada"}, [1, 5200, [0, 2]]), ({"name": "Ben"}, [1, 2000, [0]])])
    second = operator.start_session(show, 1, series="SEASON")
    play(operator, second, [({"token": ada}, [1, 2000, [0, 2]]), ({"name": "Cleo"}, [1, 7000, [0, 2]])])

    page = open_studio(operator, "/studio/series")
    page.get_by_role("link", name="<Kenya>").click()
    expect(page.locator(".totals dd")).to_have_text(["3", "2", "50%"])
    expect(page.locator("#episodes .votes")).to_have_text(["2 viewers 50% came back", "2 viewers"])
    expect(page.locator("#retention path.line")).to_have_count(2)
    expect(page.locator("#hardest li").first).to_contain_text(re.compile(r"Mount Kenya\?\s+0% right 2 answers"))
    expect(page.locator("#standings bdi")).to_have_text(["Ada", "Cleo", "Ben"])
    assert ",Ada,5,1" in downloaded(page, "Season standings: CSV")
    assert f"{second},Tonight," in downloaded(page, "Audience and return rate: CSV")
    assert downloaded(page, "Hardest questions: CSV").splitlines()[1].endswith("Mount Kenya?,2,0,0.0")
    accessible(page)
    page.set_viewport_size(SMALL_PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Remove Cleo")
    expect(page.locator("#standings bdi")).to_have_text(["Ada", "Ben"])
    page.get_by_role("link", name="1. Tonight").click()
    results = page.locator(".answers > li")
    expect(results.nth(1)).to_contain_text(re.compile(r"2 answers · 50% right\s+5199 m ± 300"))
    expect(results.nth(2)).to_contain_text("2 answers · 50% right")
    expect(results.nth(2).locator(".right bdi")).to_have_text(["Uganda", "Somalia"])
    accessible(page, ["light"])
    page.go_back()
    press(page, "Delete")
    expect(page.get_by_role("heading", name="A new series")).to_be_visible()
    assert operator.server.http.get("/api/join/SEASON").status_code == 404


def test_rules_outlast_a_version_and_one_table_has_all_who_played(operator, show, open_studio, accessible):
    server, page = operator.server, open_studio(operator, f"{show}/air")
    page.get_by_text("Rules on demand").click()
    page.get_by_label("No skipping ahead").check()
    page.locator(".rules").get_by_label("Clip starts at").fill("0:10,5")
    with page.expect_navigation():
        press(page, "Save the rules")
    expect(page.locator(".rules").get_by_label("Clip starts at")).to_have_value("0:10.5")
    operator.change(show, {"cue:more": edit(1, 5)})
    operator.publish(show)

    codes = []
    for version, name, options in (1, "Ada", {"self_paced": True}), (2, "=Ben", {"pause_for_questions": True}):
        operator.call("POST", f"{show}/versions/{version}/open", data={"open": "1"})
        live = re.search(r"/watch/(\w+)", operator.http.get(f"{show}/air").text)[1]
        codes.append(server.http.post(f"/api/shows/{live}/sessions", json={"options": options}).json()["session"])
        assert {"no_skipping": True, "clip": [10.5, 900]}.items() <= about(operator, codes[-1])["options"].items()
        Peer(server.url, codes[-1]).hello("viewer", name=name).close()
    page.reload()
    expect(page.locator(".sessions li", has_text=codes[1])).to_contain_text("Classroom")
    page.get_by_role("link", name="Who played on demand").click()
    expect(page.locator("#players tbody th")).to_have_text(["=Ben", "Ada"])
    accessible(page, ["dark"])
    rows = [line.split(",") for line in downloaded(page, "Viewers as CSV").splitlines()]
    assert [(row[0], row[3]) for row in rows] == [("version", "name"), ("1", "Ada"), ("2", "'=Ben")]
    page.get_by_role("link", name=codes[1]).click()
    expect(page.get_by_role("heading", name="Best scores")).to_be_visible()
