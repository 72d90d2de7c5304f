"""Word lists from our dependencies, and the extracts that `CREDITS.md` describes. Each loads when first needed."""

import gzip
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

_FOLDER = Path(__file__).parent


def frequency_languages() -> list[str]:
    return sorted(path.name.partition(".")[0] for path in (_FOLDER / "frequencies").glob("*.json.gz"))


@cache
def frequencies(language: str, floor: float) -> dict[str, float]:
    """Return case-folded words and their Zipf frequency, down to `floor` or as far as the language's list goes."""
    lists = ((float(zipf), words) for zipf, words in extract("frequencies", language).get("words", {}).items())
    return {word: zipf for zipf, words in lists if zipf >= floor for word in words.split()}


@cache
def dictionary(language: str) -> Mapping[str, str]:
    """Word forms, in their proper case, and their lemmas."""
    from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

    try:
        return LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(language)
    except ValueError:
        return {}


@cache
def extract(folder: str, name: str) -> dict[str, Any]:
    """Return a list that `tools/extract_words.py` made. It is empty for a language that has none."""
    path = _FOLDER / folder / f"{name}.json.gz"
    return msgspec.json.decode(gzip.decompress(path.read_bytes()), type=dict[str, Any]) if path.is_file() else {}


@cache
def personal_names(part: str, language: str | None) -> frozenset[str]:
    """Return lower-case "first_names" or "last_names": those common among a language's speakers, or all that we know.

    American names are familiar in every language.
    """
    folders = [language] if language else ["", *(path.parent.name for path in _FOLDER.glob("*/people.json.gz"))]
    lists = (extract(folder, "people").get(part, ()) for folder in folders)
    return frozenset(extract("en", "name_shares")[part]).union(*lists)
