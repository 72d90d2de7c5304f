"""No command writes over its input, or over anybody's subtitles."""

import shutil

import pytest

from tests.support.needs import ROOT

SHEET = "Time,Question,Answer,Wrong 1\n0:05,What is two and two?,Four,Five\n"


@pytest.fixture
def folder(tmp_path, monkeypatch, places_data):
    folder = tmp_path / "show"
    folder.mkdir()
    for name in ("show.mp4", "show.vtt", "glossary.csv"):
        shutil.copy(ROOT / "sample_media" / name, folder)
    (folder / "other.srt").write_text("1\n00:00:01,000 --> 00:00:04,000\nQuentin Harrowgate flew to Peru.\n")
    (folder / "sheet.csv").write_text(SHEET)
    (folder / "soft.vtt").symlink_to("show.vtt")
    (folder / "hard.csv").hardlink_to(folder / "glossary.csv")
    monkeypatch.chdir(folder)
    return folder


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "generate show.mp4 -o show.vtt",
        "generate show.mp4 -o soft.vtt",
        "generate show.mp4 -o ../show/show.mp4",
        "generate show.vtt -o show.mp4",
        "generate other.srt -o show.vtt",
        "generate show.vtt -o other.srt",
        "generate show.vtt --glossary glossary.csv -o hard.csv",
        "generate show.vtt -o ../data/knowledge.sqlite",
        "convert sheet.csv sheet.csv",
        "convert sheet.csv show.vtt",
        "convert sheet.csv soft.vtt",
        "live -o show.vtt --server http://127.0.0.1:1",
        "live -o hard.csv --glossary glossary.csv --server http://127.0.0.1:1",
        "export 0123 -o other.srt",
        "export 0123 -o ../data/knowledge.sqlite",
        "model . -o .",
    ],
)
def test_an_output_is_refused_and_nothing_changes(sidecue, folder, command):
    before = contents(folder)
    result = sidecue(*command.split())
    assert (result.code, "would replace" in result.err) == (2, True), result.err
    assert contents(folder) == before


def test_an_earlier_output_is_replaced(sidecue, folder):
    for command in ("generate other.srt -o out.vtt", "convert sheet.csv out.vtt", "convert out.vtt out.csv") * 2:
        assert sidecue(*command.split()).code == 0
    assert "two and two" in (folder / "out.csv").read_text(encoding="utf-8")


def test_the_list_of_unknown_names_replaces_neither_an_input_nor_the_track(sidecue, folder):
    (folder / "out.glossary.csv").write_text("name\nSomeone I mean to describe\n")
    before = contents(folder)
    for flags in ("--glossary out.glossary.csv", "--unknown-names other.srt", "--unknown-names out.vtt"):
        assert sidecue("generate", "other.srt", "-o", "out.vtt", *flags.split()).code == 0
        assert before.items() <= contents(folder).items()
        assert (folder / "out.vtt").read_text(encoding="utf-8").startswith("WEBVTT")
    assert "Quentin Harrowgate" in (folder / "out.glossary-2.csv").read_text(encoding="utf-8")
