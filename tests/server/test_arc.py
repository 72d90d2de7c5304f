"""A show from its lobby to its end: names, the new kinds of question, the recap and erasure, on both back ends."""

import csv
import io
import json

import pytest

from sidecue_core.cues import Cue
from tests.support.peers import quiz
from tests.support.servers import Started

ESTIMATE = {"v": 1, "kind": "estimate", "question": "How far?", "min": -10, "max": 10, "step": 0.1}
ESTIMATE |= {"unit": "km", "answer": 4.2, "tolerance": 0.3}
MULTI = {"v": 1, "kind": "multi", "question": "Which?", "options": ["A", "B", "C"], "answers": [2, 0]}


@pytest.fixture
def stage(stage_on, nodes):
    return stage_on(nodes)


def as_viewer(stage, method, phone, path):
    return stage.servers[-1].request(method, f"/api/join/{stage.session.code}{path}", phone.welcome["token"])


def table(stage, name):
    return list(csv.reader(io.StringIO(stage.get(f"/{name}.csv").content.decode("utf-8-sig"))))[1:]


def test_looking_at_the_door_stores_nobody_and_names_arrive_in_the_lobby(stage):
    door = stage.server.request("GET", f"/api/join/{stage.session.code}", None).json()
    assert (door["session"], door["ended"], stage.scores()) == (stage.session.code, False, {})
    host, phones = stage.host(), [stage.phone(name=name) for name in ("Ada", "ada", "Ada", "sh1t")]
    names = [phone.welcome["name"] for phone in phones]
    assert names[0] == "Ada"
    assert sorted(name.lower() for name in names[1:3]) == ["ada 2", "ada 3"]
    assert [phone.welcome["name_refused"] for phone in phones] == [False, False, False, True]
    assert "sh1t" not in names
    host.expect("arrivals", names=names[::-1], players=4)
    phones[0].send("rename", name="Arschl0ch")
    assert phones[0].expect("error")["code"] == "bad_name"
    phones[3].send("rename", name="ADA")
    assert phones[3].expect("renamed")["name"].startswith("ADA ")


def test_estimates_and_multis_score_like_a_quiz(stage_on, nodes):
    stage = stage_on(nodes, [Cue("far", 10, 20, ESTIMATE), Cue("which", 30, 40, MULTI)])
    host, ada, bo = stage.host(), stage.phone(name="Ada"), stage.phone(name="Bo")
    for cue, position, bad, good, wrong in (
        ("far", 11, [10.1, [1]], 4.5, -4.56),
        ("which", 31, [0, [3], 1.5], [2, 0], [0, 1, 2]),
    ):
        host.seek(position)
        assert not {"answer", "answers", "tolerance"} & (ada.cue(cue).keys() | bo.cue(cue).keys())
        assert {ada.answer(cue, choice) for choice in bad} == {"bad_choice"}
        assert [ada.answer(cue, good), ada.answer(cue, good), bo.answer(cue, wrong)] == ["ack"] * 3
        assert bo.answer(cue, good) == "already_answered"
        host.send("close", cue=cue)
    far = ada.expect("reveal", cue="far", answer=4.2, tolerance=0.3, choice=4.5, correct=True, answered=2, right=1)
    assert [place for place, count in enumerate(far["counts"]) if count] == [5, 14]
    ada.expect("reveal", cue="which", answers=[2, 0], choice=[0, 2], counts=[2, 1, 2], right=1, score=2)
    bo.expect("reveal", cue="which", correct=False, score=0)
    assert stage.phone(token=bo.welcome["token"]).welcome["answers"] == {"far": -4.56, "which": [0, 1, 2]}
    assert [row[4:] for row in table(stage, "viewers")] == [["4.5", "A | C"], ["-4.56", "A | B | C"]]
    assert [row[4:7] for row in table(stage, "questions")] == [["4.2", "2", "1"], ["C | A", "2", "1"]]


def test_the_end_has_todays_names_and_each_viewers_recap(stage):
    host, ada, bo, cy = stage.host(), *(stage.phone(name=name) for name in ("Ada", "Bo", "Cy"))
    stage.ask(host, "q1", {ada: 1, bo: 1, cy: 0})
    stage.ask(host, "p1", {ada: 1})
    ada.send("rename", name="Zed")
    host.expect("leaderboard", where=lambda message: [row["name"] for row in message["top"]] == ["Bo", "Zed"])
    host.send("finish")
    final = cy.expect("leaderboard", players=3, leaders=[bo.welcome["viewer"], ada.welcome["viewer"]])
    assert final["top"] == [{"name": name, "score": 1, "rank": 1} for name in ("Bo", "Zed")]
    cy.expect("recap", score=0, rank=3, players=3, right=0, asked=1)
    stage.phone(token=ada.welcome["token"]).expect("recap", rank=1, right=1, asked=1)
    assert [cue["id"] for cue in as_viewer(stage, "GET", cy, "/past").json()["cues"]] == ["q1", "p1"]

    host.send("remove", viewer=ada.welcome["viewer"])
    host.expect("leaderboard", top=[{"name": "Bo", "score": 1, "rank": 1}], players=2)
    host.expect("counts", cue="q1", counts=[1, 1, 0])
    assert [one["counts"] for one in stage.get("/results").json()["questions"]] == [[1, 1, 0], [0, 0]]
    assert table(stage, "questions")[0][5:7] == ["2", "1"]


def test_a_show_is_played_again_once_under_the_same_key(stage, stage_on):
    path, host = f"/api/sessions/{stage.session.code}/again", stage.host()
    assert stage.server.request("POST", path, stage.session.key).status_code == 409
    host.send("end")
    host.expect("state", ended=True)
    (code,) = {server.request("POST", path, stage.session.key).json()["session"] for server in stage.servers * 2}
    assert stage.server.request("GET", f"/api/join/{stage.session.code}", None).json()["next"] == code
    again = stage_on(stage.servers, session=Started(code, stage.session.key))
    assert again.ask(again.host(), "q1", {again.phone(): 1})[0]["score"] == 1


def stored_bytes(server):
    """All that the broker holds."""
    if "--broker" not in server.words:
        return b"".join(path.read_bytes() for path in server.data.glob("sessions.*"))
    import redis

    with redis.Redis.from_url(server.words[server.words.index("--broker") + 1]) as broker:
        readers = {b"hash": broker.hgetall, b"set": broker.smembers, b"stream": broker.xrange, b"string": broker.get}
        readers[b"list"] = lambda key: broker.lrange(key, 0, -1)
        return repr([readers.get(broker.type(key), str)(key) for key in broker.scan_iter()]).encode()


@pytest.mark.parametrize("when", ["during", "after", "by request"])
def test_a_viewer_who_is_forgotten_is_nowhere(stage, when):
    name = f"Quentin {when}"
    host, gone, bo = stage.host(), stage.phone(name=name), stage.phone(name="Bo")
    token, other_tab = gone.welcome["token"], stage.phone(stage.server, token=gone.welcome["token"])
    stage.ask(host, "q1", {gone: 1, bo: 0})
    assert name.encode() in stored_bytes(stage.server)
    if when == "during":
        gone.send("forget")
        other_tab.expect("forgotten")
        assert gone.closing() == other_tab.closing() == (None, 4401)
        bo.expect("score", rank=1)
    else:
        host.send("end")
        gone.expect("recap")
    if when == "after":
        back = stage.connect()
        with back.socket.send_context():  # Both frames go in one write.
            for message in {"type": "hello", "role": "viewer", "token": token}, {"type": "forget"}:
                back.socket.protocol.send_text(json.dumps(message).encode())
            back.socket.socket.sendall(b"".join(back.socket.protocol.data_to_send()))
        back.expect("forgotten")
    elif when == "by request":
        assert as_viewer(stage, "DELETE", gone, "/me").status_code == 204
    host.expect("leaderboard", top=[], players=1)
    assert stage.refused(token=token) == ("unknown_token", 4401)
    assert (stage.scores(), stage.get("/results").json()["questions"][0]["counts"]) == ({"Bo": 0}, [1, 0, 0])
    held = stored_bytes(stage.server).lower()
    assert name.lower().encode() not in held
    assert gone.welcome["viewer"].encode() not in held


def test_a_question_closes_and_scores_when_the_first_screen_is_gone_for_good(stage_on, nodes):
    stage = stage_on(nodes, [quiz("q", 10, 20)])
    host, ada, late = stage.host(), stage.phone(), stage.phone()
    host.seek(19.9)
    ada.cue("q")
    assert ada.answer("q", 1) == "ack"
    host.close()
    ada.expect("state", where=lambda message: "q" in message["closing"])
    ada.expect("reveal", score=1)
    late.expect("reveal")
    assert late.answer("q", 1) == "closed"


def test_a_skip_is_undone_and_a_stepped_over_question_is_pending_again(stage):
    host, phone = stage.host(), stage.phone()
    host.send("retract", cue="q1")
    host.send("restore", cue="q1")
    host.expect("restore", cue="q1")
    phone.expect("retract", cue="q1")
    for position in 301, 450, 501:
        host.seek(position)
    phone.cue("q2")
    assert phone.answer("q2", 2) == "ack"
    host.seek(650)
    host.expect("pending", cue="q1")
    phone.expect("retract", cue="q1")
    phone.expect("reveal", cue="q2", score=1)
    phone.drain()
    assert stage.ask(host, "q1", {phone: 1})[0]["score"] == 2


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"options": ["x" * 1001, "B"]}, "option 1 is longer than 1,000 characters"),
        ({"options": ["A", " "]}, "option 2 is empty"),
        ({"options": ["A"]}, "the options must have at least 2"),
        ({"options": ["A", "A"]}, "two options are the same"),
        ({"question": None}, "the question must be text"),
        ({"kind": "card", "text": ""}, "the title is missing"),
        ({"duration": 0}, "the duration must be at least 0.001"),
        ({"source": {"name": "N", "url": "ftp://x"}}, "the url of the source must be an http or https address"),
    ],
)
def test_a_bad_cue_is_explained_to_the_host(stage_on, shared_server, fault, said):
    host = stage_on([shared_server], None).host()
    host.send("cue", cue={**quiz("bad", 0, 1).body, **fault})
    assert host.expect("error", code="bad_cue")["message"] == said


def test_a_clip_says_which_question_it_cuts_and_a_classroom_still_asks_it(shared_server):
    show = shared_server.add_show([quiz("q", 10, 20)])
    for pause, left_out in (False, 1), (True, 0):
        options = {"clip": [0, 15], "pause_for_questions": pause}
        started = shared_server.request("POST", "/api/sessions", json={"show": show, "options": options}).json()
        assert started["left_out"] == sum("Which, in q?" in warning for warning in started["warnings"]) == left_out
        assert len(shared_server.request("GET", f"/api/sessions/{started['session']}/cues").json()["cues"]) == pause
