"""Word lists from our dependencies, and the extracts that `CREDITS.md` describes. Each loads when first needed."""

import gzip
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

_FOLDER = Path(__file__).parent


def _frequency_files(size: str) -> dict[str, Path]:
    """Found without importing wordfreq, which would take longer than reading them."""
    spec = find_spec("wordfreq")
    folder = Path(spec.origin if spec and spec.origin else "wordfreq").with_name("data")
    return {path.name.split(".")[0].removeprefix(f"{size}_"): path for path in folder.glob(f"{size}_*.msgpack.gz")}


def frequency_languages() -> list[str]:
    return sorted(_frequency_files("small"))


@cache
def frequencies(language: str, size: str, floor: float) -> dict[str, float]:
    """Return case-folded words and their Zipf frequency, down to `floor`. `size` is wordfreq's "small" or "large"."""
    path = _frequency_files(size).get(language) or _frequency_files("small").get(language)
    # After a header, list n has the words whose frequency is n centibels below 1.
    lists = msgspec.msgpack.decode(gzip.decompress(path.read_bytes()), type=list[msgspec.Raw])[1:] if path else []
    table: dict[str, float] = {}
    for centibels, words in enumerate(lists[: round((9 - floor) * 100) + 1]):
        table.update(dict.fromkeys(msgspec.msgpack.decode(words), 9 - centibels / 100))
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
