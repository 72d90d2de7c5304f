import re
import shlex
import shutil

from sidecue_core import read_track
from tests.support.needs import ROOT
from tests.support.servers import Server


def test_the_tutorial_leads_from_subtitles_to_a_session(sidecue, tmp_path, monkeypatch):
    page = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    *commands, play = map(shlex.split, re.findall(r"^uv run sidecue (.*)", page, re.MULTILINE))
    shutil.copytree(ROOT / "sample_media", tmp_path / "sample_media")
    monkeypatch.chdir(tmp_path)
    for words in commands:
        result = sidecue(*words)
        assert result.code == 0, result.err
    assert "Clara Winslow" in (tmp_path / "names.csv").read_text(encoding="utf-8")
    cues = read_track((tmp_path / "cues.vtt").read_text(encoding="utf-8"))
    assert "Clara Winslow" in [cue.body.get("title") for cue in cues]
    assert any("Melitta Bentz" in cue.body.get("question", "") for cue in cues)  # architecture.md follows this one.

    play.remove("--lan")  # Tests listen on loopback alone.
    with Server(tmp_path / "server", tmp_path / "data", [*play, "--no-browser"]) as server:
        assert server.http.get(server.printed_url).status_code == 200
