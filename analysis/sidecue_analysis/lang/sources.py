"""Word lists from our dependencies. Each loads once, when it is first needed."""

import importlib
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from pathlib import Path

# Faker's lists for a country hold its commonest names. Its general English list has thousands of rare ones.
_HOME = {"en": ("en_GB",), "de": ("de_DE",), "es": ("es_ES",), "fr": ("fr_FR", "fr_CA", "fr_CH")}
_ABROAD = ("en", "en_IE", "en_IN", "en_KE", "en_NG", "en_NZ", "en_PK", "es_MX", "it_IT", "nl_NL", "pt_BR", "sv_SE")


def frequency_languages() -> list[str]:
    import wordfreq

    return sorted(wordfreq.available_languages("small"))


@cache
def frequencies(language: str, size: str, floor: float) -> dict[str, float]:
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
def personal_names(part: str, language: str | None) -> frozenset[str]:
    """Lower-case "first_names" or "last_names": those common among a language's speakers, or all that we know."""
    locales = ("en_US", *(_HOME.get(language, ()) if language else chain(_ABROAD, *_HOME.values())))
    providers = (importlib.import_module(f"faker.providers.person.{locale}").Provider for locale in locales)
    return frozenset(name.lower() for provider in providers for name in getattr(provider, part))


@cache
def name_weights(part: str) -> dict[str, float]:
    """Each of the commonest American "first_names" or "last_names", with its share of those who bear any of them."""
    weights = getattr(importlib.import_module("faker.providers.person.en_US").Provider, part)
    total = sum(weights.values())
    return {name.lower(): weight / total for name, weight in weights.items()}
