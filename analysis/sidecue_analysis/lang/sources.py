"""The extracts of word lists that `CREDITS.md` describes. Each loads when first needed."""

import gzip
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec

_FOLDER = Path(__file__).parent


def frequency_languages() -> list[str]:
    return sorted(path.name.partition(".")[0] for path in (_FOLDER / "frequencies").glob("*.txt.gz"))


@cache
def frequencies(language: str, floor: float) -> dict[str, float]:
    """Return case-folded words and their Zipf frequency, down to `floor` or as far as the language's list goes."""
    return {word: zipf for zipf, words in _bands(language, floor) for word in words.split()}


def is_as_common(language: str, word: str, zipf: float) -> bool:
    """Return whether a word has at least that frequency, and at least 3. For a few words this beats `frequencies`."""
    spaced = f" {word} "
    return any(spaced in words for band, words in _bands(language, 3.0) if band >= zipf)


@cache
def _bands(language: str, floor: float) -> list[tuple[float, str]]:
    """Each frequency with its words, between spaces. A file has its credit, then one band a line, the highest first."""
    path = _FOLDER / "frequencies" / f"{language}.txt.gz"
    if not path.is_file():
        return []
    with gzip.open(path) as file:
        next(file)
        rows = (line.decode().rstrip().partition(" ") for line in file)
        return list(takewhile(lambda band: band[0] >= floor, ((float(zipf), f" {words} ") for zipf, _, words in rows)))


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
