import re
from pathlib import Path

import pytest

from sidecue_analysis import lang
from sidecue_analysis.lang import LANGUAGES, get_language

TABLES = sorted(path.stem for path in (Path(lang.__file__).parent / "en").glob("*.toml"))


def blanks(phrases):
    return {key: set(re.findall(r"\{(\w+)", text)) for key, text in phrases.items()}


def test_a_folder_is_all_that_registers_a_language():
    assert LANGUAGES == ("en", "de", "es", "fr", "it")
    assert [get_language(code).name for code in ("de", "it")] == ["German", "Italian"]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("name", TABLES)
def test_a_table_has_the_english_phrases_and_only_english_lists(code, name):
    english, table = get_language("en").table(name).data, get_language(code).table(name)
    if table.data:
        assert blanks(table.data.get("phrases", {})) == blanks(english.get("phrases", {}))
    for section, read in (("words", table.words), ("patterns", table.pattern)):
        assert table.data.get(section, {}).keys() <= english.get(section, {}).keys()
        for key in english.get(section, ()):
            read(key)


def test_lists_include_other_lists_and_match_without_accents():
    french = get_language("fr")
    assert {"le", "une", "mon", "chaque"} <= french.words("determiners")
    assert {"été", "ete"} <= french.words("auxiliaries")


def test_a_language_without_a_folder_has_empty_lists_but_a_misspelt_list_is_an_error():
    portuguese = get_language("pt")
    assert not portuguese.words("articles")
    assert not portuguese.pattern("says").search("said")
    assert portuguese.stem("barcos") == portuguese.stem("barco")
    with pytest.raises(KeyError, match="artikles"):
        portuguese.words("artikles")


@pytest.mark.parametrize("change", [str, str.upper, str.lower])
def test_italian_is_detected_and_linked(read_places, change):
    read_places.check(
        "La nave parte da [Genova|Italy] e arriva negli [Stati Uniti], dove il vino dell'[Italia] è molto amato.",
        change,
    )
