import pytest

from sidecue_analysis.lang import get_language
from sidecue_analysis.text import sentence_case

takes_article = get_language("en").takes_article


@pytest.mark.parametrize(
    ("language", "code", "name", "expected"),
    [
        ("en", "KE", "Kenya", "Kenya|of Kenya|in Kenya"),
        ("en", "NL", "Netherlands", "the Netherlands|of the Netherlands|in the Netherlands"),
        ("en", "FO", "Faroe Islands", "the Faroe Islands|of the Faroe Islands|in the Faroe Islands"),
        ("de", "KE", "Kenia", "Kenia|von Kenia|in Kenia"),
        ("de", "CH", "Schweiz", "die Schweiz|der Schweiz|in der Schweiz"),
        ("de", "IQ", "Irak", "der Irak|des Irak|im Irak"),
        ("de", "NL", "Niederlande", "die Niederlande|der Niederlande|in den Niederlanden"),
        ("de", "PH", "Philippinen", "die Philippinen|der Philippinen|auf den Philippinen"),
        (
            "de",
            "US",
            "Vereinigte Staaten",
            "die Vereinigten Staaten|der Vereinigten Staaten|in den Vereinigten Staaten",
        ),
        (
            "de",
            "GB",
            "Vereinigtes Königreich",
            "das Vereinigte Königreich|des Vereinigten Königreichs|im Vereinigten Königreich",
        ),
        ("es", "GB", "Reino Unido", "el Reino Unido|del Reino Unido|en el Reino Unido"),
        ("es", "SV", "El Salvador", "El Salvador|de El Salvador|en El Salvador"),
        ("fr", "KE", "Kenya", "le Kenya|du Kenya|au Kenya"),
        ("fr", "MX", "Mexique", "le Mexique|du Mexique|au Mexique"),
        ("fr", "KR", "Corée du Sud", "la Corée du Sud|de la Corée du Sud|en Corée du Sud"),
        ("fr", "EG", "Égypte", "l’Égypte|de l’Égypte|en Égypte"),
        ("fr", "NL", "Pays-Bas", "les Pays-Bas|des Pays-Bas|aux Pays-Bas"),
        ("fr", "CU", "Cuba", "Cuba|de Cuba|à Cuba"),
        ("fr", "HT", "Haïti", "Haïti|d’Haïti|en Haïti"),
        ("it", "FR", "Francia", "la Francia|della Francia|in Francia"),
        ("it", "KE", "Kenya", "il Kenya|del Kenya|in Kenya"),
        ("it", "EG", "Egitto", "l’Egitto|dell’Egitto|in Egitto"),
        ("it", "YE", "Yemen", "lo Yemen|dello Yemen|in Yemen"),
        ("it", "US", "Stati Uniti", "gli Stati Uniti|degli Stati Uniti|negli Stati Uniti"),
        ("it", "PH", "Filippine", "le Filippine|delle Filippine|nelle Filippine"),
        ("it", "GB", "Regno Unito", "il Regno Unito|del Regno Unito|nel Regno Unito"),
        ("it", "CU", "Cuba", "Cuba|di Cuba|a Cuba"),
        ("it", None, "Il Cairo", "Il Cairo|del Cairo|al Cairo"),
        ("fr", None, "Le Caire", "Le Caire|du Caire|au Caire"),
        ("fr", None, "Édith Piaf", "Édith Piaf|d’Édith Piaf|à Édith Piaf"),
    ],
)
def test_names_take_their_articles_and_prepositions(language, code, name, expected):
    found = get_language(language).forms(name, country=code)
    assert "|".join(found[form] for form in ("the", "of", "in")) == expected


def test_an_organisations_article_follows_its_encyclopedia_entry_or_else_its_form():
    assert takes_article("BBC", "The BBC is a broadcaster.")
    assert not takes_article("National Geographic", "National Geographic is a magazine.")
    assert takes_article("University of Oslo", "")
    assert not takes_article("Oslo University", "")


def test_a_sentence_starts_with_a_capital_unless_a_name_forbids_it():
    assert [sentence_case(text) for text in ("a town", "eBay was", "l’Iran")] == ["A town", "eBay was", "L’Iran"]
