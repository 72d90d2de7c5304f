import pytest

from sidecue_generator.opening import opening

LONG = "a harbour town that lies at the mouth of a slow brown river in the north"


@pytest.mark.parametrize(
    ("abstract", "language", "expected"),
    [
        (f"Orm (/ɔːm/ (listen); Norse: Ormr) is {LONG}. It is old.", "en", f"Orm is {LONG}."),
        (
            f"St. Orm, named by J. R. Smith Jr. Esq, is {LONG}. It is old.",
            "en",
            f"St. Orm, named by J. R. Smith Jr. Esq, is {LONG}.",
        ),
        ("Orm is a town. It is old. It is wet.", "en", "Orm is a town. It is old."),
        (
            f"Orm wurde am 3. Mai gegründet und ist {LONG}. Es regnet.",
            "de",
            f"Orm wurde am 3. Mai gegründet und ist {LONG}.",
        ),
        (f"Orm [1] is {LONG} of the U.S.", "en", f"Orm is {LONG} of the U.S."),
        (f"Orm is {', '.join([LONG] * 4)}.", "en", None),
        ("", "en", None),
    ],
)
def test_the_opening_is_whole_sentences_without_brackets(abstract, language, expected):
    assert opening(abstract, language) == expected
