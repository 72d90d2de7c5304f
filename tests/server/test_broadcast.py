"""Scheduled sessions, lags and series, on both back ends."""

import csv
import io
import time

import pytest

from sidecue_core.cues import Cue
from tests.support.peers import SECRET, card, quiz
from tests.support.servers import Started, until


def now():
    return round(time.time() * 1000)


def test_a_scheduled_show_runs_and_ends_with_no_host(stage_on, nodes):
    stage = stage_on(nodes, [quiz("q", 0, 600)], starts_at=now() + 3_600_000)
    console, phone = stage.host("console"), stage.phone(name="Ada")
    assert (phone.welcome["cues"], phone.welcome["timeline"]["rate"], phone.answer("q", 1)) == ([], 0, "not_open")
    assert stage.session.code in stage.server.request("GET", "/api/sessions").text
    console.send("start")
    phone.cue("q")
    stage.host().send("timeline", position=0, rate=0)
    assert phone.answer("q", 1) == "ack"
    console.send("nudge", seconds=598)
    phone.expect("recap", score=1, right=1)


def test_a_schedule_is_in_step_after_a_crash_and_a_raised_lag_stays_on_record(server, stage_on):
    starts = now() - 100_000
    stage = stage_on([server], [quiz("q", 0, 900)], starts_at=starts, breaks=[[10, 30]], max_lag=120)
    token = stage.phone().welcome["token"]
    (console := stage.host("console")).send("close", cue="q")
    console.expect("state", where=lambda state: "q" in state["closing"])
    assert stage.phone(token=token, lag=500).welcome["lag"] == 120
    server.kill()
    server.start()
    phone = stage.phone(token=token)
    line = phone.welcome["timeline"]
    assert (line["rate"], line["at"] - line["position"] * 1000) == (1, pytest.approx(starts + 30_000, abs=1))
    assert (phone.welcome["lag"], phone.answer("q", 1)) == (120, "closed")


def test_phones_answer_on_their_own_timelines_and_learn_nothing_before_the_last(stage_on, nodes):
    question = {**quiz("q", 0, 1).body, "options": ["Mombasa", "Nairobi"]}
    stage = stage_on(nodes, [Cue("q", 10, 500, question), card("city", 20, 400, "Nairobi.")], max_lag=3)
    host, near, far, cheat = stage.host(), stage.phone(), stage.phone(lag=3), stage.phone()
    far.send("lag", seconds=3.1)
    assert far.expect("error")["code"] == "bad_lag"
    host.seek(30, rate=1)
    assert near.cue("q") == far.cue("q")
    assert near.answer("q", 1) == "ack"
    until(lambda: far.answer("q", 1) == "ack")
    closed = time.monotonic()
    host.send("close", cue="q")
    cheat.expect("state", where=lambda state: state["closing"])
    cheat.send("lag", seconds=3)
    cheat.expect("lag", seconds=3)
    again = stage.phone(token=cheat.welcome["token"], lag=3)
    assert cheat.answer("q", 1) == again.answer("q", 1) == "closed"
    near.expect("reveal", score=1, rank=1, answered=2)
    assert time.monotonic() - closed >= 3
    assert "until" in near.cue("city")
    before = near.seen[: [message["type"] for message in near.seen].index("reveal")]
    assert not any(secret in str(before) for secret in (SECRET, "Nairobi.", stage.get().json()["show"]["id"]))
    near.send("lines")
    near.expect("lines", lines=[])


class Season:
    def __init__(self, stage_on, nodes):
        self.stage_on, self.nodes = stage_on, nodes
        self.code = nodes[0].request("POST", "/api/series", json={"title": "Quiz night"}).json()["series"]
        self.door = stage_on(nodes, session=Started(self.code, ""))

    def episode(self, **options):
        return self.stage_on(self.nodes, series=self.code.lower(), **options)

    def get(self, path):
        return self.nodes[-1].request("GET", f"/api/series/{self.code}{path}")

    def standings(self):
        return [(one["name"], one["score"], one["rank"]) for one in self.get("/standings").json()["viewers"]]

    def me(self, phone, method="GET", path="", **details):
        return self.nodes[0].request(method, f"/api/join/{self.code}/me{path}", phone.welcome["token"], **details)

    def play(self, episode, choices):
        (host := episode.host()).seek(0, rate=1)
        episode.ask(host, "q1", choices)
        host.send("end")
        host.expect("state", ended=True)
        return host


@pytest.fixture
def season(stage_on, nodes):
    return Season(stage_on, nodes)


def test_one_code_leads_to_each_episode_and_a_token_holds_for_all(season, nodes):
    assert season.door.refused() == ("off_air", 4404)
    assert nodes[0].request("GET", f"/api/join/{season.code}", None).json()["title"] == "Quiz night"
    assert nodes[0].request("POST", "/api/sessions", json={"session": season.code}).status_code == 409
    later, first = season.episode(starts_at=now() + 86_400_000), season.episode()
    assert nodes[0].request("POST", "/api/series", json={"series": first.session.code}).status_code == 409
    ada, bo = season.door.phone(name="Ada"), season.door.phone(name="Bo")
    assert (ada.welcome["session"], ada.welcome["series"]["title"]) == (first.session.code, "Quiz night")
    season.play(first, {ada: 1, bo: 1})

    second = season.episode()
    back, new = season.door.phone(token=ada.welcome["token"]), season.door.phone(name="Bo")
    assert [back.welcome[name] for name in ("session", "name", "score")] == [second.session.code, "Ada", 0]
    assert new.welcome["name"] == "Bo 2"
    back.send("rename", name="Lovelace")
    back.expect("renamed")
    season.play(second, {back: 1, new: 0})
    assert season.door.phone(token=bo.welcome["token"]).welcome["session"] == later.session.code
    assert season.standings() == [("Lovelace", 2, 1), ("Bo", 1, 2), ("Bo 2", 0, 3)]
    assert first.scores() == {"Lovelace": 1, "Bo": 1}

    nodes[0].request("DELETE", f"/api/sessions/{first.session.code}")
    figures = season.get("/figures").json()
    assert [(one["viewers"], one["return_rate"]) for one in figures["episodes"]] == [(2, 0), (2, 0.5), (1, 1)]
    assert [(one["session"], one["right"]) for one in figures["hardest"]] == [
        (second.session.code, 1),
        (first.session.code, 2),
    ]
    rows = list(csv.DictReader(io.StringIO(season.get("/figures.csv").content.decode("utf-8-sig"))))
    assert (rows[1]["returning"], "minute 1" in rows[1]) == ("1", True)
    assert season.me(bo).json()["rank"] == 2
    nodes[0].request("DELETE", f"/api/sessions/{later.session.code}")
    assert len(season.get("/figures").json()["episodes"]) == 2
    assert nodes[0].request("DELETE", f"/api/series/{season.code}").status_code == 204
    assert (second.get().status_code, season.door.refused()) == (404, ("unknown_session", 4404))


def test_forgetting_removing_and_voiding_reach_the_whole_season(season):
    first = season.episode()
    ada, bo, cy = (season.door.phone(name=name) for name in ("Ada", "Bo", "Cy"))
    host = season.play(first, {ada: 1, bo: 1, cy: 1})
    season.episode()
    season.door.phone(token=ada.welcome["token"]).send("forget")
    host.expect("leaderboard", players=2)
    host.send("remove", viewer=bo.welcome["viewer"])
    until(lambda: season.standings() == [("Cy", 1, 1)])
    assert first.scores() == {"Cy": 1}
    assert [season.door.refused(token=one.welcome["token"])[0] for one in (ada, bo)] == ["unknown_token", "removed"]
    host.send("void", cue="q1")
    host.expect("void")
    assert season.standings() == [("Cy", 0, 1)]


def test_a_team_is_joined_by_its_id_and_goes_with_its_last_member(season):
    episode = season.episode()
    ada, bo, cy = (season.door.phone(name=name) for name in ("Ada", "Bo", "Cy"))
    assert season.me(ada, "PUT", "/team", json={"name": "Sh1t"}).json()["code"] == "bad_name"
    team = season.me(ada, "PUT", "/team", json={"name": "Owls"}).json()["team"]["team"]
    season.me(bo, "PUT", "/team", json={"team": team})
    season.play(episode, {ada: 0, bo: 1, cy: 1})
    league = season.me(ada).json()["team"]
    assert (league["name"], league["score"], [one["name"] for one in league["members"]]) == ("Owls", 1, ["Bo", "Ada"])
    assert season.me(bo, "PUT", "/team", json={}).json()["team"] is None
    assert season.me(ada, "DELETE").status_code == 204
    assert season.me(cy, "PUT", "/team", json={"team": team}).json()["code"] == "unknown_team"


def test_a_team_loses_its_name_with_its_erased_founder_even_if_they_had_left_it(season):
    season.episode()
    ada, bo, cy, di = (season.door.phone(name=name) for name in ("Ada", "Bo", "Cy", "Di"))
    for name, joining in ("Ada's owls", [bo]), ("Ada's larks", [cy, di]):
        team = season.me(ada, "PUT", "/team", json={"name": name}).json()["team"]["team"]
        for phone in joining:
            season.me(phone, "PUT", "/team", json={"team": team})
    season.me(di, "DELETE")
    assert [season.me(one).json()["team"]["name"] for one in (bo, cy)] == ["Ada's owls", "Ada's larks"]
    season.me(ada, "DELETE")
    assert [season.me(one).json()["team"]["name"][:5] for one in (bo, cy)] == ["Team ", "Team "]


@pytest.mark.parametrize("back_end", ["sqlite", "valkey"])
def test_standings_outlast_an_episode_and_idleness_counts_from_the_start(start_server, stage_on, request, back_end):
    broker = ["--broker", request.getfixturevalue("valkey").url] if back_end == "valkey" else []
    server = start_server("serve", "--idle-days", 0.00004, "--retention-days", 0.00004, *broker)
    season = Season(stage_on, [server])
    later, first = season.episode(starts_at=now() + 86_400_000), season.episode()
    season.play(first, {season.door.phone(name="Ada"): 1})
    unused = Season(stage_on, [server])
    until(lambda: first.get().status_code == unused.get("").status_code == 404)
    assert (season.standings(), later.get().json()["state"]["ended"]) == ([("Ada", 1, 1)], False)
    assert season.get("/figures").json()["episodes"][0]["viewers"] == 1
