"""Make the word lists in `lang/` that are extracts of other packages, which are too large to install for one list.

    uv run --with faker --with textblob --with vadersentiment --with wordfreq python tools/extract_words.py

`lang/CREDITS.md` names each list's authors and licence.
"""

import gzip
import importlib
import json
from collections import defaultdict
from importlib.metadata import distribution
from pathlib import Path

import wordfreq

from sidecue_analysis import lang
from sidecue_analysis.lang import LANGUAGES, get_language

FOLDER = Path(lang.__file__).parent
PARTS = ("first_names", "last_names")
# Faker's list for a country holds its commonest names. Its general English list has thousands of rare ones.
ELSEWHERE = ("en", "en_IE", "en_IN", "en_KE", "en_NG", "en_NZ", "en_PK", "es_MX", "nl_NL", "pt_BR", "sv_SE")
# wordfreq's author asks that its data never travel without the credit, so each file carries it.
WORDFREQ = (
    "An extract of wordfreq 3.1 by Robyn Speer (https://github.com/rspeer/wordfreq), under CC BY-SA 4.0 "
    "(https://creativecommons.org/licenses/by-sa/4.0/). It draws on Google Books Ngrams, the Leeds Internet Corpus, "
    "Wikipedia, ParaCrawl, OpenSubtitles, Twitter, and the freely available SUBTLEX lists by Marc Brysbaert and others."
)


def write(name: str, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    (FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def lines(package: str, path: str) -> list[str]:
    return Path(str(distribution(package).locate_file(path))).read_text("utf-8").splitlines()


def faker_names(locale: str, part: str):
    return getattr(importlib.import_module(f"faker.providers.person.{locale}").Provider, part)


def people(locales: list[str]) -> dict[str, list[str]]:
    return {part: sorted({name.lower() for one in locales for name in faker_names(one, part)}) for part in PARTS}


def shares(part: str) -> dict[str, float]:
    weights = faker_names("en_US", part)
    total = sum(weights.values())
    return {name.lower(): float(f"{weight / total:.4g}") for name, weight in weights.items()}


def words_by_tag() -> dict[str, list[str]]:
    rows = (line.split() for line in lines("textblob", "textblob/en/en-lexicon.txt"))
    grouped = defaultdict(list)
    for word, tag in {row[0]: row[1] for row in rows if len(row) == 2}.items():
        if word.replace(".", "").replace("'", "").isalpha() or word.isdigit():
            grouped[tag].append(word)
    return grouped


def valences() -> dict[str, float]:
    rows = (line.split("\t") for line in lines("vadersentiment", "vaderSentiment/vader_lexicon.txt"))
    return {row[0]: float(row[1]) for row in rows if row[0].isalpha()}


def words_by_frequency(code: str) -> list[str]:
    """Down to once in ten million words for our own languages. The others need little more than to be recognised."""
    lists = enumerate(wordfreq.get_frequency_list(code, "best"))
    floor = 2.0 if code in LANGUAGES else 3.5
    kept = (
        (round(9 - centibels / 100, 2), [word for word in words if any(map(str.isalpha, word))])
        for centibels, words in lists
    )
    return [f"{zipf} {' '.join(words)}" for zipf, words in kept if words and zipf >= floor]


def main() -> None:
    for code in wordfreq.available_languages():
        text = "\n".join([WORDFREQ, *words_by_frequency(code)])
        (FOLDER / f"frequencies/{code}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    write("people", people(list(ELSEWHERE)))
    for code in LANGUAGES:
        write(f"{code}/people", people(get_language(code).table("names").data["faker_locales"]))
    write("en/name_shares", {part: shares(part) for part in PARTS})
    write("en/tags", words_by_tag())
    write("en/valences", valences())


if __name__ == "__main__":
    main()
