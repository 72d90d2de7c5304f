"""What each release stored opens whole. `record.py` made the zip files, which are never changed."""

import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.needs import need
from tests.support.peers import Stage
from tests.support.servers import Server, Started
from tests.support.studio import Operator, edit

SERVE = ["serve", "--idle-days", 36500, "--retention-days", 36500]
# How long ago something was, which port the server has, and how far a finished job had come, is not stored.
PASSING = {"active", "join_url", "watch_url", "seconds_ago", "share"}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def released(request, tmp_path):
    """Unpacks the data folder as this test's own, and gives what the release said that it holds."""
    with zipfile.ZipFile(request.param) as kept:
        kept.extractall(tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_text())
    with closing(sqlite3.connect(tmp_path / "data/sessions.sqlite")) as sessions, sessions:
        # As if the folder had always been here.
        moved = "UPDATE shows SET record = CAST(replace(CAST(record AS TEXT), ?, ?) AS BLOB)"
        sessions.execute(moved, (expected["home"], tmp_path.as_posix()))
    return expected


def within(now, then):
    """`now` without the fields that were added since `then`."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: then[key] if key in PASSING else within(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [within(*pair) for pair in zip(now, then, strict=True)]
    return now


def parsed(text):
    """JSON, JSON lines, or the lines of a text or of a cue track."""
    try:
        return json.loads(text)
    except ValueError:
        return [json.loads(line) if line.startswith("{") else line for line in text.splitlines()]


def check_command(sidecue, words, then):
    result = sidecue(*words)
    assert result.code == 0, result.err
    assert within(parsed(result.out), parsed(then)) == parsed(then), words


def check_server(server, expected):
    operator = Operator(server)
    for path, then in expected["replies"].items():
        now = operator.call("GET", path, headers={"Authorization": f"Bearer {server.operator_key}"})
        if isinstance(then, str):
            now, then = (
                parsed(text) if path.endswith(".vtt") else text for text in (now.content.decode("latin-1"), then)
            )
        assert within(now, then) == then, path
    for phone in expected["phones"]:
        with closing(Stage([server], session=Started(phone["code"], phone["key"]))) as stage:
            assert stage.refused(name="A latecomer")[0] == "locked"
            ada = stage.phone(token=phone["token"])
            assert (ada.welcome["name"], ada.welcome["score"]) == ("Ada", 1)
            stage.ask(stage.host(), "q2", {ada: 2})
            assert stage.scores() == {"Ada": 2, "Zoë 🎈": 0}


def check_archive(sidecue, expected, tmp_path):
    assert sidecue("export", "-o", tmp_path / "all.jsonl").code == 0
    exported = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text(encoding="utf-8").splitlines()]
    assert within(exported, expected["exported"]) == expected["exported"]
    for words, then in expected["commands"]:
        check_command(sidecue, words, then)


def test_sessions_studio_and_desk(released, tmp_path):
    with Server(tmp_path / "server", tmp_path / "data", [*SERVE, "--no-studio-worker"]) as server:
        check_server(server, released["server"])


def test_sessions_in_valkey(released, valkey, tmp_path):
    import redis

    with redis.Redis.from_url(valkey.url, encoding="latin-1") as client:
        for command in released["valkey"]["keys"]:
            client.execute_command(*command)
    with Server(tmp_path / "server", tmp_path / "empty", [*SERVE, "--broker", valkey.url]) as server:
        check_server(server, released["valkey"])


def test_archive_index_and_knowledge(released, sidecue, tmp_path):
    check_archive(sidecue, released["archive"], tmp_path)
    check_command(sidecue, *released["knowledge"])


def test_crawl_and_queues(released, sidecue):
    need(find_spec("trafilatura"), "the crawl extra is not installed")
    check_command(sidecue, *released["crawl"])
    # Today's analysers take up the layers of that release, and the item that it left waiting.
    assert sidecue("worker", "--until-idle").code == 0
    queues = json.loads(sidecue("status", "--json").out)["queues"]
    assert [queue["name"] for queue in queues if queue["counts"]["failed"] or queue["counts"]["pending"]] == []
    assert json.loads(sidecue("search", "--filter", "entity=Kenya", "--json").out)["total"] == 3


def test_archive_in_mongodb(released, sidecue, mongodb_url, monkeypatch, tmp_path):
    import pymongo
    from bson import json_util

    with pymongo.MongoClient(mongodb_url) as client:
        for name, documents in json_util.loads(released["mongodb"]["collections"]).items():
            client.get_default_database()[name].insert_many(documents)
            client.get_default_database().command("createIndexes", name, indexes=released["mongodb"]["indexes"][name])
    shutil.rmtree(tmp_path / "data")
    monkeypatch.setenv("SIDECUE_STORE", mongodb_url)
    # The index belongs to the machine, and not to the archive.
    commands = [[words, then] for words, then in released["mongodb"]["commands"] if words[0] != "search"]
    check_archive(sidecue, released["mongodb"] | {"commands": commands}, tmp_path)
    assert sidecue("index", "rebuild").code == 0
    assert json.loads(sidecue("search", "Peru", "--json").out)["total"] == 1


def test_a_stored_show_can_be_edited_restored_and_published(released, tmp_path):
    (show,) = {path.removesuffix("/draft") for path in released["server"]["replies"] if path.endswith("/draft")}
    with Server(tmp_path / "server", tmp_path / "data", [*SERVE, "--no-studio-worker"]) as server:
        operator = Operator(server)
        for page in "/studio", show, f"{show}/settings", f"{show}/air", f"{show}/paper", "/studio/corrections":
            operator.call("GET", page)
        before = operator.cues(show)
        operator.change(show, {key: edit(0, 9) for key in operator.entries(show) if key.startswith("cue:")})
        assert operator.publish(show).status_code == 204
        upgrade = re.findall(r'name="event" value="(\d+)"', operator.call("GET", f"{show}/history").text)[-1]
        operator.call("POST", f"{show}/restore", data={"event": upgrade})
        assert operator.cues(show) == before
