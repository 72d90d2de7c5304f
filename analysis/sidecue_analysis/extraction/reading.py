"""Roles that the rules miss, as the local writer words them. English only.

A role is kept only if its words are the programme's and nobody else's, and the reader finds that it is this person's.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sidecue_analysis.extraction.cast import Cast, Given, Member, Mention
from sidecue_analysis.extraction.people import is_vague
from sidecue_analysis.extraction.role_phrases import Found
from sidecue_analysis.lang import fold
from sidecue_analysis.models import Reader, Writer, prompts
from sidecue_analysis.text import Text

CASES_AN_HOUR = 50
"""They take about half a minute on two cores."""
_HOUR = 55_000
"""In characters."""
_MENTIONS = 2
"""People are introduced at one of their first mentions."""
_LIKELY, _SURE = 0.15, 0.4
"""The least probabilities of the writer's role, and of the reader's answer."""
_BEFORE, _AFTER = 1, 2
"""In sentences: how far from a name its role may be."""
_TOKENS = 20


class _Case(NamedTuple):
    member: Member
    mention: Mention
    sentences: range
    passage: str


def read_roles(cast: Cast, writer: Writer, reader: Reader) -> None:
    """Give a role, or a fuller one, to the members who lack it."""
    cases = [case for order in range(_MENTIONS) for case in _cases(cast, order)]
    del cases[CASES_AN_HOUR * (1 + len(cast.text.text) // _HOUR) :]
    replies = writer.reply([prompts.role(case.passage, case.member.name) for case in cases], _TOKENS, among=2)
    names = {word for one in cast.members.values() if one.type == "person" for word in one.name.split()}
    for case, (role, probability) in zip(cases, replies, strict=True):
        if probability >= _LIKELY and _lacks_a_role(case.member) and (given := _given(cast, case, role)):
            [answer] = reader.read([(f"Who is the {role}?", case.passage)])
            said, own = set(re.findall(r"\w+", case.passage[answer.begin : answer.end])), case.member.name
            if answer.probability >= _SURE and said & names and said & names <= set(own.split()):
                cast.give(case.member, case.mention, given)


def _lacks_a_role(member: Member) -> bool:
    has_one = any(one.given and not one.given.bare for one in member.mentions)
    return member.type == "person" and " " in member.name and not (member.harmed or has_one)


def _cases(cast: Cast, order: int) -> Iterator[_Case]:
    """For each person, their first mention by name, or their second."""
    for member in filter(_lacks_a_role, cast.members.values()):
        named = [one for one in member.mentions if cast.text.text[one.begin : one.end] in member.name]
        for mention in named[order : order + 1]:
            near = range(len(cast.readings))[max(mention.sentence - _BEFORE, 0) : mention.sentence + _AFTER + 1]
            begin, end = cast.readings[near[0]].sentence.begin, cast.readings[near[-1]].sentence.end
            if any("R" in cast.readings[index].tags for index in near):
                yield _Case(member, mention, near, " ".join(cast.text.text[begin:end].split()))


def _given(cast: Cast, case: _Case, role: str) -> Given | None:
    """The role with its evidence: the sentence that has its noun. All its words must be said nearby."""
    language, table = cast.text.language, cast.text.language.table("roles")
    words = [word for word in Text(role, language).words(0, len(role)) if word.stem]
    stems = {word.stem for word in words}
    unfit = table.pattern("unfit").search(fold(role)) or is_vague(language, role) or role == prompts.NONE
    if unfit or not stems or any(word.key in table.words("judging") | table.words("unreal") for word in words):
        return None
    places = {
        index: [at for at, word in enumerate(cast.readings[index].sentence.words) if word.stem in stems]
        for index in case.sentences
    }
    nouns = [(index, at) for index in places for at in places[index] if cast.readings[index].tags[at] == "R"]
    said = {cast.readings[index].sentence.words[at].stem for index in places for at in places[index]}
    if not nouns or stems - said:
        return None
    index = max((index for index, _ in nouns), key=lambda one: len(places[one]))
    first, last = places[index][0], places[index][-1] + 1
    if not cast.readings[index].allows(first, last, case.member.name):
        return None
    # "The first mayor to visit Peru" is no "mayor to visit Peru".
    around = {word.key for word in cast.readings[index].sentence.words[max(first - 3, 0) : last]}
    if around.intersection(table.words("restrictive")).difference(fold(role).split()):
        return None
    given = cast.given(index, Found(role, first, last))
    return given._replace(begin=min(given.begin, case.mention.begin), end=max(given.end, case.mention.end))
