"""Live captions on a real server, from the post to the phone."""

import base64
import io
import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect
from websockets.sync.client import connect

from sidecue_core import read_track
from tests.support.browser_fixtures import TV
from tests.support.screens import enter
from tests.support.servers import PATIENCE, Server, until

NORWAY = {"text": "Our journey begins in Norway."}
TRAGEDY = {"text": "We have just heard that twelve people were killed when a bus crashed."}
GLOSSARY = "name,description,image\nIlse Brandvold,The captain of the ship.,{image}\n"


@pytest.fixture(scope="module")
def studio(tmp_path_factory, places_folder):
    folder = tmp_path_factory.mktemp("captions")
    with Server(folder, shutil.copytree(places_folder, folder / "data")) as server:
        yield server
    assert "Traceback" not in server.log(), server.log()


@pytest.fixture
def start_show(studio):
    """Sessions that are deleted after the test, which ends their processes."""
    sessions = []

    def start(**options):
        sessions.append(studio.start_session(**options))
        return sessions[-1]

    yield start
    for session in sessions:
        studio.request("DELETE", f"/api/sessions/{session.code}")


def captions(server, session, body, method="POST", key=None):
    return server.request(method, f"/api/sessions/{session.code}/captions", key or session.key, json=body)


@contextmanager
def join(server, session, **hello):
    with connect(f"ws://127.0.0.1:{server.port}/ws/{session.code}", proxy=None, max_queue=None) as socket:
        socket.send(json.dumps({"type": "hello", "role": "viewer", **hello}))
        wait_for(socket, "welcome")
        yield socket


def wait_for(socket, kind):
    while (message := json.loads(socket.recv(PATIENCE)))["type"] != kind:
        pass
    return message


def analysts(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if child.status() != "zombie" and "spawn_main" in " ".join(child.cmdline())]


def test_the_host_approves_in_the_console_and_what_went_out_is_saved(studio, start_show, open_page):
    session = start_show()
    console = open_page(f"{studio.url}/console/{session.code}#key={session.key}", TV)
    phone = open_page(f"{studio.url}/join/{session.code}")
    enter(phone)
    assert captions(studio, session, NORWAY).status_code == 202
    expect(console.locator("[data-proposal]")).to_have_count(2)
    expect(phone.locator("main")).not_to_contain_text("Norway")

    console.locator("[data-proposal^=c-]").get_by_role("button", name="Approve").click()
    expect(phone.locator("main")).to_contain_text("Norway")
    console.locator("[data-proposal^=q-]").get_by_role("button", name="Dismiss").click()
    expect(console.locator("[data-proposal]")).to_have_count(0)
    (cue,) = read_track(studio.request("GET", f"/api/sessions/{session.code}/aired.vtt").content)
    assert cue.body["title"] == "Norway"


def test_without_approval_a_sealed_question_goes_out_and_a_tragedy_takes_it_back(studio, start_show):
    session = start_show(approve=False)
    assert captions(studio, session, {"want": ["quiz"], "language": "English"}, "PUT").json()["prepared"]
    with join(studio, session) as phone:
        captions(studio, session, [NORWAY])
        question = wait_for(phone, "cue")["cue"]
        assert (question["kind"], question["sealed"], "answer" in question) == ("quiz", True, False)
        captions(studio, session, TRAGEDY)
        assert wait_for(phone, "retract")["cue"] == question["id"]


def test_a_stalled_analysis_fills_its_buffer_stalls_no_session_and_starts_again_if_it_dies(studio, start_show):
    until(lambda: not analysts(studio))
    session = start_show()
    captions(studio, session, {"want": ["cards"]}, "PUT")
    (analyst,) = analysts(studio)
    analyst.suspend()
    with join(studio, session, role="console", key=session.key) as console:
        assert captions(studio, session, [{"text": "Well."}] * 400).status_code == 202
        full = captions(studio, session, [{"text": "Well."}] * 400)
        assert (full.status_code, full.json()["code"]) == (429, "busy")
        console.send(json.dumps({"type": "ping", "t0": 1}))
        assert wait_for(console, "pong")["t0"] == 1

        until(lambda: captions(studio, session, [{"text": "Well."}] * 101).status_code == 202)  # A turn is under way.
        analyst.kill()
        assert "starts again" in until(lambda: captions(studio, session, []).json()["warnings"])[0]
        captions(studio, session, NORWAY)
        assert wait_for(console, "proposal")["cue"]["title"] == "Norway"

        (idle,) = analysts(studio)
        idle.kill()
        until(lambda: not analysts(studio))
        captions(studio, session, {"text": "We sail from Norway to Iceland."})
        until(lambda: not captions(studio, session, []).json()["buffered"])
        assert wait_for(console, "proposal")["cue"]["title"] == "Iceland"
        console.send(json.dumps({"type": "ping", "t0": 2}))
        assert "Norway" not in console.recv(PATIENCE)


@pytest.mark.parametrize(
    ("method", "body", "status", "cause"),
    [
        ("POST", {"words": "Hello"}, 400, "missing required field `text`"),
        ("POST", {"text": "x" * 1001}, 400, "1000"),
        ("POST", [{"text": "x"}] * 501, 413, "at most 500 captions"),
        ("PUT", {"wants": ["cards"]}, 400, "unknown field"),
        ("PUT", {"language": "Elvish"}, 400, "expected a language"),
        ("PUT", {"pictures": {str(number): "" for number in range(251)}}, 400, "250"),
    ],
    ids=["field", "long", "many", "setup", "language", "pictures"],
)
def test_a_bad_request_is_refused_with_its_cause(studio, start_show, method, body, status, cause):
    reply = captions(studio, start_show(), body, method)
    assert (reply.status_code, cause in reply.json()["message"]) == (status, True), reply.text


def test_captions_need_the_sessions_own_key(studio, start_show):
    assert captions(studio, start_show(), NORWAY, key=start_show().key).status_code == 401


def test_sidecue_live_starts_a_session_and_saves_the_replay(studio, tmp_path):
    glossary, output = tmp_path / "people.csv", tmp_path / "aired.vtt"
    glossary.write_text(GLOSSARY.format(image="ilse.png"))
    Image.new("RGB", (60, 40), "navy").save(tmp_path / "ilse.png")
    words = ["--server", studio.url, "--key", studio.operator_key, "--no-approval", "--want", "cards"]
    command = [sys.executable, "-m", "sidecue_cli", "live", *words, "--glossary", glossary, "-o", output]
    done = subprocess.run(command, input="Welcome aboard with\nIlse Brandvold.\n", text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert f"{studio.url}/console/" in done.stdout
    (cue,) = read_track(output.read_bytes())
    assert cue.body["text"] == "The captain of the ship."
    assert Image.open(io.BytesIO(base64.b64decode(cue.body["image"]["src"].partition(",")[2]))).size == (60, 40)


def test_a_glossary_opens_no_file_on_the_server(studio, start_show, tmp_path):
    Image.new("RGB", (60, 40), "navy").save(tmp_path / "private.png")
    glossary = base64.b64encode(GLOSSARY.format(image=tmp_path / "private.png").encode()).decode()
    session = start_show(approve=False)
    reply = captions(studio, session, {"language": "en", "want": ["cards"], "glossary": glossary}, "PUT")
    assert reply.json()["warnings"] == ["Ilse Brandvold has no picture: none was sent with the glossary"]
    with join(studio, session) as phone:
        captions(studio, session, {"text": "Welcome aboard with Ilse Brandvold."})
        card = wait_for(phone, "cue")["cue"]
    assert (card["title"], card.get("image")) == ("Ilse Brandvold", None)


def test_sidecue_live_says_why_it_cannot_reach_a_session(studio, sidecue):
    unknown = sidecue("live", "NOSUCH", "--server", studio.url, "--key", studio.operator_key)
    assert (unknown.code, "no such session" in unknown.err) == (2, True)
    unusable = sidecue("live", "--server", "somewhere")
    assert (unusable.code, "expected an http or https URL" in unusable.err) == (2, True)
