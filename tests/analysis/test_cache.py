import os
import time

import pytest

from sidecue_analysis import cache
from sidecue_analysis.lang.word_files import WordFile

DAY = 24 * 3600


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda _: tmp_path)
    return tmp_path


def use(name, value="1"):
    return WordFile(name, lambda: {"word": value})


def let_pass(folder, days):
    for path in folder.iterdir():
        then = path.stat().st_mtime - days * DAY
        os.utime(path, (then, then))


def names(folder):
    return sorted(path.name.partition(".")[0] for path in folder.iterdir())


def test_what_no_version_has_used_for_a_month_is_deleted(folder):
    mapped = use("outdated")
    (folder / "coasts-0123abcd.json").write_text("[]")
    (folder / "settings.json").write_text("{}")
    for _ in range(7):
        assert use("ours").get("word") == use("theirs").get("word") == "1"
        let_pass(folder, 7)
    assert use("theirs", "made again").get("word") == use("ours", "made again").get("word") == "1"
    assert names(folder) == ["ours", "settings", "theirs"]
    assert mapped.get("word") == "1"


def test_nothing_is_made_again_after_a_long_break(folder):
    use("first"), use("second")
    let_pass(folder, 400)
    assert use("first", "made again").get("word") == use("second", "made again").get("word") == "1"


def test_a_file_dated_in_the_future_deletes_no_other(folder):
    use("first"), use("second")
    os.utime(next(folder.glob("first*")), (time.time() + 400 * DAY,) * 2)
    use("first")
    assert names(folder) == ["first", "second"]
