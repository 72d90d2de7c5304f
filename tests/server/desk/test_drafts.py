import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sidecue_core.errors import SidecueError
from sidecue_server.desk.drafts import Citation, Draft, Drafts
from sidecue_server.site import ApiError


@pytest.fixture
def drafts(tmp_path):
    with closing(Drafts(tmp_path)) as opened:
        yield opened


def test_a_draft_comes_back_whole(drafts, tmp_path):
    cited = [Citation(1, "Tides", "tides", "The Wire", "2024-03", "https://news.example/tides#t=4", 4.5)]
    assert drafts.save("a", Draft(0, "", "Ebbe 🌊\0 und\r\nFlut [1]", cited)) == 1
    with closing(Drafts(tmp_path)) as again:
        assert again.get("a") == Draft(1, "", "Ebbe 🌊\0 und\r\nFlut [1]", cited)


def test_of_many_saves_from_one_revision_one_wins(drafts, tmp_path):
    def save(text):
        with closing(Drafts(tmp_path)) as own:
            try:
                return own.save("a", Draft(1, text=text)) and text
            except ApiError:
                return None

    drafts.save("a", Draft(0))
    with ThreadPoolExecutor(6) as threads:
        assert list(filter(None, threads.map(save, "abcdef"))) == [drafts.get("a").text]


def test_a_repeated_save_is_no_conflict(drafts):
    assert [drafts.save("a", Draft(0, text="Once")) for _ in range(2)] == [1, 1]


def test_a_draft_is_deleted_only_as_it_was_seen(drafts):
    drafts.save("a", Draft(0, text="One"))
    drafts.save("a", Draft(1, text="Two"))
    with pytest.raises(ApiError, match="changed in another tab"):
        drafts.delete("a", 1)
    assert [one.title for one in drafts.listed()] == ["Two"]
    drafts.delete("a", 2)
    assert drafts.listed() == []


@pytest.mark.parametrize(
    ("id", "draft", "cause"),
    [
        ("../a", Draft(0), "a draft's id"),
        ("a", Draft(0, text="a" * 100_001), "100,000 characters"),
        ("a", Draft(0, title="a" * 301), "300 characters in its headline"),
        ("a", Draft(0, citations=[Citation(1, "")] * 201), "200 sources"),
    ],
)
def test_limits(drafts, id, draft, cause):
    with pytest.raises(SidecueError, match=cause):
        drafts.save(id, draft)


def test_drafts_of_version_1_open_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "desk.sqlite")) as db, db:
        columns = "id TEXT PRIMARY KEY, revision INTEGER, saved INTEGER, title TEXT, text TEXT, citations TEXT"
        db.executescript(f"CREATE TABLE drafts ({columns}); PRAGMA user_version = 1")
        db.execute("INSERT INTO drafts VALUES ('a', 3, 1, 'Tides', 'Low [1]', ?)", ['[{"number":1,"title":"Wire"}]'])
    with closing(Drafts(tmp_path)) as drafts:
        assert drafts.get("a") == Draft(3, "Tides", "Low [1]", [Citation(1, "Wire")])
    with closing(sqlite3.connect(tmp_path / "desk.sqlite")) as db:
        assert db.execute(
            "SELECT user_version, (SELECT count(*) FROM additions) FROM pragma_user_version"
        ).fetchone() == (2, 0)


def test_a_newer_releases_drafts_are_refused(drafts, tmp_path):
    with closing(sqlite3.connect(tmp_path / "desk.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(SidecueError, match="99"):
        Drafts(tmp_path)
