"""Noun phrases that say what someone or something is: "a former judge who now keeps bees".

The patterns are over the letters of `tagging`, and these too: Q a word of a person's name, R a role noun, H a noun for
an organisation, L a preposition that can join a noun to its complement, and T a form of address.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from sidecue_analysis.extraction.people import is_role
from sidecue_analysis.extraction.statements import clause_end, stands_alone
from sidecue_analysis.extraction.tagging import Tagged, Word
from sidecue_analysis.lang import Language

LONGEST = 24
"""In words, with any clause that follows the noun."""

_MODIFIER = "[APN9RHSQ]"
_GROUP = rf"D?(?:{_MODIFIER}|(?<=[AP])C(?=[AP])){{0,7}}[NPRHQ9](?![NPRHQS])"
_COMPLEMENT = rf"[OL]{_GROUP}(?:CO?{_GROUP}(?=[,.OL-]|$))?"


class Descriptor(NamedTuple):
    """The words `first:last`. The phrase itself ends at `core`, and what follows is a clause that belongs to it."""

    first: int
    head: int
    core: int
    last: int


class Grammar(NamedTuple):
    after: re.Pattern[str]
    """A phrase that starts at a given word."""
    before: re.Pattern[str]
    """A phrase that ends at a given word."""


@cache
def grammar(language: Language, heads: str) -> Grammar:
    """Return the patterns for a phrase whose noun has one of these tags."""
    if language.head_first:
        first, second = (f"[A9]{{0,2}}{head}[ANPRH]{{0,3}}" for head in (f"(?P<head>[{heads}])", f"[{heads}]"))
    else:
        modifiers = rf"(?:B(?=A)|{_MODIFIER}|(?<=A)[C,](?=A)|(?<=[PH])O(?=P+[NR]*R)|(?<=N)C(?=[NRH]{{1,2}}R)){{0,7}}"
        first, second = (f"{modifiers}{head}" for head in (f"(?P<head>[{heads}])", f"[{heads}]"))
    whole = rf"(?![NPRHSQ])(?:{_COMPLEMENT}){{0,4}}"
    # Several roles may be listed, but "a lake and a hill" are two things.
    more = rf"(?:(?:,?C|,(?=[^,.]*,?C))D?{second}{whole}){{0,2}}" if heads == "R" else ""
    before = re.compile(f"[DM]?(?:{second}C)?{first}(?:{_COMPLEMENT}){{0,3}}")
    return Grammar(re.compile(f"D?{first}{whole}{more}"), before)


def overlay(sentence: Tagged, people: list[tuple[int, int]]) -> str:
    """Return the sentence's tags with the finer letters."""
    language = sentence.text.language
    table, tags = language.table("roles"), list(sentence.tags)
    nominal = "NPAV" if language.head_first else "NPA"  # With no tagger, "guide" may have been taken for a verb.
    links, before_roles, most, address = map(table.words, ("links", "before_roles", "most", "address"))
    nouns = table.words("also_nouns")
    for index, word in enumerate(sentence.words):
        if word.key in nouns and word.capitalised and tags[index + 1 : index + 2] == ["P"]:
            tags[index] = "P"
        elif tags[index] == "I" and word.key in links:
            tags[index] = "L"
        elif word.key in before_roles and is_role(language, sentence.key(index + 1)):
            tags[index] = "A"
        elif word.key in most and re.match("[DS]D[AG]", sentence.tags[max(index - 1, 0) :]):
            tags[index : index + 2] = "AA"
        elif word.key in address and sentence.key(index - 1) == "first" and word.capitalised:
            tags[index] = "R"
        elif word.key in address and tags[index + 1 : index + 2] == ["P"] and not _is_short(word, language):
            tags[index] = "T"
        elif (tags[index] in nominal or (tags[index] == "V" and _is_doer(sentence, index))) and _names_role(
            sentence, tags, index
        ):
            tags[index] = "R"
        elif tags[index] == "N" and _is_body(language, word.head):
            tags[index] = "H"
        if (
            tags[index] == "R"
            and tags[index - 1 : index] in (["V"], ["G"])
            and sentence.key(index - 1) in table.words("leading")
        ):
            tags[index - 1] = "A"
    for first, last in people:
        tags[first:last] = "Q" * (last - first)
    return "".join(tags)


@lru_cache(maxsize=20_000)
def _is_body(language: Language, key: str) -> bool:
    return bool(language.table("roles").pattern("organisation").fullmatch(key))


def _is_doer(sentence: Tagged, index: int) -> bool:
    """As "officer" is in "fisheries officer Ada Okafor", where it is taken for a verb."""
    return sentence.tags[index : index + 2] == "VP" and sentence.key(index).endswith(("er", "or"))


def _is_short(word: Word, language: Language) -> bool:
    """As "Gov." is, which says what "Governor" does."""
    return word.text.rstrip(".") in language.table("roles").data.get("abbreviated", ())


def _names_role(sentence: Tagged, tags: list[str], index: int) -> bool:
    """Not so for "general" in "a general strike"."""
    language, key = sentence.text.language, sentence.key(index)
    if key in language.table("roles").words("after_roles") and tags[index - 1 : index] == ["R"]:
        return True
    if _is_short(sentence.words[index], language):
        return tags[index + 1 : index + 2] == ["P"]
    return is_role(language, key) and (tags[index] != "A" or tags[index + 1 : index + 2] != ["N"])


def starting_at(sentence: Tagged, tags: str, first: int, heads: str) -> Descriptor | None:
    """Return the phrase that starts at a word, with the clause after it if that is short and stands alone."""
    match = grammar(sentence.text.language, heads).after.match(tags, first)
    if not match or _is_subject(sentence.tags, match.end()):
        return None
    core, listed = match.end(), sentence.text.language.table("roles").words
    while core > match.end("head") and not is_plain(sentence, first, core):
        core = max(match.end("head"), *(tags.rfind(tag, first, core) for tag in "OLC"))
        core -= tags[core - 1] == ","
    if not is_plain(sentence, first, core):
        return None
    # After a complement, a participle may describe that or anything before it.
    loose = heads == "R" and core > match.end("head") and sentence.tags[core : core + 1] in ("G", "A")
    loose = loose and sentence.key(core) not in listed("qualifying")
    loose = loose or (heads == "R" and sentence.key(core) in listed("circumstances"))
    last = _with_clause(sentence, first, core) if core == match.end() and not loose else core
    restricted = sentence.has(listed("restrictive"), first, core)
    if restricted and not re.match("$|[,.-]", sentence.tags[last + (sentence.key(last) in listed("days")) :]):
        return None
    return Descriptor(first, match.start("head"), core, last)


def is_plain(sentence: Tagged, first: int, last: int) -> bool:
    """Return whether a phrase is free of words such as "this" and "my"."""
    language = sentence.text.language
    return not sentence.has(language.table("statements").words("deictic") | language.words("personal"), first, last)


def _is_subject(tags: str, end: int) -> bool:
    """Whether a verb follows, as in "According to Ada, the mayor of Leeds is wrong"."""
    return re.compile("[^,.WC-]*?(?<!I)[VX]").match(tags, end) is not None


def _with_clause(sentence: Tagged, first: int, core: int) -> int:
    tags = sentence.tags
    relatives = sentence.text.language.table("statements").words("relatives")
    opening = core + (tags[core : core + 2] == ",W" and sentence.text.language.capitalises_nouns)
    relative = tags[opening : opening + 1] == "W" and sentence.key(opening) in relatives
    if not relative and not re.match("B?[GA]|I", tags[opening:]):
        return core
    last = clause_end(sentence, opening)
    if (
        last
        and sentence.key(last - 1) in sentence.text.language.table("statements").words("here")
        and tags[last - 2] in "NP"
    ):
        last -= 1
    if last and last - first <= LONGEST and stands_alone(sentence, opening + relative, last, has_antecedent=True):
        return last
    return core
