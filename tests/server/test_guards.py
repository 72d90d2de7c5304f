"""Bad clients pay for themselves. Tests of limits by address each claim their own, as a proxy would."""

import contextlib
import json
import secrets
import socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from sidecue_server.live.guards import CROWD, GUESS_BURST, Guesses
from sidecue_server.live.records import RefusedError
from tests.support.peers import Peer, card
from tests.support.servers import Server, until

ON_PLAIN_UVICORN = """
import os, pathlib, sys, uvicorn
from sidecue_server import Settings, create_app, open_broker
broker = open_broker(pathlib.Path(os.environ["SIDECUE_DATA"], "sessions.sqlite"))
app = create_app(Settings(os.environ["SIDECUE_OPERATOR_KEY"]), broker)
uvicorn.run(app, port=int(sys.argv[-1]), ws_per_message_deflate=False)
"""


@pytest.fixture(scope="module")
def plain_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    with Server(folder, folder, command=["-c", ON_PLAIN_UVICORN]) as server:
        yield server
    assert "Traceback" not in server.log()


@pytest.fixture(params=["shared_server", "plain_server"])
def stage(request, stage_on):
    """A session on our own WebSocket protocol class, then on plain ASGI."""
    return stage_on([request.getfixturevalue(request.param)])


def still_works(stage):
    return stage.ask(stage.host(), "q1", {stage.phone(): 1})[0]["score"] == 1


def from_address(address):
    return {"X-Forwarded-For": address}


def hello_from(server, address, code, **fields):
    with contextlib.closing(Peer(server.url, code, additional_headers=from_address(address))) as peer:
        peer.send("hello", **{"role": "viewer", **fields})
        return peer.expect("welcome", "error").get("code", "welcome")


def test_a_viewer_cannot_act_as_host(stage):
    host, phone = stage.host(), stage.phone(key="guess")
    host.seek(301)
    attempts = {"timeline": {"position": 999, "rate": 1}, "cue": {"cue": card("ad", 0, 1).body}, "end": {}}
    attempts |= {kind: {"cue": "q1"} for kind in ("close", "retract", "void", "send")}
    for kind, fields in (attempts | {"lock": {}, "hold": {}, "remove": {"viewer": "x"}}).items():
        phone.send(kind, **fields)
        assert phone.expect("error")["code"] == "forbidden"
    assert phone.answer("q1", 1) == "ack"
    host.send("answer", cue="q1", choice=1)
    assert host.expect("error")["code"] == "forbidden"
    assert stage.refused("host") == stage.refused("console", key="") == ("bad_key", 4401)


def test_malformed_messages_cost_only_their_sender_the_connection(stage):
    bystander = stage.phone()
    for text in [
        "not json",
        "[]",
        '{"type": 5}',
        '{"type": "answer", "cue": "q1", "choice": true}',
        '{"type": "answer", "cue": ["q1"], "choice": 1}',
        '{"type": "ping", "t0": NaN}',
        '{"type": "ping", "t0": 1e999}',
        '{"type": "rename", "name": "\\ud800"}',
        '{"type": "ping", "t0": 1, "x": ' + "[" * 30 + "]" * 30 + "}",
        '{"x": ' + "[" * 3000,
        '{"type": "hello", "role": "host"}',
        b"binary",
    ]:
        phone = stage.phone()
        phone.socket.send(text)
        assert phone.closing() == ("bad_message", 4400), text
    assert stage.refused("admin") == stage.refused(v=2) == ("bad_message", 4400)
    assert bystander.drain() == []
    assert still_works(stage)


def test_an_oversized_message_closes_the_connection_and_hosts_may_send_more(stage):
    phone, host = stage.phone(), stage.host()
    host.send("cue", cue={"id": "big", "v": 1, "kind": "art", "data": "x" * 400_000})
    assert len(phone.cue("big")["data"]) == 400_000
    for peer, size in (phone, 5000), (host, 600_000), (stage.connect(), 5000):
        with contextlib.suppress(ConnectionClosed):
            peer.send("ping", t0=0, padding="x" * size)
        assert peer.closing() == ("too_large", 4413)


def test_a_flood_closes_the_connection(stage):
    phone = stage.phone()
    with contextlib.suppress(ConnectionClosed):
        for _ in range(3000):
            phone.send("unknown")
    assert phone.closing() == ("rate_limited", 4429)
    assert still_works(stage)


def test_never_saying_hello_costs_the_connection(stage_on, shared_server, plain_server):
    stages = [stage_on([server]) for server in (shared_server, plain_server)]
    silent, phone, hasty = [stage.connect() for stage in stages], stages[0].phone(), stages[0].connect()
    hasty.send("answer", cue="q1", choice=1)
    assert hasty.closing() == ("bad_message", 4400)
    assert [peer.closing() for peer in silent] == [("no_hello", 1008)] * 2
    assert phone.drain() == []


def mute_phone(server, code):
    """A phone that says hello, then never reads or writes again."""
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    raw.connect(("127.0.0.1", server.port))
    headers = "Host: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13"
    raw.sendall(f"GET /ws/{code} HTTP/1.1\r\n{headers}\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode())
    assert raw.recv(4096).startswith(b"HTTP/1.1 101")
    hello = json.dumps({"type": "hello", "role": "viewer"}).encode()
    raw.sendall(bytes([0x81, 0x80 | len(hello), 0, 0, 0, 0]) + hello)
    return raw


def test_a_phone_that_stops_reading_is_dropped_and_delays_nobody(stage):
    host, phone, before = stage.host(), stage.phone(), stage.server.metric("sidecue_drops_total", reason="slow")
    with mute_phone(stage.server, stage.session.code):
        host.expect("status", viewers=2)
        for number in range(35):
            host.send("cue", cue={"id": f"c{number}", "v": 1, "kind": "art", "data": "x" * 400_000})
            phone.cue(f"c{number}")
        until(lambda: stage.server.metric("sidecue_drops_total", reason="slow") == before + 1)
    assert len(stage.phone().welcome["cues"]) > 0


def test_a_socket_that_died_without_closing_is_dropped(start_server, stage_on):
    stage = stage_on([start_server("serve", "--heartbeat", 0.5)])
    with mute_phone(stage.server, stage.session.code):
        until(lambda: stage.server.metric("sidecue_drops_total", reason="silent"))
        assert stage.server.metric("sidecue_viewers") == 0


def test_guessing_is_limited_yet_the_crowd_behind_that_address_can_join(shared_server):
    ours, secret, school = shared_server.start_session(), shared_server.start_session(), "203.0.113.7"
    assert hello_from(shared_server, school, ours.code) == "welcome"
    guesses = [hello_from(shared_server, school, f"GUESS{number}") for number in range(GUESS_BURST + 10)]
    assert guesses[:GUESS_BURST] == ["unknown_session"] * GUESS_BURST
    assert guesses.count("rate_limited") >= 5
    path, headers = f"/api/sessions/{secret.code}", from_address(school)

    def right_guesses_are_refused():
        hello_from(shared_server, school, secrets.token_hex(4))
        replies = [hello_from(shared_server, school, secret.code, **one) for one in ({"token": "x"}, {"role": "host"})]
        replies.append(shared_server.request("GET", path, "wrong", headers=headers).json()["code"])
        return replies == ["rate_limited"] * 3

    until(right_guesses_are_refused)
    assert {hello_from(shared_server, school, ours.code) for _ in range(100)} == {"welcome"}
    assert hello_from(shared_server, "203.0.113.8", secret.code) == "welcome"
    assert hello_from(shared_server, school, secret.code, role="host", key=secret.key) == "welcome"


def test_a_guesser_cannot_tell_a_right_id_or_escape_within_its_ipv6_network():
    guesses = Guesses()
    for number in range(GUESS_BURST):
        guesses.missed(f"2001:db8::{number:x}", f"GUESS{number}")
    with pytest.raises(RefusedError, match="too many"):
        guesses.check("2001:db8::ffff", "RIGHT")
    guesses.check("2001:db8:1::1", "RIGHT")


def test_a_crowd_that_came_too_early_made_one_guess(shared_server):
    school = "203.0.113.9"
    assert {hello_from(shared_server, school, "ASSEMBLY") for _ in range(100)} == {"unknown_session"}
    shared_server.request("POST", "/api/sessions", json={"session": "ASSEMBLY"})
    assert {hello_from(shared_server, school, "assembly") for _ in range(30)} == {"welcome"}


def test_a_guessers_neighbours_are_told_to_try_again_and_then_get_in(shared_server):
    session, school = shared_server.start_session(), "203.0.113.10"

    def guess():
        with contextlib.closing(
            Peer(shared_server.url, secrets.token_hex(4), additional_headers=from_address(school))
        ) as peer:
            peer.send("hello", role="viewer")
            return peer.closing()

    assert until(lambda: (reply := guess())[0] == "rate_limited" and reply) == ("rate_limited", 1013)
    replies = [hello_from(shared_server, school, session.code) for _ in range(CROWD + 5)]
    assert replies[CROWD:] == ["welcome"] * 5


def test_an_untrusted_peer_cannot_choose_its_address(start_server):
    server = start_server("serve", "--trusted-proxies", "192.0.2.1")
    assert "rate_limited" in [hello_from(server, f"198.51.100.{n}", f"GUESS{n}") for n in range(GUESS_BURST + 10)]


def test_wrong_operator_keys_are_limited_and_the_right_one_still_works(shared_server):
    headers = from_address("203.0.113.20")
    statuses = [shared_server.request("GET", "/api/shows", f"k{n}", headers=headers).status_code for n in range(150)]
    assert set(statuses[:100]) == {401}
    assert 429 in statuses
    assert shared_server.request("GET", "/api/shows", headers=headers).status_code == 200


def test_a_name_is_one_short_line_of_text(stage):
    assert stage.phone(name="<b>Ada</b>\u202e\r\nL").welcome["name"] == "<b>Ada</b> L"
    assert stage.phone(name="é" * 500).welcome["name"] == "é" * 64
    assert stage.phone(name=" \u200d ").welcome["name"][0].isupper()


def test_only_sessions_have_websockets(shared_server):
    with pytest.raises(InvalidStatus, match="404"):
        Peer(shared_server.url, "A/B")


@pytest.mark.parametrize("how", ["whole", "in pieces", "oddly spaced", "after another request"])
def test_an_upgrade_is_accepted_however_it_arrives(shared_server, how):
    fields = "Host: tv\r\nUPGRADE: WebSocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    request = f"GET /ws/SHOW HTTP/1.1\r\n{fields}Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", shared_server.port), timeout=60) as line:
        if how == "after another request":
            line.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: tv\r\n\r\n")
            assert line.recv(4096).startswith(b"HTTP/1.1 200")
        elif how == "in pieces":
            line.sendall(request[:-10])
            request = request[-10:]
            shared_server.http.get("/healthz")  # By its reply, the server has read the first piece.
        line.sendall(request.replace(b": ", b":") if how == "oddly spaced" else request)
        assert b"Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n" in line.recv(4096)
