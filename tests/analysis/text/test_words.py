import pytest

from sidecue_analysis.lang import get_language
from sidecue_analysis.text import tokenize


def test_tokens():
    text = "Kenya’s U.S.-made 1,200.5 O'Brien, don't l'Italie!"
    tokens = tokenize(text, get_language("en"))
    assert " ".join(token.lower for token in tokens) == "kenya 's u.s. made 1,200.5 o'brien , don't l' italie !"
    assert "".join(token.gap + token.text for token in tokens if token.is_word) == text[:-1]


@pytest.mark.parametrize(
    ("language", "ordinary", "names"),
    [
        ("en", "nice turkey reading podcast", "london wales japan obama"),
        ("de", "haus essen regierung klimaschutzgesetz", "berlin münchen deutschland"),
        ("es", "lima mesa", "madrid parís"),
        ("fr", "tours orange", "paris lyon"),
    ],
)
def test_common_words_are_told_from_names(language, ordinary, names):
    words = get_language(language).lexicon
    assert [word for word in f"{ordinary} {names}".split() if words.is_ordinary(word)] == ordinary.split()


def test_frequency_and_lemma():
    words = get_language("en").lexicon
    assert words.zipf("the") > words.zipf("harbour") > words.zipf("xqzv") == 0
    assert words.lemma("boats") == "boat"
