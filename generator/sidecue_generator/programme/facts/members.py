"""Answers that belong to a small set, such as the planets or the metals, whose other members are the wrong options."""

from collections.abc import Iterator
from functools import cache

from sidecue_analysis.lang import Table, fold
from sidecue_analysis.text import Token
from sidecue_generator.programme.facts.fact import Fact, is_listed
from sidecue_generator.programme.script import STORY_REACH, Script
from sidecue_generator.programme.statements import Statement

_OFTEN = 3
"""A story that says a word this often is about it, and anybody could guess it."""


def member_facts(script: Script, statement: Statement) -> Iterator[Fact]:
    sets = _sets(script.table)
    for word in script.text.words(*statement.range):
        for kind, members in sets.get(word.text, ()):
            if script.says(kind, *statement.range) and _stands_out(script, word):
                others = _others(script, word, members)
                yield Fact(statement=statement, begin=word.begin, end=word.end, sort="member", kind=kind, others=others)


def _others(script: Script, word: Token, members: tuple[str, ...]) -> tuple[str, ...]:
    """Those that the story does not mention, and that fit the article before the word."""
    near = script.stems(word.begin - STORY_REACH, word.end + STORY_REACH)
    others = [one for one in members if script.language.stem(fold(one)) not in near and one != word.text]
    if any(one.key in script.language.words("indefinite") for one in script.text.words(word.begin - 3, word.begin)):
        others = [one for one in others if (fold(one)[0] in "aeiou") == (word.key[0] in "aeiou")]
    return tuple(others)


def _stands_out(script: Script, word: Token) -> bool:
    """It is no part of a list, a longer word or a name, other than one such as "Yale University"."""
    name = script.names.at(word.begin)
    if name and not script.stems(name.begin, name.end) - {word.stem} <= script.heads:
        return False
    joined = "-" in word.gap or script.text.text[word.end : word.end + 1] == "-"
    is_seldom = script.mentions_near(word.stem, word.begin) <= _OFTEN
    return is_seldom and not (joined or is_listed(script, word.begin, word.end))


@cache
def _sets(table: Table) -> dict[str, list[tuple[str, tuple[str, ...]]]]:
    """For each word, the name and the members of each set that has it."""
    found: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
    for kind, sets in table.data["sets"].items():
        for members in map(str.split, sets):
            for member in members:
                found.setdefault(member, []).append((kind, tuple(members)))
    return found
