import pytest

from sidecue_analysis.video.respelling import Respeller
from sidecue_analysis.video.words import Word


@pytest.fixture
def respell(places_knowledge):
    """Any other wording is less likely than what was heard by `doubt`."""

    def run(text, doubt=1.0, expected=(), language="en"):
        words = [Word(at, at + 1, f" {word}") for at, word in enumerate(text.split())]
        return Respeller(places_knowledge, expected).respelt(words, language, lambda said: -doubt * (said != words))

    return run


def written(words):
    return "".join(word.text for word in words).strip()


@pytest.mark.parametrize(
    ("heard", "said"),
    [
        ("From “Kampalla’s centre” we flew to Kito.", "From “Kampala’s centre” we flew to Quito."),
        ("It is the port of Mimbasa.", "It is the port of Mombasa."),
        ("It rained. Inlisben, it never stopped.", "It rained. In Lisbon, it never stopped."),
        ("They met in Mombe Assa today.", "They met in Mombasa today."),
    ],
)
def test_an_unknown_name_becomes_the_known_one_that_sounds_like_it(respell, heard, said):
    assert written(respell(heard)) == said


def test_a_name_that_is_split_or_joined_keeps_its_time(respell):
    assert respell("Inlisben we met") == [(0, 0.5, " In"), (0.5, 1, " Lisbon"), (1, 2, " we"), (2, 3, " met")]
    assert respell("in Mombe Assa today") == [(0, 1, " in"), (1, 3, " Mombasa"), (3, 4, " today")]


def test_the_sound_has_the_last_word(respell):
    assert written(respell("We met in Kampalla.", doubt=4)) == "We met in Kampala."
    assert written(respell("We met in Kampalla.", doubt=9)) == "We met in Kampalla."
    assert written(respell("We met in Gampala.", doubt=4)) == "We met in Gampala."


@pytest.mark.parametrize(
    "text",
    [
        "We flew to Mr. Osako.",
        "We believe in Anna Lisben.",
        "We asked Bolivio about it.",
        "Kanadi told us so.",
        "The goal was scored by Manilo.",
        "We flew home. I wrote to Panamo.",
        "We are in Panamo's kitchen.",
        "We shop in Costco.",
        "We met in Farthingale.",
        "in kampalla",
    ],
)
def test_people_and_words_that_may_be_right_are_left_alone(respell, text):
    assert written(respell(text, doubt=0)) == text


def test_the_shows_own_names_come_first(respell):
    names = ["Ottoline Brackwater", "Kampalla"]
    assert written(respell("Mrs Breckwater left Kampalla.", expected=names)) == "Mrs Brackwater left Kampalla."


def test_a_name_is_spelt_as_the_language_has_it(respell):
    assert written(respell("Wir fahren nach Lisabonn.", language="de")) == "Wir fahren nach Lissabon."
