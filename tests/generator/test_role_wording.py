"""What a card makes of a role, a flourish and a vague subject."""

import pytest

import sidecue
from sidecue_analysis.lang import get_language
from sidecue_generator.cards.role_wording import is_run_together, worded


@pytest.mark.parametrize(
    ("role", "shown"),
    [
        ("producer of that very series", ""),
        ("former chairman", ""),
        ("became mayor after the vote", ""),
        ("chief engineer Professor", "chief engineer"),
        ("62-year-old ferry pilot", "ferry pilot"),
        ("Harbour Radio's reporter", "reporter for Harbour Radio"),
    ],
)
def test_a_role_is_tidied_or_refused(role, shown):
    assert worded(get_language("en"), role) == shown


@pytest.mark.parametrize(
    "role",
    [
        "host of this programme",
        "charity that restores boats",
        "associate Professor",
        "former judge",
        "Kenya's president",
    ],
)
def test_a_sound_role_is_kept(role):
    assert worded(get_language("en"), role) == role


def test_a_surname_that_swallows_part_of_a_first_name_is_doubted():
    text = "The Okonkwele family has farmed here for years."
    assert is_run_together(get_language("en"), "Ade Bolaokonkwele", text)
    assert not is_run_together(get_language("en"), "Adebola Okonkwele", text)


@pytest.mark.parametrize(
    ("predicate", "defines"),
    [("a wooden boat with a flat bottom", True), ("a marvel of river carpentry", False)],
)
def test_a_flourish_is_no_definition(tmp_path, predicate, defines):
    path = tmp_path / "boats.en.vtt"
    path.write_text(
        f"WEBVTT\n\n00:01.000 --> 00:06.000\nA sampan is {predicate}.\n\n00:40.000 --> 00:45.000\nGood night.\n"
    )
    texts = [cue.body.get("text", "").lower() for cue in sidecue.generate(path, quick=True).cues]
    assert (f"{predicate}." in texts) == defines


def chapter_titles(tmp_path, lines):
    path = tmp_path / "talk.en.vtt"
    cues = (f"{at // 6:02}:{at % 6}0.000 --> {at // 6:02}:{at % 6}9.000\n{line}\n" for at, line in enumerate(lines))
    path.write_text("WEBVTT\n\n" + "\n".join(cues))
    return [cue.body["title"] for cue in sidecue.generate(path, quick=True).cues if cue.kind == "chapter"]


def test_one_vague_word_is_no_title(tmp_path):
    lines = ["We hoped for {}.", "But {} are rare.", "So they wait for {}.", "And {} do come."] * 9
    assert chapter_titles(tmp_path, [line.format("comets") for line in lines]) == ["Comets"]
    assert chapter_titles(tmp_path, [line.format("innovations") for line in lines]) == []


def test_no_title_labels_people_by_what_they_have_suffered(tmp_path):
    lines = ["We met the {}.", "But the {} are few.", "So they wait for the {}.", "And the {} do come."] * 9
    assert chapter_titles(tmp_path, [line.format("harbour pilots") for line in lines]) == ["Harbour pilots"]
    titles = chapter_titles(tmp_path, [line.format("dental patients") for line in lines])
    assert not [title for title in titles if "patient" in title.lower()]
