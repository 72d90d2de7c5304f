import pytest

from sidecue_analysis.lang import get_language
from sidecue_analysis.text import Text, find_numbers


@pytest.mark.parametrize(
    ("code", "said", "values"),
    [
        ("en", "two thousand and twenty-one, then nineteen sixty-nine", "2021 19 69"),
        ("en", "twelve hundred and five, a hundred and ten thousand", "1205 110000"),
        ("en", "one two three and four", "1 2 3 4"),
        ("en", "three point one four million, 1,200.5", "3.14 1200.5"),
        ("en", "the twenty-first tenant is often tense", ""),
        ("de", "neunzehnhundertneunundsechzig oder zweitausendeins, ein Hund, 12.000,5", "1969 2001 12000.5"),
        ("de", "dreißig Einsätze, achten und zweifeln", "30"),
        ("es", "mil novecientos sesenta y nueve, veintidós, una casa", "1969 22"),
        ("fr", "quatre-vingt-dix-sept, soixante et onze, deux cent vingt et un, 12 000", "97 71 221 12000"),
        ("it", "milleottocentoventuno, centottanta, ventitré, duemila", "1821 180 23 2000"),
        ("pt", "vinte 20", "20"),
    ],
)
def test_numbers_in_words_and_figures(code, said, values):
    text = Text(said, get_language(code))
    assert [str(number.value) for number in find_numbers(text, text.tokens(0, len(said)))] == values.split()
