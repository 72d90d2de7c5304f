"""Roles that the rules miss, found by asking an extractive reader. English only.

The reader only points at words. They must be a noun phrase, and asking who has that role must give the person back.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sidecue_analysis.extraction.cast import Cast, Given, Member, Mention
from sidecue_analysis.extraction.people import is_role
from sidecue_analysis.extraction.roles import Found
from sidecue_analysis.models import Answer, Reader

MOST_PEOPLE = 80
_MENTIONS = 2
"""People are introduced at one of their first mentions."""
_SURE = 0.4


class _Case(NamedTuple):
    """A mention, and the sentences around it as characters."""

    member: Member
    mention: Mention
    begin: int
    end: int


def read_roles(cast: Cast, reader: Reader) -> None:
    """Give a role, or a fuller one, to the members who lack it."""
    lacking = [
        member
        for member in cast.members.values()
        if member.type == "person" and " " in member.name and not member.harmed
        if not any(one.given and not one.given.bare for one in member.mentions)
    ]
    cases = [case for member in lacking[:MOST_PEOPLE] for case in _cases(cast, member)]
    passages = [cast.text.text[case.begin : case.end] for case in cases]
    asked = [(_question(cast, case), passage) for case, passage in zip(cases, passages, strict=True)]
    proposed = [
        (case, passage, given)
        for case, passage, answer in zip(cases, passages, reader.read(asked), strict=True)
        if answer.probability >= _SURE and (given := _role(cast, case, answer))
    ]
    checks = reader.read([(f"Who is the {given.role}?", passage) for _, passage, given in proposed])
    for (case, passage, given), check in zip(proposed, checks, strict=True):
        named = case.member.name.split()[-1] in passage[check.begin : check.end] and check.probability >= _SURE
        if named or _bare_noun(cast, case):
            mentions = case.member.mentions
            mentions[mentions.index(case.mention)] = case.mention._replace(given=given)


def _cases(cast: Cast, member: Member) -> Iterator[_Case]:
    named = [one for one in member.mentions if cast.text.text[one.begin : one.end] in member.name or one.given]
    for mention in named[:_MENTIONS]:
        near = cast.readings[max(mention.sentence - 2, 0) : mention.sentence + 3]
        # With no role noun near, there is nothing to find but a noun right beside the name.
        own = cast.readings[mention.sentence]
        beside = own.tags[own.sentence.index(mention.end) :].startswith((",D", "XD"))
        if beside or any("R" in reading.tags for reading in near):
            yield _Case(member, mention, near[0].sentence.begin, near[-1].sentence.end)


def _bare_noun(cast: Cast, case: _Case) -> str | None:
    """The person's role so far, if it leaves out "of what"."""
    given = case.mention.given
    return given.role if given and given.role.lower() in cast.text.language.table("roles").words("relational") else None


def _question(cast: Cast, case: _Case) -> str:
    noun = _bare_noun(cast, case)
    return f"What is {case.member.name} the {noun} of?" if noun else f"Who is {case.member.name}?"


def _role(cast: Cast, case: _Case, answer: Answer) -> Given | None:
    begin, end = case.begin + answer.begin, case.begin + answer.end
    index = next(
        at
        for at in range(max(case.mention.sentence - 2, 0), len(cast.readings))
        if cast.readings[at].sentence.end >= min(begin + 1, case.end)
    )
    reading = cast.readings[index]
    first, last = reading.sentence.index(begin), min(reading.sentence.index(end - 1) + 1, len(reading.tags))
    if first >= last:
        return None
    if noun := _bare_noun(cast, case):
        words = reading.sentence.words[first:last]
        named = (
            reading.tags[last - 1] in "PQ" and last - first <= 6 and case.member.name not in cast.text.text[begin:end]
        )
        found = Found(f"{noun} of {reading.sentence.say(first, last)}", first, last) if named and words else None
    else:
        first -= reading.tags[first - 1 : first] in ("D", "M")
        beside = index == case.mention.sentence and 0 < first - reading.sentence.index(case.mention.end) <= 1
        found = reading.phrase(first) or (reading.phrase(first, "N") if beside and reading.tags[first] == "D" else None)
    if (
        not found
        or found.bare
        or (" " not in found.role and not is_role(cast.text.language, found.role.lower()))
        or reading.sentence.find(cast.text.language.table("roles").pattern("unfit"), first, found.last)
    ):
        return None
    if not noun and (reading.is_taken(found) or not _is_said_of(cast, case.mention, index, first)):
        return None
    given = cast.given(index, found)
    return given._replace(begin=min(given.begin, case.mention.begin), end=max(given.end, case.mention.end))


def _is_said_of(cast: Cast, mention: Mention, index: int, first: int) -> bool:
    """Whether the grammar allows the phrase to describe the person. One whom they are "with" is someone else."""
    reading = cast.readings[index]
    follows = reading.sentence.words[first].begin > mention.begin
    return not (
        follows
        and reading.tags[first - 1 : first] in ("L", "O", "I", "V", "G")
        and reading.sentence.key(first - 1) != "as"
    )
