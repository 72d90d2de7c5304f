import pytest

from sidecue_analysis.text.lexicon import lexicon
from sidecue_analysis.text.tokens import tokenize


def test_tokens():
    text = "Kenya’s U.S.-made 1,200.5 O'Brien don't l'Italie"
    tokens = tokenize(text)
    assert [token.lower for token in tokens] == [
        "kenya",
        "'s",
        "u.s.",
        "made",
        "1,200.5",
        "o'brien",
        "don't",
        "l'",
        "italie",
    ]
    assert "".join(token.gap + text[token.begin : token.end] for token in tokens) == text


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
    words = lexicon(language)
    assert [word for word in f"{ordinary} {names}".split() if words.is_ordinary(word)] == ordinary.split()


def test_frequency_and_lemma():
    words = lexicon("en")
    assert words.zipf("the") > words.zipf("harbour") > words.zipf("xqzv") == 0
    assert words.lemma("boats") == "boat"
