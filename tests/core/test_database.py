import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from sidecue_core.database import Database, Schema
from sidecue_core.errors import SidecueError, Unavailable

FIRST = "CREATE TABLE notes (text TEXT); -- A comment; with a semicolon.\nINSERT INTO notes VALUES ('a;b')"
SECOND = "ALTER TABLE notes ADD COLUMN author TEXT DEFAULT 'nobody';"


def rows(path, migrations, query="SELECT * FROM notes", **options):
    with closing(Database(path, Schema(migrations, **options))) as database:
        return database.rows(query)


def test_an_old_file_is_migrated_to_what_a_new_one_is(tmp_path):
    def third(connection):
        connection.execute("UPDATE notes SET author = author || '!'")

    assert rows(tmp_path / "old", [FIRST]) == [("a;b",)]
    for name in ("old", "new", "old"):
        assert rows(tmp_path / name, [FIRST, SECOND, third]) == [("a;b", "nobody!")]


def test_a_migration_that_fails_changes_nothing(tmp_path):
    rows(tmp_path / "file", [FIRST])
    with pytest.raises(SidecueError, match="no such table"):
        rows(tmp_path / "file", [FIRST, SECOND, "DELETE FROM notes; DROP TABLE absent"])
    assert rows(tmp_path / "file", [FIRST]) == [("a;b",)]


def test_many_who_open_one_file_at_once_migrate_it_once(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda _: rows(tmp_path / "file", [FIRST, SECOND]), range(8)))
    assert found == [[("a;b", "nobody")]] * 8


def test_a_newer_file_is_refused_untouched(tmp_path):
    rows(tmp_path / "file", [FIRST, SECOND])
    before = (tmp_path / "file").read_bytes()
    with pytest.raises(SidecueError, match=r"file: written by a newer Sidecue \(format 2, and this one reads up to 1"):
        rows(tmp_path / "file", [FIRST])
    assert (tmp_path / "file").read_bytes() == before


def test_a_damaged_file_is_named_with_advice(tmp_path):
    (tmp_path / "file").write_text("not a database, but long enough to be taken for one")
    with pytest.raises(SidecueError, match=r"file: damaged.*Remove it$"):
        rows(tmp_path / "file", [FIRST], if_damaged="Remove it")


def test_a_transaction_inside_another_is_rolled_back_with_it():
    with closing(Database(None, Schema([FIRST]))) as database:
        with pytest.raises(KeyError), database.transaction(write=True):
            with database.transaction(write=True) as connection:
                connection.execute("DELETE FROM notes")
            raise KeyError
        assert database.rows("SELECT * FROM notes") == [("a;b",)]


def test_a_writer_gives_up_on_a_busy_file_while_readers_go_on(tmp_path):
    one, other = (Database(tmp_path / "file", Schema([FIRST]), wait=0.05) for _ in range(2))
    with closing(one), closing(other), one.transaction(write=True) as connection:
        connection.execute("DELETE FROM notes")
        assert other.rows("SELECT * FROM notes") == [("a;b",)]
        with pytest.raises(Unavailable, match="another process"), other.transaction(write=True):
            pass


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_file_is_its_owners_alone(tmp_path):
    rows(tmp_path / "file", [FIRST], private=True)
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == 0o600


def test_an_old_sqlite_is_refused_at_the_start_of_any_command(sidecue, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    result = sidecue("schema")
    assert result.code == 2
    assert "needs SQLite 3.35 or later, and this Python has 3.31.1" in result.err
