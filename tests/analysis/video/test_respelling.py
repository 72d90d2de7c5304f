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
        ("We left “Kampalla’s” market for Kito.", "We left “Kampala’s” market for Quito."),
        ("It rained. Inlisben, it never stopped.", "It rained. In Lisbon, it never stopped."),
        ("They met in Mombe Assa today.", "They met in Mombasa today."),
    ],
)
def test_an_unknown_name_becomes_the_known_one_that_sounds_like_it(respell, heard, said):
    assert written(respell(heard)) == said


def test_a_name_that_is_split_or_joined_keeps_its_time(respell):
    assert respell("Inlisben we met") == [(0, 0.5, " In"), (0.5, 1, " Lisbon"), (1, 2, " we"), (2, 3, " met")]
    assert respell("to Mombe Assa today") == [(0, 1, " to"), (1, 3, " Mombasa"), (3, 4, " today")]


def test_the_sound_has_the_last_word(respell):
    assert written(respell("We left Kampalla.", doubt=9)) == "We left Kampalla."
    assert written(respell("We left Gampala.", doubt=4)) == "We left Gampala."


@pytest.mark.parametrize(
    "text", ["We asked Mr. Osako.", "We asked Anna Lisben.", "We shop at Costco.", "We left Farthingale.", "a kampalla"]
)
def test_people_and_words_that_may_be_right_are_left_alone(respell, text):
    assert written(respell(text, doubt=0)) == text


def test_the_shows_own_names_come_first(respell):
    names = ["Ottoline Brackwater", "Kampalla"]
    assert written(respell("Mrs Breckwater left Kampalla.", expected=names)) == "Mrs Brackwater left Kampalla."


def test_a_name_is_spelt_as_the_language_has_it(respell):
    assert written(respell("Wir fahren nach Lisabonn.", language="de")) == "Wir fahren nach Lissabon."
