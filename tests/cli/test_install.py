"""The demo, installed as users install it and run outside the checkout. Dependencies come from this environment."""

import re
import subprocess
import sys

import pytest

from tests.support.needs import ROOT, need, program
from tests.support.servers import Server


def uv(*words):
    done = subprocess.run([program("uv"), "--offline", *map(str, words)], capture_output=True, text=True)
    need("cache" not in done.stderr or not done.returncode, "hatchling is not in uv's cache; run `uv sync` first")
    assert done.returncode == 0, done.stderr


def wheel(folder):
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    need((ROOT / ".git").exists(), "this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_demo_serves_its_player_and_video(source, places_data, tmp_path, monkeypatch):
    site = tmp_path / "site"
    uv("pip", "install", "--python", sys.executable, "--no-deps", "--target", site, source(tmp_path / "dist"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(site))
    where = subprocess.check_output([sys.executable, "-c", "import sidecue_cli as c; print(c.__file__)"], text=True)
    assert where.startswith(str(site))

    with Server(tmp_path / "logs", tmp_path / "data", ["demo"], command=[str(site / "bin/sidecue")]) as server:
        code, key = re.search(r"player/(\w+).*#key=(\S+)", server.printed_url).groups()
        page = server.http.get(f"/player/{code}")
        script = re.search(r'<script[^>]* src="([^"]+)"', page.text)[1]
        assert server.http.get(page.url.join(script)).status_code == 200
        assert '"kind":"quiz"' in server.request("GET", f"/api/sessions/{code}/cues.vtt", key).text
        media = server.request("GET", f"/api/sessions/{code}", key).json()["show"]["media"]
        assert server.http.get(media).content == (ROOT / "sample_media/show.mp4").read_bytes()
