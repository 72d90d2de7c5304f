import pytest


def dates(show):
    return [(show.text[span.begin : span.end], span.features["value"]) for span in show.document.layers["dates"].spans]


@pytest.mark.parametrize(
    ("language", "text", "said", "value"),
    [
        ("en", "The bridge opened in 1932.", "1932", "1932"),
        ("en", "In 1932 workers finished it.", "1932", "1932"),
        ("en", "It was March of 2013.", "March of 2013", "2013-03"),
        ("en", "On January 11th, 2013, it snowed.", "January 11th, 2013", "2013-01-11"),
        ("en", "They met on the 3rd of May 1969.", "3rd of May 1969", "1969-05-03"),
        ("en", "They landed in nineteen sixty-nine.", "nineteen sixty-nine", "1969"),
        ("en", "The file says 2013-01-11.", "2013-01-11", "2013-01-11"),
        ("de", "Die Mauer fiel am 9. November 1989.", "9. November 1989", "1989-11-09"),
        ("de", "Der Zoo wurde 1878 gegründet.", "1878", "1878"),
        ("de", "Das war am 3.10.1990 in Berlin.", "3.10.1990", "1990-10-03"),
        ("es", "Llegó el 12 de octubre de 1492.", "12 de octubre de 1492", "1492-10-12"),
        ("fr", "La tour ouvre le 1er août 1889.", "1er août 1889", "1889-08-01"),
    ],
)
def test_dates_are_found_to_their_precision(spoken, language, text, said, value):
    assert dates(spoken(text, language)) == [(said, value)]


@pytest.mark.parametrize(
    "text",
    [
        "She won the 1500 metres.",
        "It costs $1999 today.",
        "We are in room 1204 now.",
        "About 2000 people came.",
        "The tomb was built in 1200 BC.",
        "It rose by thousands and thousands.",
    ],
)
def test_other_figures_are_not_years(spoken, text):
    assert dates(spoken(text)) == []
