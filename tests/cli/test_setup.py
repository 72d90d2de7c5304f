import json
import os
import select
import subprocess
import sys
from contextlib import closing

import pytest

import sidecue as library
from sidecue import setup
from sidecue.workspace import Workspace
from tests.support.needs import need
from tests.support.servers import PATIENCE
from tests.support.studio import subtitles
from tests.support.text_models import models_folder
from tests.support.web import Site

SERVER = "http://127.0.0.1:1/v1"


@pytest.fixture
def show(tmp_path, places_data):
    (tmp_path / "show.srt").write_bytes(subtitles("Our journey begins in Kenya, where the rains came early."))
    return tmp_path / "show.srt"


def chosen(data):
    return json.loads((data / "setup.json").read_text())


def converse(*words, answers=()):
    """Run a command at a terminal, answer its questions in turn, and return all that it showed."""
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "CI"}
    # As on a base install, so that the questions are the same everywhere and no answer can start a download.
    code = "import sys, sidecue.setup, sidecue_cli; sidecue.setup.has_extra = lambda: False; exit(sidecue_cli.main())"
    command, shown, answers = [sys.executable, "-c", code, *map(str, words)], b"", list(answers)
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            while process.poll() is None or select.select([ours], [], [], 0)[0]:
                if select.select([ours], [], [], 0.05)[0]:
                    shown += os.read(ours, 4096)
                    if shown.endswith((b"] ", b"]: ")):
                        assert answers, shown
                        os.write(ours, answers.pop(0).encode())
            assert (process.wait(PATIENCE), answers) == (0, []), shown
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    return " ".join(shown.decode().split())


def test_the_first_run_at_a_terminal_offers_once_and_a_no_is_remembered(show, places_data, tmp_path):
    words = ["generate", show, "-o", tmp_path / "cues.vtt", "--want", "cards"]
    assert "three additions" not in converse(*words, "--quick")
    first = converse(*words, answers=["\n", "\n"])
    for said in ("GB are downloaded once from huggingface.co", "Apache-2.0", "sent to wikipedia.org", '".[models]"'):
        assert said in first
    assert chosen(places_data) == {
        "v": 1,
        "models": False,
        "online": False,
        "contact": None,
        "llm": None,
        "llm_model": None,
    }
    assert "three additions" not in converse(*words)


def test_an_offer_that_is_not_answered_consents_to_nothing(show, places_data, tmp_path):
    assert "1 card" in converse("generate", show, "-o", tmp_path / "cues.vtt", "--want", "cards", answers=["\x04"])
    assert setup.offer(places_data)


def test_setup_asks_again_after_a_bad_answer_and_enter_keeps_a_choice(places_data):
    converse("setup", answers=["perhaps\n", "Y\n", "desk@example.org\n", "localhost\n", f"{SERVER}\n", "small\n"])
    wanted = {"online": True, "contact": "desk@example.org", "llm": SERVER, "llm_model": "small"}
    assert wanted.items() <= chosen(places_data).items()
    converse("setup", answers=["\n", "\n", "none\n"])
    assert (wanted | {"llm": None, "llm_model": None}).items() <= chosen(places_data).items()


def test_a_script_is_never_asked_and_consents_to_nothing(sidecue, show, places_data):
    assert sidecue("generate", show, "--want", "cards", stdin="y\ny\ny\n").code == 0
    assert "Wikipedia:      off" in sidecue("setup", stdin="y\ny\ny\n").out
    assert setup.offer(places_data)


def test_flags_change_only_their_own_choice(sidecue, places_data):
    assert sidecue("setup", "--llm", SERVER, "--llm-model", "small").code == 0
    assert sidecue("setup", "--online").out.split()[2::2] == ["off", "on", "model:", "small"]
    assert sidecue("setup", "--llm", "localhost").err.strip().endswith("got 'localhost'")
    assert chosen(places_data)["llm"] == SERVER
    sidecue("setup", "--no-online", "--llm", "none")
    assert setup.read_choices(places_data) == setup.Choices()


@pytest.mark.parametrize(
    ("options", "servers"),
    [
        ({}, {}),
        ({"remembered": True}, {"online": True, "llm": SERVER, "llm_model": "small"}),
        ({"remembered": True, "online": False, "llm": "none"}, {}),
        ({"remembered": True, "llm": "http://127.0.0.1:2"}, {"online": True, "llm": "http://127.0.0.1:2"}),
        ({"remembered": True, "quick": True}, {}),
    ],
)
def test_remembered_servers_are_used_only_when_asked(tmp_path, options, servers):
    setup.set_up(tmp_path, setup.Choices(online=True, llm=SERVER, llm_model="small"), print)
    in_force = Workspace({"data": tmp_path, **options}).options
    assert {name: in_force[name] for name in ("online", "llm", "llm_model") if in_force.get(name)} == servers


def test_models_that_are_set_up_reach_the_analysers_and_the_generator(sidecue, places_data, places_knowledge):
    with pytest.raises(library.OptionError, match="sidecue setup"):
        Workspace({"data": places_data, "models": True})
    (places_data / "models").symlink_to(models_folder(*setup.describe(places_data).models))
    assert "Local models:   on" in sidecue("setup", "--models").out
    for options, folder in (({}, places_data / "models"), ({"quick": True}, None), ({"models": False}, None)):
        workspace = Workspace({"data": places_data, **options})
        assert workspace.settings(places_knowledge).models == folder
        assert workspace.context(places_knowledge).options.get("models") == (folder and str(folder))


def test_a_failed_download_keeps_the_other_choices(places_data):
    need(setup.has_extra(), "install the models extra")
    with closing(Site()) as hub:
        environment = os.environ | {"HF_ENDPOINT": hub.url, "HF_HOME": str(places_data / "hub")}
        command = [sys.executable, "-m", "sidecue_cli", "setup", "--models", "--online"]
        result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert (result.returncode, "Model 1 of 3" in result.stderr, "Traceback" in result.stderr) == (2, True, False)
    assert setup.read_choices(places_data) == setup.Choices(online=True)


def test_on_a_base_install_the_models_name_their_extra(sidecue, places_data, monkeypatch):
    monkeypatch.setattr(setup, "has_extra", lambda: False)
    result = sidecue("setup", "--models")
    assert (result.code, "needs the models extra" in result.err) == (2, True)
    assert setup.offer(places_data)
