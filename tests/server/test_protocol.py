"""The WebSocket contract, on both back ends. On Valkey the host and the first phone are on different nodes."""

import json
import time

import pytest

from sidecue_core.track import check_track
from tests.support.peers import SECRET, Peer, card, quiz


@pytest.fixture
def stage(stage_on, nodes):
    return stage_on(nodes)


def test_a_welcome_holds_the_whole_state(stage):
    welcome = stage.phone(name="Ada", v=1).welcome
    assert (welcome["name"], welcome["score"], welcome["rank"]) == ("Ada", 0, 1)
    assert (welcome["answers"], welcome["reveals"], welcome["cues"]) == ({}, [], [])
    assert welcome["timeline"] | {"at": 0} == {"position": 0, "rate": 0, "at": 0, "host": False}
    assert welcome["viewer"] != welcome["token"]


def test_a_pong_has_the_unix_time(stage):
    phone, before = stage.phone(), time.time() * 1000
    phone.send("ping", t0=12.5)
    assert before - 50 <= phone.expect("pong", t0=12.5)["ts"] <= time.time() * 1000 + 50


def test_session_ids_ignore_case(stage, nodes):
    peer = Peer(nodes[-1].url, stage.session.code.lower()).hello("viewer")
    assert peer.welcome["session"] == stage.session.code
    peer.close()


def test_a_cue_goes_ahead_while_playing_and_at_once_after_a_seek(stage):
    host, phone = stage.host(), stage.phone()
    host.seek(96.3, rate=1)
    assert phone.cue("kenya") == {"id": "kenya", "start": 100, "end": 200, **card("kenya", 100, 200).body}
    host.seek(750)
    assert phone.cue("p1")["options"] == ["Tea", "Coffee"]
    assert not [message for message in phone.drain() if message["type"] == "cue"]


def test_steady_reports_are_not_passed_on(stage):
    host, phone = stage.host(), stage.phone()
    at = time.time() * 1000
    host.seek(10, rate=1, at=at)
    for step in range(1, 20):
        host.send("timeline", position=10 + step / 4 + 0.005, rate=1, at=at + step * 250)
    host.seek(50)
    phone.expect("timeline", position=50)
    assert [m["position"] for m in phone.seen if m["type"] == "timeline" and m["position"]] == [10, 50]


def test_a_late_phone_gets_recent_and_showing_cues(stage):
    host = stage.host()
    host.seek(150)
    host.seek(350)
    stage.get("/cues")
    assert [cue["id"] for cue in stage.phone().welcome["cues"]] == ["kenya", "q1"]


def test_nothing_gives_an_answer_early(stage):
    host, console, phone = stage.host(), stage.host("console"), stage.phone()
    host.seek(301)
    sealed = phone.cue("q1")
    assert set(sealed) == {"id", "start", "end", "v", "kind", "question", "options", "sealed"}
    assert phone.answer("q1", 1) == "ack"
    assert console.expect("status", answered={"q1": 1}).keys() == {"type", "viewers", "answered", "driving"}
    resumed = stage.phone(token=phone.welcome["token"])
    assert (resumed.welcome["score"], resumed.welcome["answers"]) == (0, {"q1": 1})
    routes = ["", "/cues.vtt", "/aired.vtt", "/cues", "/results", "/viewers", "/viewers.csv", "/questions.csv"]
    texts = [stage.get(route).raise_for_status().text for route in routes]
    for text in texts + [json.dumps(peer.seen, separators=(",", ":")) for peer in stage.peers]:
        assert SECRET not in text
        assert '"answer":1' not in text
        assert '"score":1' not in text
    assert texts[1].count('"sealed":true') == 2
    assert [cue.id for cue in check_track(texts[1])[0]] == ["kenya", "p1"]


def test_a_reveal_has_each_viewers_own_score_and_rank(stage):
    host, ada, bo, cy = stage.host(), stage.phone(name="Ada"), stage.phone(name="Bo"), stage.phone(name="Cy")
    reveals = stage.ask(host, "q1", {ada: 1, bo: 1, cy: None})
    assert [(one["choice"], one["score"], one["rank"]) for one in reveals] == [(1, 1, 1), (1, 1, 1), (None, 0, 3)]
    assert (reveals[0]["answer"], reveals[0]["counts"], reveals[0]["explanation"]) == (1, [0, 2, 0], SECRET)
    reveals = stage.ask(host, "q2", {ada: 0, bo: 2, cy: 2})
    assert [(one["score"], one["rank"]) for one in reveals] == [(1, 2), (2, 1), (1, 2)]
    assert host.expect("reveal", cue="q2")["counts"] == [1, 0, 2]
    top = host.expect("leaderboard", where=lambda message: len(message["top"]) == 3)["top"]
    assert [tuple(row.values()) for row in top] == [("Bo", 2, 1), ("Ada", 1, 2), ("Cy", 1, 2)]
    assert stage.scores() == {"Ada": 1, "Bo": 2, "Cy": 1}


def test_a_poll_has_counts_and_no_answer(stage):
    (reveal,) = stage.ask(stage.host(), "p1", {stage.phone(): 1})
    assert (reveal["answer"], reveal["counts"], reveal["score"]) == (None, [0, 1], 0)


def test_the_first_answer_stands_even_after_closing_and_rewinding(stage):
    host, phone, late = stage.host(), stage.phone(), stage.phone()
    assert phone.answer("q1", 1) == phone.answer("nothing", 1) == "not_open"
    host.seek(301)
    phone.cue("q1")
    assert [phone.answer("q1", choice) for choice in (3, -1, 0, 0, 1)] == [
        *("bad_choice", "bad_choice", "ack", "ack", "already_answered")
    ]
    host.send("close", cue="q1")
    phone.expect("reveal", cue="q1", score=0)
    host.seek(0)
    host.seek(302)
    assert phone.cue("q1")["answer"] == 1
    late.expect("reveal", cue="q1")
    assert [phone.answer("q1", 0), phone.answer("q1", 1), late.answer("q1", 1)] == ["ack", "already_answered", "closed"]
    assert not [message for message in phone.drain() if message["type"] == "reveal"]


def test_playing_past_a_question_closes_it_after_the_grace(stage):
    host, phone = stage.host(), stage.phone()
    host.seek(399)
    phone.cue("q1")
    started = time.monotonic()
    host.seek(399.9, rate=1)
    assert phone.answer("q1", 1) == "ack"
    assert phone.expect("reveal", cue="q1")["score"] == 1
    assert time.monotonic() - started >= 2


def test_the_same_viewer_on_two_connections_counts_once(stage):
    host, one = stage.host(), stage.phone(name="Ada")
    two, idle = stage.phone(token=one.welcome["token"]), stage.phone(token=one.welcome["token"])
    host.seek(301)
    for peer, choice in (one, 1), (two, 2):
        peer.cue("q1")
        peer.send("answer", cue="q1", choice=choice)
    replies = [peer.expect("ack", "error").get("code", "ack") for peer in (one, two)]
    assert sorted(replies) == ["ack", "already_answered"]
    host.send("close", cue="q1")
    choice = 1 + replies.index("ack")
    for peer in one, two, idle:
        reveal = peer.expect("reveal", choice=choice, score=int(choice == 1))
        assert sum(reveal["counts"]) == 1


def test_a_phone_resumes_any_number_of_times(stage):
    host, phone = stage.host(), stage.phone(name="Ada")
    stage.ask(host, "q1", {phone: 1})
    host.seek(501)
    phone.cue("q2")
    first = phone.welcome
    for _ in range(8):
        phone = stage.phone(token=first["token"], name="Someone else")
        welcome = phone.welcome
        assert (welcome["viewer"], welcome["name"], welcome["score"]) == (first["viewer"], "Ada", 1)
        assert [(one["cue"], one["answer"], one["choice"]) for one in welcome["reveals"]] == [("q1", 1, 1)]
    assert welcome["cues"][-1]["id"] == "q2"
    assert stage.peers[1].closing() == ("replaced", 4409)
    assert stage.scores() == {"Ada": 1}


def test_a_lost_host_pauses_the_session_and_continues_where_it_was(stage):
    host, phone = stage.host(), stage.phone()
    host.seek(20, rate=1)
    host.close()
    paused = phone.expect("timeline", host=False)
    assert paused["rate"] == 0
    assert 20 <= paused["position"] < 80
    assert stage.host().welcome["timeline"]["position"] == paused["position"]
    phone.expect("timeline", host=True, position=paused["position"])


def test_the_newest_host_drives_and_a_console_never_does(stage):
    old, new, console = stage.host(), stage.host(server=stage.servers[-1]), stage.host("console")
    old.expect("status", driving=False)
    for peer in old, console:
        peer.send("timeline", position=77, rate=0)
        peer.drain()
    new.seek(5)
    new.close()
    old.expect("status", driving=True)
    old.seek(6)
    console.expect("timeline", position=6, host=True)
    assert 77 not in [message.get("position") for message in console.seen]


def test_a_players_own_cues_are_relayed_and_marked(stage_on, nodes):
    stage = stage_on(nodes, None)
    host, phone = stage.host(), stage.phone()
    own = {"id": "mine", "start": 50, "end": 60, **quiz("mine", 50, 60).body}
    host.send("cue", cue=own)
    assert phone.cue("mine")["sealed"]
    assert phone.answer("mine", 1) == "not_open"
    host.seek(51)
    phone.cue("mine")
    assert phone.answer("mine", 1) == "ack"
    host.send("cue", cue=own)
    host.send("cue", cue={**own, "answer": 2})
    assert host.expect("error")["code"] == "already_open"
    host.send("close", cue="mine")
    assert phone.expect("reveal")["score"] == 1


def test_a_cue_without_a_start_runs_on_the_servers_clock(stage):
    host, phone = stage.host(), stage.phone()
    host.send("cue", cue={"id": "now", "v": 1, "kind": "sticker", "shape": "star"})
    cue = phone.cue("now")
    assert (cue["until"] - cue["at"], cue["shape"], "start" in cue) == (15_000, "star", False)
    host.send("cue", cue={"id": "quick", "duration": 0.1, **quiz("quick", 0, 1).body})
    assert phone.cue("quick")["sealed"]
    assert phone.expect("reveal", cue="quick")["answer"] == 1


@pytest.mark.parametrize(
    "fault", [{"answer": 9}, {"url": "javascript:alert(1)", "kind": "card"}, {"start": 5, "end": 5}, {"id": 7}]
)
def test_a_bad_cue_is_refused_and_the_host_stays(stage_on, shared_server, fault):
    host = stage_on([shared_server], None).host()
    host.send("cue", cue={"id": "bad", "title": "T", "text": "T", **quiz("bad", 0, 1).body, **fault})
    assert host.expect("error")["code"] == "bad_cue"
    assert not [message for message in host.drain() if message["type"] == "cue"]


def test_sessions_share_nothing(stage_on, nodes):
    one, other = stage_on(nodes), stage_on(nodes)
    phone, bystander = one.phone(), other.phone(name="Bo")
    one.ask(one.host(), "q1", {phone: 1})
    assert bystander.drain() == []
    assert other.scores() == {"Bo": 0}
    assert other.refused(token=phone.welcome["token"]) == ("unknown_token", 4401)
    assert other.refused("host", key=one.session.key) == ("bad_key", 4401)
    assert other.refused("console", key=phone.welcome["token"]) == ("bad_key", 4401)
    assert nodes[0].request("GET", f"/api/sessions/{other.session.code}/results", one.session.key).status_code == 401


def test_messages_sent_before_the_welcome_are_handled_after_it(stage):
    peer = stage.connect()
    peer.send("hello", role="host", key=stage.session.key)
    peer.send("something-new", with_a=["field"])
    peer.send("timeline", position=9, rate=0)
    peer.expect("timeline", position=9)
    assert peer.seen[0]["type"] == "welcome"
