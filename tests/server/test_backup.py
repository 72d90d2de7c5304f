import json
import shutil
import sqlite3
import stat
import sys
import threading
import zipfile
from contextlib import closing

import pytest

from tests.support.peers import Stage
from tests.support.servers import Server, until
from tests.support.studio import SAMPLE, TRAVELS, Operator, edit


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    (folder / "studio/abc").mkdir(0o700, parents=True)
    (folder / "studio/abc/show.srt").write_bytes(TRAVELS)
    (folder / "blocklist.txt").write_text("Zoë\n", encoding="utf-8")
    return folder


def contents(folder):
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_running_server_is_restored_in_another_folder(sidecue, places_folder, tmp_path):
    video, data = (SAMPLE / "show.mp4").read_bytes(), shutil.copytree(places_folder, tmp_path / "data")
    with Server(tmp_path / "first", data) as server, closing(Stage([server])) as stage:
        operator = Operator(server)
        # Browsers give a download this ending, which the server's own unfinished files have too.
        upload = operator.call("POST", "/studio/uploads/video?name=show.mp4.partial", content=video)["id"]
        asked = {"details": {"title": "Tonight"}, "files": {"video": upload, **operator.upload(subtitles=TRAVELS)}}
        operator.settled(show := "/studio/shows/" + operator.call("POST", "/studio/shows", json=asked)["id"])
        operator.change(show, {"cue:own": edit(30, 38, title="Our own words")})
        assert operator.publish(show).status_code < 300
        (published,) = (one["id"] for one in server.request("GET", "/api/shows").json()["shows"] if one["media"])
        ada = stage.phone(name="Ada")
        stage.ask(stage.host(), "q1", {ada: 1})
        assert sidecue("backup", tmp_path / "tonight.backup").code == 0
        drafted = operator.cues(show)
    shutil.rmtree(data)

    assert sidecue("restore", tmp_path / "tonight.backup", "--data", tmp_path / "new").code == 0
    with (
        Server(tmp_path / "second", tmp_path / "new") as server,
        closing(Stage([server], session=stage.session)) as new,
    ):
        assert "Our own words" in drafted and Operator(server).cues(show) == drafted
        assert server.request("GET", f"/media/{published}/video").content == video
        welcome = new.phone(token=ada.welcome["token"]).welcome
        assert (welcome["name"], welcome["score"]) == ("Ada", 1)


def test_a_row_is_never_copied_without_the_earlier_row_that_it_names(sidecue, data, tmp_path):
    names, stop, written = (data / "archive.sqlite", data / "search.sqlite"), threading.Event(), []

    def write():
        with closing(sqlite3.connect(names[0])) as archive, closing(sqlite3.connect(names[1])) as index:
            for db in archive, index:
                db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; CREATE TABLE items (id, text)")
            while not stop.wait(0.001):
                for db in archive, index:
                    with db:
                        db.execute("INSERT INTO items VALUES (?, zeroblob(5000))", [len(written)])
                written.append(True)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        before = until(lambda: len(written) > 200 and len(written))
        assert sidecue("backup", tmp_path / "busy.backup").code == 0
    finally:
        stop.set()
        writer.join()
    assert sidecue("restore", tmp_path / "busy.backup", "--data", tmp_path / "new").code == 0
    counts = []
    for name in names:
        with closing(sqlite3.connect(tmp_path / "new" / name.name)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            counts += db.execute("SELECT count(*) FROM items").fetchone()
    assert counts[0] >= counts[1] >= before


def test_a_file_that_goes_during_the_copy_starts_it_again(sidecue, data, tmp_path, monkeypatch):
    write = zipfile.ZipFile.write

    def replace_the_subtitles_first(archive, *arguments):
        if (data / "studio/abc/show.srt").exists():
            (data / "studio/abc/show.srt").rename(data / "studio/abc/new.srt")
        write(archive, *arguments)

    monkeypatch.setattr(zipfile.ZipFile, "write", replace_the_subtitles_first)
    assert sidecue("backup", tmp_path / "a.backup").code == 0
    assert sidecue("restore", tmp_path / "a.backup", "--data", tmp_path / "new").code == 0
    assert contents(tmp_path / "new") == contents(data)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_what_was_private_stays_private(sidecue, data, tmp_path):
    sidecue("backup", tmp_path / "a.backup")
    sidecue("restore", tmp_path / "a.backup", "--data", tmp_path / "new")
    assert stat.S_IMODE((tmp_path / "a.backup").stat().st_mode) == 0o600
    assert stat.S_IMODE((tmp_path / "new/studio/abc").stat().st_mode) == 0o700


def test_a_backup_replaces_only_a_backup(sidecue, data, tmp_path):
    assert [sidecue("backup", tmp_path / "a.backup").code for _ in range(2)] == [0, 0]
    (tmp_path / "notes.txt").write_text("Mine")
    assert "not a backup" in sidecue("backup", tmp_path / "notes.txt").err
    assert (tmp_path / "notes.txt").read_text() == "Mine"
    assert "inside the data folder" in sidecue("backup", data / "a.backup").err
    assert "nothing to back up" in sidecue("backup", tmp_path / "a.backup", "--data", tmp_path / "mistyped").err
    assert "blocklist.txt" in zipfile.ZipFile(tmp_path / "a.backup").namelist()


def test_it_says_what_is_kept_elsewhere(sidecue, data, tmp_path, monkeypatch):
    monkeypatch.setenv("SIDECUE_BROKER", "redis://:secret@127.0.0.1:1")
    result = sidecue("backup", tmp_path / "a.backup")
    assert result.code == 0 and "SIDECUE_BROKER keeps the sessions outside" in result.err
    assert "secret" not in result.err


def test_a_restore_overwrites_nothing(sidecue, data, tmp_path):
    sidecue("backup", tmp_path / "a.backup")
    (data / "blocklist.txt").write_text("Newer")
    result = sidecue("restore", tmp_path / "a.backup")
    assert result.code == 2 and "not empty" in result.err
    assert (data / "blocklist.txt").read_text() == "Newer"


def rewritten(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-60]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"Kenya", b"Kenia")), "damaged"),
        (lambda path: path.unlink(), "No such file"),
        (lambda path: rewritten(path, {"holiday.jpg": ""}), "not a Sidecue backup"),
        (lambda path: rewritten(path, {"sidecue-backup.json": json.dumps({"format": 2})}), "newer Sidecue"),
        (lambda path: rewritten(path, {"sidecue-backup.json": '{"format": 1}', "../a": ""}), "outside the data folder"),
    ],
)
def test_a_bad_backup_leaves_the_folder_empty(sidecue, data, tmp_path, spoil, cause):
    sidecue("backup", tmp_path / "a.backup")
    spoil(tmp_path / "a.backup")
    result = sidecue("restore", tmp_path / "a.backup", "--data", tmp_path / "new")
    assert result.code == 2 and cause in result.err
    assert contents(tmp_path / "new") == {}
