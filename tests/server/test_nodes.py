"""Several real servers on a real Valkey, and what happens when parts of them die."""

import shutil
import time

import psutil
import pytest

from tests.support.peers import quiz
from tests.support.servers import until


@pytest.fixture
def pair(start_server, valkey):
    assert valkey.command(b"CONFIG SET appendfsync always") == b"+OK"  # Or a slow disk decides what a kill loses.
    return [start_server("serve", "--broker", valkey.url) for _ in range(2)]


def test_a_killed_nodes_phones_resume_elsewhere_and_its_host_is_lost(pair, stage_on):
    doomed, survivor = pair
    stage = stage_on(pair)
    host, console = stage.host(server=doomed), stage.host("console", survivor)
    ada, bo = stage.phone(doomed, name="Ada"), stage.phone(survivor, name="Bo")
    stage.ask(host, "q1", {ada: 1, bo: 0})
    host.seek(501, rate=1)
    assert ada.answer("q2", 2) == "ack"
    console.expect("status", viewers=2, answered={"q2": 1})
    console.drain()
    doomed.kill()

    paused = bo.expect("timeline", host=False)
    assert (paused["rate"], paused["position"] >= 501) == (0, True)
    console.expect("status", viewers=1)
    ada = stage.phone(survivor, token=ada.welcome["token"])
    assert (ada.welcome["score"], ada.welcome["answers"]) == (1, {"q1": 1, "q2": 2})
    assert bo.answer("q2", 2) == "ack"
    stage.host(server=survivor).seek(650)
    ada.expect("reveal", cue="q2", score=2, rank=1, counts=[0, 0, 2])
    bo.expect("reveal", cue="q2", score=1, rank=2)


def test_a_schedule_and_its_lags_go_on_when_a_node_is_lost(pair, stage_on):
    doomed, survivor = pair
    starts = round(time.time() * 1000) - 100_000
    stage = stage_on(pair, [quiz("q", 0, 900)], starts_at=starts, breaks=[[10, 30]], max_lag=1)
    ada = stage.phone(doomed, lag=0.5)
    stage.host(server=doomed).send("nudge", seconds=5)
    ada.expect("timeline")
    until(lambda: ada.answer("q", 1) == "ack")
    doomed.kill()
    ada = stage.phone(survivor, token=ada.welcome["token"])
    line = ada.welcome["timeline"]
    assert (line["rate"], line["at"] - line["position"] * 1000) == (1, pytest.approx(starts + 25_000, abs=1))
    assert (ada.welcome["lag"], ada.welcome["answers"]) == (0.5, {"q": 1})
    stage.host("console", survivor).send("nudge", seconds=900)
    ada.expect("recap", score=1, right=1)


def test_the_nodes_outlive_a_restart_of_valkey_and_notice_lost_data(pair, stage_on, valkey):
    stage = stage_on(pair)
    host, ada, bo = stage.host(), stage.phone(name="Ada"), stage.phone(name="Bo")
    stage.ask(host, "q1", {ada: 1, bo: 0})
    host.seek(501)
    ada.cue("q2")
    assert ada.answer("q2", 2) == "ack"

    valkey.stop(kill=True)
    assert bo.answer("q2", 2) == "not_stored"
    host.send("timeline", position=502, rate=0)
    until(lambda: pair[0].http.get("/healthz").status_code == 503)
    valkey.start()
    until(lambda: all(node.http.get("/healthz").status_code == 200 for node in pair))

    ada.expect("timeline", position=502, host=True)
    assert bo.answer("q2", 2) == "ack"
    host.send("close", cue="q2")
    ada.expect("reveal", cue="q2", score=2, rank=1)
    bo.expect("reveal", cue="q2", score=1, rank=2)

    valkey.command(b"FLUSHALL")
    valkey.restart()
    assert ada.closing() == bo.closing() == ("unknown_session", 4404)


def test_phones_are_sent_to_reconnect_when_valkey_comes_back_without_their_answers(pair, stage_on, valkey, tmp_path):
    stage = stage_on(pair)
    host, ada = stage.host(), stage.phone(name="Ada")
    stage.ask(host, "q1", {ada: 1})
    host.seek(501)
    assert stage.get("/cues").json()["cues"][2]["state"] == "open"
    shutil.copytree(valkey.folder, tmp_path / "backup")
    bo = stage.phone(name="Bo")
    assert ada.answer("q2", 2) == bo.answer("q2", 2) == "ack"
    valkey.stop(kill=True)
    shutil.copytree(tmp_path / "backup", valkey.folder, dirs_exist_ok=True)
    valkey.start()

    assert ada.closing() == bo.closing() == ("not_stored", 1013)
    ada = stage.phone(token=ada.welcome["token"])
    assert (ada.welcome["score"], ada.welcome["answers"]) == (1, {"q1": 1})
    assert stage.refused(token=bo.welcome["token"]) == ("unknown_token", 4401)


def test_a_show_goes_on_when_a_node_that_was_taken_for_dead_comes_back(shared_nodes, stage_on):
    stage, node = stage_on(shared_nodes), psutil.Process(shared_nodes[0].process.pid)
    ada = stage.phone(shared_nodes[1])
    stage.host().seek(1000, rate=1)
    playing = ada.expect("timeline", rate=1)
    node.suspend()
    try:
        ada.expect("timeline", host=False, rate=0)
    finally:
        node.resume()
    ada.expect("timeline", **playing)


def test_what_one_node_has_confirmed_holds_on_the_other(shared_nodes, stage_on):
    first, second = shared_nodes
    stage = stage_on(shared_nodes, [quiz(f"q{number}", number * 10, number * 10 + 5) for number in range(1, 41)])
    host, ada = stage.host(), stage.phone(second)
    for number in range(1, 41):
        host.seek(number * 10 + 1)
        assert ada.answer(f"q{number}", 1) == "ack"
        host.send("close", cue=f"q{number}")
        host.expect("reveal", cue=f"q{number}")
        again = stage.phone(second, token=ada.welcome["token"])
        assert again.welcome["score"] == number
        again.close()
        key = first.request("POST", "/api/sessions", json={"session": "again"}).json()["host_key"]
        assert second.request("GET", "/api/sessions/again", key).status_code == 200
        assert first.request("DELETE", "/api/sessions/again").status_code == 204


def test_one_node_analyses_a_sessions_captions_and_another_takes_over(pair, stage_on, places_folder):
    first, second = pair
    shutil.copytree(places_folder, first.data, dirs_exist_ok=True)
    stage = stage_on(pair, None, approve=False)
    session, phone = stage.session, stage.phone()

    def send(node, body, method="POST"):
        return node.request(method, f"/api/sessions/{session.code}/captions", session.key, json=body)

    assert send(first, []).json()["prepared"] is False
    assert send(second, {"language": "en", "want": ["quiz"]}, "PUT").json()["prepared"] is True
    assert send(first, {"text": "Our journey begins in Norway."}).json()["prepared"] is True
    question = phone.expect("cue")["cue"]
    assert send(second, {"text": "Twelve people were killed when a bus crashed."}).status_code == 202
    phone.expect("retract", cue=question["id"])
    refused = send(second, {"language": "not a language"}, "PUT")
    assert (refused.status_code, "language" in refused.json()["message"]) == (400, True)
    first.kill()
    assert until(lambda: send(second, []).json().get("prepared") is False)


def test_answers_that_race_a_close_are_each_either_counted_or_refused(shared_nodes, stage_on):
    stage = stage_on(shared_nodes)
    host, phones = stage.host(), [stage.phone() for _ in range(40)]
    host.seek(301)
    for phone in phones:
        phone.cue("q1")
    for number, phone in enumerate(phones):
        if number == 20:
            host.send("close", cue="q1")
        phone.send("answer", cue="q1", choice=1)
    acked = [phone.expect("ack", "error").get("code", "ack") for phone in phones]
    assert set(acked) <= {"ack", "closed"}
    for phone, reply in zip(phones, acked, strict=True):
        reveal = phone.expect("reveal", counts=[0, acked.count("ack"), 0])
        assert (reveal["score"], reveal["choice"]) == ((1, 1) if reply == "ack" else (0, None))


def test_workers_share_a_port_replace_their_dead_and_stop_together(start_server, valkey, stage_on):
    server = start_server("serve", "--broker", valkey.url, "--workers", 2)
    until(lambda: server.log().count('"ready"') == 2)
    stage = stage_on([server])
    phones = [stage.phone() for _ in range(30)]
    reveals = stage.ask(stage.host(), "q1", dict.fromkeys(phones, 1))
    assert {reveal["counts"][1] for reveal in reveals} == {30}
    until(lambda: all(server.metric("sidecue_viewers") == 30 for _ in range(3)))
    assert server.http.get("/metrics").text.count("process_open_fds{") == 2

    def workers():
        return [
            child for child in psutil.Process(server.process.pid).children() if "spawn_main" in str(child.cmdline())
        ]

    for worker in workers():
        assert sum(one.laddr.port == server.port and bool(one.raddr) for one in worker.net_connections()) > 2
    workers()[0].kill()
    until(lambda: server.log().count('"ready"') == 3)
    workers()[0].terminate()
    until(lambda: server.log().count('"ready"') == 4)
    assert [server.log().count(event) for event in ("a worker died", "a worker was stopped")] == [1, 1]
    resumed = [stage.phone(token=phone.welcome["token"]) for phone in phones]
    assert {phone.welcome["score"] for phone in resumed} == {1}
    running = workers()
    assert server.stop() == 0
    assert {phone.closing() for phone in resumed} == {(None, 1012)}
    assert not any(worker.is_running() for worker in running)


def test_workers_that_cannot_start_are_one_message_and_no_endless_retry(sidecue, valkey, monkeypatch):
    monkeypatch.setenv("SIDECUE_STORE", "postgres://127.0.0.1")
    result = sidecue("serve", "--port", 0, "--broker", valkey.url, "--workers", 2)
    assert (result.code, result.err.count("SIDECUE_STORE: expected a URL")) == (2, 1)
