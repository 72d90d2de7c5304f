"""Every Python example in the README and the manual runs as it is written."""

import re
import shutil

import pytest

from tests.support.needs import ROOT

EXAMPLES = {
    f"{page.name}:{number}": code
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    for number, code in enumerate(re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.S | re.M), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name, sidecue, places_data, monkeypatch, capsys):
    code = EXAMPLES[name]
    monkeypatch.chdir(places_data.parent)
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *args, **kwargs: places_data)
    shutil.copy(ROOT / "sample_media/show.vtt", "show.srt")
    if "read_track" in code:
        assert sidecue("generate", "show.srt", "-o", "cues.vtt").code == 0
    if "open_store" in code:
        item = re.search(r"\b[0-9a-f]{16}\b", sidecue("ingest", "show.srt").out)[0]
        assert sidecue("worker", "--until-idle").code == 0
        monkeypatch.chdir(places_data)
        code = re.sub(r"\b[0-9a-f]{16}\b", item, code)

    exec(compile(code, name, "exec"), {"__name__": "example", "__file__": "example.py"})

    assert bool(capsys.readouterr().out.strip()) == ("print(" in code)
