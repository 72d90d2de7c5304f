"""The closed classes of words in each language, and the words that tell what kind of name stands next to them."""

import tomllib
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "de", "es", "fr")
_FOLDER = Path(__file__).with_name("words")


@dataclass(frozen=True)
class Grammar:
    """Sets of lower-case words. `words/en.toml` explains each."""

    determiners: frozenset[str]
    articles: frozenset[str]
    indefinite: frozenset[str]
    possessives: frozenset[str]
    pronouns: frozenset[str]
    auxiliaries: frozenset[str]
    conjunctions: frozenset[str]
    locatives: frozenset[str]
    directions: frozenset[str]
    of: frozenset[str]
    other_function: frozenset[str]
    interjections: frozenset[str]
    abbreviations: frozenset[str]
    calendar: frozenset[str]
    particles: frozenset[str]
    honorifics: frozenset[str]
    offices: frozenset[str]
    loose_offices: frozenset[str]
    private_roles: frozenset[str]
    relatives: frozenset[str]
    own: frozenset[str]
    language_cues: frozenset[str]
    greetings: frozenset[str]
    naming: frozenset[str]
    person_verbs: frozenset[str]
    travel: frozenset[str]
    compass: frozenset[str]
    settlements: frozenset[str]
    small_settlements: frozenset[str]
    regions: frozenset[str]
    rivers: frozenset[str]
    waters: frozenset[str]
    kitchen: frozenset[str]
    business: frozenset[str]
    statecraft: frozenset[str]
    name_openers: frozenset[str]
    named_after: frozenset[str]
    club_words: frozenset[str]
    civic: frozenset[str]
    place_heads: frozenset[str]
    organisation_heads: frozenset[str]
    national_heads: frozenset[str]
    event_heads: frozenset[str]
    work_cues: frozenset[str]
    academic: frozenset[str]
    sport_cues: frozenset[str]
    sports: frozenset[str]
    fixtures: frozenset[str]
    set_phrases: frozenset[str]


@cache
def grammar(language: str) -> Grammar:
    """The words of a language. One that has no file of its own has only those that all languages share."""
    names = ["all", language] if language in LANGUAGES else ["all"]
    tables = [tomllib.loads((_FOLDER / f"{name}.toml").read_text("utf-8")) for name in names]
    return Grammar(
        *(frozenset(word for table in tables for word in table.get(f.name, "").split()) for f in fields(Grammar))
    )
