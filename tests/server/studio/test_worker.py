import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from PIL import Image

from tests.support.servers import until
from tests.support.studio import TRAVELS, Operator, edit


@pytest.fixture
def start(start_server, places_folder, tmp_path):
    shutil.copytree(places_folder, tmp_path / "data", dirs_exist_ok=True)
    return start_server


def test_a_job_and_the_edits_survive_a_stop_and_a_kill(start):
    server = start()
    operator = Operator(server)
    show = operator.add_show(subtitles=TRAVELS, wait=False)
    operator.change(show, {"cue:own": edit(190, 199)})
    # While this is held, no job can finish.
    with closing(sqlite3.connect(server.data / "knowledge.sqlite", isolation_level=None)) as knowledge:
        knowledge.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        operator.generate(show, wait=False)
        until(lambda: operator.job(show)["state"] == "running")
        assert operator.publish(show).json()["code"] == "busy"
        assert server.stop() == 0
        server.start()
        until(lambda: operator.job(show)["share"] > 0)
        assert server.http.get("/healthz").status_code == 200
        server.kill()
    server.start()
    assert operator.settled(show)["state"] == "idle"
    assert {"Kenya", "Own"} <= set(operator.cues(show))


def test_the_worker_is_given_the_servers_portraits(start, media_extras, tmp_path):
    (portraits := tmp_path / "portraits").mkdir()
    Image.new("RGB", (8, 8)).save(portraits / "Ada Lovelace.png")
    operator = Operator(start("serve", "--portraits", str(portraits)))
    shutil.rmtree(portraits)
    assert "expected a folder of portraits" in operator.settled(operator.add_show(subtitles=TRAVELS))["note"]


def test_a_worker_of_its_own_generates_and_opens_no_picture_that_a_glossary_names(start, tmp_path):
    server = start("serve", "--no-studio-worker")
    operator, picture = Operator(server), tmp_path / "private.png"
    Image.new("RGB", (8, 8)).save(picture)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        glossary = f"Name;Bio;Photo\nQuentin Harrowgate;Our reporter.;{picture}\nPeru;A country.;{address}\n"
        show = operator.add_show(subtitles=TRAVELS, glossary=glossary.encode(), wait=False)
        assert operator.job(show)["state"] == "queued"
        services = {f"SIDECUE_{name}_URL": "off" for name in ("WIKIPEDIA", "WIKIDATA", "COMMONS")}
        words = [sys.executable, "-m", "sidecue_cli", "studio", "--online", "--data", server.data]
        with subprocess.Popen(words, env=os.environ | services, stderr=subprocess.DEVNULL) as worker:
            try:
                assert operator.settled(show)["state"] == "idle"
            finally:
                worker.terminate()
        assert worker.returncode == 0
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    cues = operator.cues(show)
    assert [cues[name]["body"].get("image") for name in ("Quentin Harrowgate", "Peru")] == [None, None]
    notes = operator.call("GET", f"{show}/analysis")["notes"]
    assert "names.csv, line 2: the picture is left out (and 1 more); add pictures in the editor" in notes
