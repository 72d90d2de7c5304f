import re

import pytest

from sidecue_analysis.fingerprint import HEADER, MAX_FINGERPRINT_BYTES
from sidecue_core.track import write_track
from tests.support.peers import SHOW, Peer
from tests.support.sound import SHOW as VIDEO
from tests.support.sound import fingerprint_of, silence, write_wav

SMALL = HEADER + bytes(range(200))


def as_viewer(server, code, method="GET"):
    phone = Peer(server.url, code).hello("viewer")
    phone.socket.close()
    return server.request(method, f"/api/join/{code}/fingerprint", phone.welcome["token"])


def test_an_upload_reaches_a_viewer_on_any_node_without_the_shows_id(nodes):
    first, last = nodes[0], nodes[-1]
    show = first.add_show(SHOW)
    session = first.start_session(show, max_lag=30)
    assert as_viewer(last, session.code, "HEAD").status_code == 404
    for data in HEADER + b"old!", SMALL:
        assert first.request("PUT", f"/api/shows/{show}/fingerprint", content=data).status_code == 204
    reply = as_viewer(last, session.code)
    assert (reply.content, reply.history) == (SMALL, [])
    assert show not in str(reply.headers)
    assert last.request("GET", f"/api/join/{session.code}/fingerprint", None).status_code == 401
    assert as_viewer(last, first.start_session(show).code).status_code == 404
    assert as_viewer(last, first.start_session(max_lag=30).code).status_code == 404


def test_only_an_open_shows_fingerprint_is_public_and_only_the_operator_sets_it(shared_server):
    server = shared_server
    show = server.add_show(SHOW)
    path = f"/api/shows/{show}/fingerprint"
    assert server.request("PUT", path, None, content=SMALL).status_code == 401
    server.request("PUT", path, content=SMALL)
    assert (server.request("GET", path, None).status_code, server.request("GET", path).content) == (404, SMALL)
    server.request("PATCH", f"/api/shows/{show}", json={"open": True})
    assert server.request("GET", path, None).content == SMALL
    server.request("DELETE", f"/api/shows/{show}")
    assert server.request("PUT", path, content=SMALL).json()["code"] == "unknown_show"


@pytest.mark.parametrize(
    ("data", "status", "words"),
    [
        pytest.param(b"", 400, "sidecue fingerprint", id="empty"),
        pytest.param(b"WEBVTT\n\n....", 400, "sidecue fingerprint", id="a cue track"),
        pytest.param(SMALL[:-1], 400, "whole file", id="cut short"),
        pytest.param(b"SCFP\2\0\0\0....", 400, "version 1", id="a later version"),
        pytest.param(HEADER + bytes(MAX_FINGERPRINT_BYTES), 413, "at most", id="too long"),
    ],
)
def test_what_phones_could_not_read_is_refused(shared_server, data, status, words):
    reply = shared_server.request("PUT", f"/api/shows/{shared_server.add_show(SHOW)}/fingerprint", content=data)
    assert (reply.status_code, words in reply.json()["message"]) == (status, True)


@pytest.mark.parametrize("audible", [True, False])
def test_play_makes_its_own(start_server, tmp_path, audible):
    (tmp_path / "cues.vtt").write_text(write_track(SHOW))
    (tmp_path / "quiet.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHush.\n")
    media = VIDEO if audible else write_wav(tmp_path / "quiet.wav", silence(3))
    server = start_server("play", media, "--cues", tmp_path / "cues.vtt", "--max-lag", "30")
    reply = as_viewer(server, re.search(r"/player/(\w+)", server.printed_url)[1])
    assert reply.content == fingerprint_of() if audible else reply.status_code == 404
