import pytest

from sidecue_core import SidecueError
from sidecue_core.files import MIB, read_bytes, write_atomically


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (target := tmp_path / "out.vtt").write_text("old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(SidecueError, match="No space left"):
        write_atomically(target, b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.vtt", "old")]


def test_a_file_past_its_limit_is_refused(tmp_path):
    (path := tmp_path / "big").write_bytes(bytes(MIB + 1))
    with pytest.raises(SidecueError, match="limit of 1 MiB"):
        read_bytes(path, MIB)
