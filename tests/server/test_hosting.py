"""Running a show from the console, and a session's options, on both back ends."""

import csv
import io
import time

import pytest

from sidecue_core.track import read_track
from tests.support.peers import SHOW, card, quiz
from tests.support.servers import Started


@pytest.fixture
def stage(stage_on, nodes):
    return stage_on(nodes)


def states(stage):
    return {cue["id"]: cue["state"] for cue in stage.get("/cues").json()["cues"]}


def test_the_console_counts_the_audience_and_it_is_recorded(stage):
    console, phones = stage.host("console"), [stage.phone() for _ in range(3)]
    console.expect("status", viewers=3)
    console.drain()
    phones[0].close()
    console.expect("status", viewers=2)
    assert stage.get("/results").json()["audience"][-1]["viewers"] == 2


def test_a_cue_of_the_show_can_be_sent_now_or_skipped(stage):
    console, host, phone = stage.host("console"), stage.host(), stage.phone()
    console.send("send", cue="q2", duration=90)
    cue = phone.cue("q2")
    assert (cue["until"] - cue["at"], cue["sealed"]) == (90_000, True)
    assert phone.answer("q2", 2) == "ack"
    console.send("retract", cue="q1")
    phone.expect("retract", cue="q1")
    host.seek(301)
    phone.expect("timeline", position=301)
    assert phone.answer("q1", 1) == "not_open"
    assert states(stage) == {"kenya": "pending", "q1": "retracted", "q2": "open", "p1": "pending"}


@pytest.mark.parametrize("undo", ["void", "retract"])
def test_undoing_a_revealed_question_takes_its_points_back(stage, undo):
    host, ada, bo = stage.host(), stage.phone(name="Ada"), stage.phone(name="Bo")
    stage.ask(host, "q1", {ada: 1, bo: 0})
    stage.ask(host, "q2", {ada: 0, bo: 2})
    host.send(undo, cue="q1")
    host.send(undo, cue="q1")
    ada.expect(undo, cue="q1")
    ada.expect("score", score=0, rank=2)
    bo.expect("score", score=1, rank=1)
    assert stage.scores() == {"Ada": 0, "Bo": 1}
    assert stage.phone(token=ada.welcome["token"]).welcome["score"] == 0


def test_an_open_question_that_is_voided_or_retracted_scores_nothing(stage):
    host, phone, late = stage.host(), stage.phone(name="Ada"), stage.phone(name="Bo")
    for cue, position, choice, undo in ("q1", 301, 1, "void"), ("q2", 501, 2, "retract"):
        host.seek(position)
        phone.cue(cue)
        assert phone.answer(cue, choice) == "ack"
        host.send(undo, cue=cue)
    phone.expect("reveal", cue="q1", void=True, score=0, points=0)
    late.expect("retract", cue="q2")
    assert late.answer("q2", 2) == "closed"
    assert stage.scores() == {"Ada": 0, "Bo": 0}
    assert [reveal["cue"] for reveal in stage.phone().welcome["reveals"]] == ["q1"]


def test_a_hold_takes_cues_back_and_lets_none_out(stage):
    host, phone = stage.host(), stage.phone()
    host.seek(98)
    phone.cue("kenya")
    host.send("hold", on=True)
    phone.expect("retract", cue="kenya")
    phone.expect("state", held=True)
    host.seek(301)
    host.send("send", cue="kenya")
    assert host.expect("error")["code"] == "held"
    phone.expect("timeline", position=301)
    assert phone.answer("q1", 1) == "not_open"
    assert not [message for message in phone.drain() if message["type"] == "cue"]
    host.send("hold", on=False)
    phone.cue("q1")
    assert phone.answer("q1", 1) == "ack"


def test_a_removed_viewer_leaves_the_standings_for_good(stage):
    host, rude, bo = stage.host(), stage.phone(name="Rude"), stage.phone(name="Bo")
    stage.ask(host, "q1", {rude: 1, bo: 0})
    host.seek(501)
    rude.cue("q2")
    assert rude.answer("q2", 2) == "ack"
    (found,) = stage.get("/viewers?name=RUD").json()["viewers"]
    host.send("remove", viewer=found["viewer"])
    assert rude.closing() == stage.refused(token=rude.welcome["token"]) == ("removed", 4403)
    bo.expect("score", rank=1)
    host.send("close", cue="q2")
    bo.expect("reveal", cue="q2", rank=1)
    assert stage.scores() == {"Bo": 0}


def test_a_locked_room_takes_tokens_and_nobody_new(stage):
    host, phone = stage.host(), stage.phone()
    host.send("lock", on=True)
    phone.expect("state", locked=True)
    assert stage.refused() == ("locked", 4403)
    assert stage.phone(token=phone.welcome["token"]).welcome["state"]["locked"]


def test_ending_reveals_what_is_open_and_stops_the_phones(stage):
    host, phone = stage.host(), stage.phone(name="Ada")
    host.seek(301)
    phone.cue("q1")
    assert phone.answer("q1", 1) == "ack"
    host.send("end")
    phone.expect("reveal", score=1)
    assert phone.expect("leaderboard")["top"] == [{"name": "Ada", "score": 1, "rank": 1}]
    assert phone.closing() == stage.refused() == ("ended", 4410)
    back = stage.phone(token=phone.welcome["token"])
    assert (back.welcome["score"], back.closing()) == (1, ("ended", 4410))


def test_speed_earns_points(stage_on, nodes):
    stage = stage_on(nodes, speed_points=True)
    host, fast, slow = stage.host(), stage.phone(name="Fast"), stage.phone(name="Slow")
    for phone, position in (fast, 300), (slow, 380):
        host.seek(position)
        phone.expect("timeline", position=position)
        assert phone.answer("q1", 1) == "ack"
    host.send("close", cue="q1")
    slow.expect("reveal", points=600, score=600, rank=2)
    assert stage.scores() == {"Fast": 1000, "Slow": 600}


def test_names_can_change_unless_they_are_generated(stage, stage_on, nodes):
    phone = stage.phone()
    phone.send("rename", name="  Zoë \n 🦊\x00 ")
    assert phone.expect("renamed")["name"] == "Zoë 🦊"
    assert stage.scores() == {"Zoë 🦊": 0}
    named = stage_on(nodes, nicknames=True).phone(name="Rude")
    named.send("rename", name="Rude")
    assert named.expect("error")["code"] == "forbidden"
    assert "Rude" not in named.welcome["name"]


def test_phones_follow_by_the_delay_and_a_reloaded_host_does_not(stage_on, shared_server):
    stage = stage_on([shared_server], delay=0.5)
    host, phone, at = stage.host(), stage.phone(), round(time.time() * 1000)
    host.send("timeline", position=10, rate=1, at=at)
    assert phone.expect("timeline", position=10)["at"] == at + 500
    assert time.time() * 1000 >= at + 490
    assert stage.host().welcome["timeline"]["at"] == at
    host.send("delay", seconds=3)
    host.send("send", cue="kenya")
    assert phone.cue("kenya")["at"] >= at + 3500


def test_a_question_that_pauses_the_video_runs_on_the_clock(stage_on, nodes):
    stage = stage_on(nodes, pause_for_questions=True)
    host, phone = stage.host(), stage.phone()
    host.seek(299.99, rate=1)
    host.expect("state", asking="q1")
    host.seek(300.1)
    cue = phone.expect("cue", where=lambda message: "until" in message["cue"])["cue"]
    assert (cue["id"], cue["until"] - cue["at"]) == ("q1", 100_000)
    assert phone.answer("q1", 1) == "ack"
    host.send("close", cue="q1")
    assert host.expect("reveal")["evidence"]["start"] == 1
    host.expect("state", asking=None)


def test_a_clip_has_only_the_cues_that_fit(stage_on, shared_server):
    stage = stage_on([shared_server], clip=[250, 550])
    assert stage.host().welcome["timeline"]["position"] == 250
    assert list(states(stage)) == ["q1"]


def test_proposals_wait_for_approval_and_what_aired_is_kept(stage_on, nodes):
    stage = stage_on(nodes, None)
    source, console, phone = stage.host("console"), stage.host("console", nodes[-1]), stage.phone()
    for cue in card("yes", 0, 1), card("no", 0, 1), quiz("ask", 0, 1):
        source.send("propose", cue={"id": cue.id, "duration": 80, **cue.body})
    assert console.expect("proposal", where=lambda message: message["cue"]["id"] == "ask")["cue"]["sealed"]
    assert [one["cue"]["id"] for one in stage.host("console", nodes[-1]).welcome["proposals"]] == ["yes", "no", "ask"]
    assert phone.drain() == []
    for kind, cue in ("retract", "no"), ("send", "yes"), ("send", "ask"):
        console.send(kind, cue=cue)
        source.expect("proposal_closed", cue=cue)
    phone.cue("ask")
    assert [cue.id for cue in read_track(stage.get("/aired.vtt").text)] == ["yes"]
    console.send("close", cue="ask")
    console.send("approve", on=False)
    source.expect("state", approve=False)
    source.send("propose", cue={"id": "free", **card("free", 0, 1).body})
    phone.cue("free")
    aired = read_track(stage.get("/aired.vtt").text)
    assert [(cue.id, round(cue.end - cue.start)) for cue in aired] == [("yes", 80), ("ask", 80), ("free", 15)]
    assert aired[1].body["answer"] == 1


def test_results_download_as_csv_in_which_text_stays_text(stage):
    host, ada, sly = stage.host(), stage.phone(name='Ada, "A"'), stage.phone(name="=1+1")
    stage.ask(host, "q1", {ada: 1, sly: 2})
    stage.ask(host, "p1", {ada: 0, sly: None})
    viewers, questions = (
        list(csv.reader(io.StringIO(stage.get(f"/{name}.csv").content.decode("utf-8-sig"))))
        for name in ("viewers", "questions")
    )
    assert [row[1:] for row in viewers] == [
        ["name", "score", "rank", "1. Which, in q1?", "2. Tea or coffee?"],
        ['Ada, "A"', "1", "1", "B", "Tea"],
        ["'=1+1", "0", "2", "C", ""],
    ]
    assert questions[1:] == [
        ["q1", "quiz", "Which, in q1?", "closed", "B", "2", "1", "A", "0", "B", "1", "C", "1"],
        ["p1", "poll", "Tea or coffee?", "closed", "", "1", "", "Tea", "1", "Coffee", "0", "", ""],
    ]


def test_anyone_can_play_an_open_show_but_not_send_cues(stage_on, nodes):
    server, show = nodes[0], nodes[0].add_show(SHOW, title="On demand")
    assert server.request("POST", f"/api/shows/{show}/sessions", None).status_code == 404
    assert server.request("GET", f"/api/shows/{show}", None).status_code == 404
    assert server.request("PATCH", f"/api/shows/{show}", json={"open": True}).json()["watch_url"].endswith(show)
    assert nodes[-1].request("GET", f"/api/shows/{show}", None).json()["title"] == "On demand"
    started = nodes[-1].request("POST", f"/api/shows/{show}/sessions", None).json()
    stage = stage_on(nodes, session=Started(started["session"], started["host_key"]))
    host = stage.host()
    for kind, cue in ("cue", card("ad", 0, 1).body), ("propose", card("ad", 0, 1).body), ("send", "kenya"):
        host.send(kind, cue=cue)
        assert host.expect("error")["code"] == "forbidden"
    assert stage.ask(host, "q1", {stage.phone(): 1})[0]["score"] == 1
    (warning,) = server.request("POST", "/api/sessions", json={"show": show}).json()["warnings"]
    assert "answers" in warning


def test_deleting_a_session_disconnects_it_and_frees_its_id_and_show(stage, nodes):
    host, phone, path = stage.host(), stage.phone(), f"/api/sessions/{stage.session.code}"
    stage.ask(host, "q1", {phone: 1})
    show = stage.get().json()["show"]["id"]
    assert nodes[0].request("DELETE", f"/api/shows/{show}").json()["code"] == "in_use"
    assert nodes[0].request("DELETE", path, stage.session.key).status_code == 204
    assert host.closing() == phone.closing() == ("unknown_session", 4404)
    assert nodes[0].request("DELETE", f"/api/shows/{show}").status_code == 204
    assert nodes[0].request("POST", "/api/sessions", json={"session": stage.session.code}).status_code == 201
    assert stage.refused(token=phone.welcome["token"]) == ("unknown_token", 4401)
    assert nodes[-1].request("GET", f"{path}/results").json()["viewers"] == []
