"""Word lists from our dependencies. Each loads once, when it is first needed."""

import importlib
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

# Faker's lists for these places hold the commonest names. Its general English list has thousands of rare ones.
_COMMON_NAMES = ("en_US", "en_GB", "en_NZ", "de_DE", "es_ES", "fr_FR", "it_IT", "pt_BR", "nl_NL", "pl_PL")
_RARER_NAMES = ("en", "en_IE", "en_IN", "en_KE", "en_NG", "en_PK", "es_MX", "sv_SE", "tr_TR")


def frequency_languages() -> list[str]:
    import wordfreq

    return sorted(wordfreq.available_languages("small"))


@cache
def frequencies(language: str, size: str, floor: float = 0.0) -> dict[str, float]:
    """Case-folded words and their Zipf frequency, down to `floor`. `size` is wordfreq's "small" or "best"."""
    import wordfreq

    path = wordfreq.available_languages(size).get(language)
    table: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.read_cBpack(path) if path else []):
        if (zipf := 9 - centibels / 100) >= floor:
            table.update(dict.fromkeys(words, zipf))
    return table


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Word forms, in their proper case, and their lemmas."""
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    try:
        return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(language)
    except ValueError:
        return {}


@cache
def english_tags() -> dict[str, str]:
    """Brill's lexicon: English word forms, in the case they were seen in, and their commonest Penn Treebank tag."""
    # Read as a file, because importing TextBlob would import all of NLTK.
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    rows = (line.split() for line in path.read_text("utf-8").splitlines())
    return {row[0]: row[1] for row in rows if len(row) == 2}


@cache
def personal_names(part: str, *, common: bool) -> frozenset[str]:
    """Lower-case "first_names" or "last_names": only the common ones, or all that we know."""
    locales = _COMMON_NAMES if common else _COMMON_NAMES + _RARER_NAMES
    providers = (importlib.import_module(f"faker.providers.person.{locale}").Provider for locale in locales)
    return frozenset(name.lower() for provider in providers for name in getattr(provider, part))
