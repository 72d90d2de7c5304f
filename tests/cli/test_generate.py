import os
import subprocess
import sys

import pytest

from sidecue_core import read_track
from sidecue_core.track import format_time
from tests.support.needs import ROOT, shared

TRIP = [
    "Our journey begins in Kenya, where the rains have come early.",
    "We walk up the hill with Wanjiru Odhiambo.",
    "From there we fly to Vietnam to see the harvest.",
    "Later, Wanjiru Odhiambo takes us all the way to Peru.",
    "And that is all for this week.",
]


@pytest.fixture
def subtitles(tmp_path):
    def write(lines=TRIP):
        times = [(format_time(5 + 60 * index), format_time(9 + 60 * index)) for index in range(len(lines))]
        blocks = (f"{start} --> {end}\n{line}\n" for (start, end), line in zip(times, lines, strict=True))
        (tmp_path / "show.vtt").write_text("WEBVTT\n\n" + "\n".join(blocks), encoding="utf-8")
        return tmp_path / "show.vtt"

    return write


@pytest.fixture
def generate(sidecue, tmp_path, places_data):
    def run(*words):
        result = sidecue("generate", *words, "-o", tmp_path / "cues.vtt")
        assert result.code == 0, result.err
        return read_track((tmp_path / "cues.vtt").read_bytes()), result.out

    return run


def titles(cues):
    return [cue.body["title"] for cue in cues if cue.kind == "card"]


def test_unknown_names_become_a_glossary_that_gives_cards_once_filled_in(generate, subtitles, tmp_path):
    cues, summary = generate(subtitles())
    assert titles(cues) == ["Kenya", "Vietnam", "Peru"]
    assert "3 cards" in summary and "No entry for Wanjiru Odhiambo" in summary
    glossary = tmp_path / "cues.glossary.csv"
    filled = glossary.read_text(encoding="utf-8").replace("person,", "person,Our guide.")
    glossary.write_text(filled, encoding="utf-8")
    assert "Wanjiru Odhiambo" in titles(generate(subtitles(), "--glossary", glossary)[0])
    generate(subtitles())
    assert glossary.read_text(encoding="utf-8") == filled


def test_the_same_input_and_seed_give_the_same_bytes_in_any_process(sidecue, subtitles, places_data):
    path = subtitles([*TRIP, "Harby Gardens opened in 1921."])
    here, reseeded = (sidecue("generate", path, "--seed", seed).out for seed in (7, 8))
    command = [sys.executable, "-m", "sidecue_cli", "generate", path, "--seed", "7"]
    there = subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "1"}, capture_output=True, check=True)
    assert there.stdout.decode() == here != reseeded


def test_flags_reach_the_cues(generate, subtitles, tmp_path):
    (tmp_path / "block.txt").write_text("Peru\n")
    flags = ["--want", "cards", "--home", "kenya", "--offset", "1:00", "--blocklist", tmp_path / "block.txt"]
    (cue,), _ = generate(subtitles(), *flags)
    assert cue.body["title"] == "Vietnam" and 185 < cue.start < 189


def test_the_data_folders_blocklist_applies_and_a_misspelt_name_is_reported(sidecue, subtitles, places_data):
    (places_data / "blocklist.txt").write_text("Peru\nVeitnam\n")
    result = sidecue("generate", subtitles())
    assert titles(read_track(result.out)) == ["Kenya", "Vietnam"]
    assert "the knowledge has no Veitnam" in result.err


def test_a_german_show_is_detected_and_gets_german_cues(generate, subtitles):
    lines = [
        "Heute reisen wir mit dem Zug in die Schweiz.",
        "Danach geht es für uns weiter nach Ägypten.",
        "Das war es.",
    ]
    cues, summary = generate(subtitles(lines))
    assert [cue.body["text"] for cue in cues if cue.kind == "card"] == ["Staat in Europa.", "Staat in Nordafrika."]
    assert "in German" in summary


def test_a_show_with_nothing_in_it_is_told_why(generate, subtitles):
    cues, summary = generate(subtitles(["Well, that was nice.", "Yes, it was."]))
    assert cues == []
    assert "Few cards" in summary and "--glossary" in summary and "Few questions" in summary


def test_the_sample_video_bounds_its_cues(generate):
    from sidecue_analysis.media import media_duration

    sample = ROOT / "sample_media"
    cues, _ = generate(sample / "show.mp4", "--subtitles", sample / "show.vtt", "--glossary", sample / "glossary.csv")
    assert sum(cue.kind in ("quiz", "estimate") for cue in cues) >= 3
    assert max(cue.end for cue in cues) <= media_duration(sample / "show.mp4")


def test_the_address_after_an_attack_gets_no_game(generate):
    address = shared("subtitles/real/whitehouse_address_2015.en.srt")
    cues, summary = generate(address)
    assert [cue for cue in cues if cue.kind != "card"] == []
    assert "--games-over-tragedy" in summary


def test_the_guard_can_be_overridden(generate, subtitles):
    lines = [
        "Twelve people were killed when a bridge collapsed last night.",
        "Rescuers are still searching for survivors.",
        "The Harby Bridge was built by Ellen Marsh in 1921.",
        "The families of the victims are waiting for news.",
    ]
    for flags, asked in ([], False), (["--games-over-tragedy"], True):
        assert any("question" in cue.body for cue in generate(subtitles(lines), *flags)[0]) == asked


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--home", "Narnia"], "--home: expected a country"),
        (["--offset", "-999"], "puts every caption before the start"),
        (["--blocklist", "absent.txt"], "absent.txt: cannot be read"),
        (["--want", "entities"], "makes no cues"),
        (["-o", "absent/cues.vtt"], "its folder does not exist"),
        (["-o", "show.vtt"], "would replace one of the inputs"),
    ],
)
def test_bad_input_is_one_message_and_leaves_the_output(
    sidecue, subtitles, places_data, tmp_path, monkeypatch, flags, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cues.vtt").write_text("before")
    result = sidecue("generate", subtitles(), "-o", "cues.vtt", *flags)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err
    assert (tmp_path / "cues.vtt").read_text() == "before"
