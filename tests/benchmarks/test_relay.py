import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support.browser_fixtures import node_file
from tests.support.needs import ROOT, need, program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the load generator uses epoll")


def test_a_tiny_run_prints_its_targets_and_draws_its_plot(tmp_path):
    need(find_spec("matplotlib"), "the checks extra is not installed")
    program("node")
    node_file("socket.io")
    program("valkey-server", "redis-server")
    tiny = ["--phones", "20", "--runs", "1", "--pace", "0.05", "--plot", tmp_path / "a.png"]
    words = [sys.executable, "-m", "benchmarks.relay", "delivery", "game", "broadcast", *tiny]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Answers missing after kill -9 +0 +≤ 0 +met +of 40\n", done.stdout)
    for row in "Sidecue against Socket.IO, 20 phones", "Reconnect storm", "CPU of a reveal", "Longest event-loop stall":
        assert re.search(rf"^{row}.* [≤≥] .* (met|MISSED)", done.stdout, re.MULTILINE)
    assert re.search(r"Valkey: Answers missing after kill -9 +0 +≤ 0 +met +of 20\n", done.stdout)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
