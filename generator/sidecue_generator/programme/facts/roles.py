"""The people whom a statement introduces with an office, a distinction or a nationality."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sidecue_analysis import layers
from sidecue_analysis.lang import fold
from sidecue_generator.programme.facts.fact import Fact
from sidecue_generator.programme.script import Script
from sidecue_generator.programme.statements import Statement

_MOST_WORDS = 14


def role_facts(script: Script, statement: Statement) -> Iterator[Fact]:
    roles = script.show.document.select(layers.Role)
    for role in roles.covered(*statement.range):
        introduced = statement.begin <= role.said[0] < statement.end and not (role.bare or role.harmed)
        name = script.text.words(role.begin, role.end) and script.full_name(script.said(role.begin, role.end))
        if not (introduced and role.type == "person" and name) or len(role.role.split()) > _MOST_WORDS:
            continue
        # A passing guest's credentials are no story.
        recurs = script.mentions_near(script.text.words(role.begin, role.end)[-1].stem, role.begin) > 1
        is_alone = all(other.name == role.name for other in roles if other.role == role.role)
        if is_alone and (description := _description(script, role.role, recurs=recurs)):
            yield Fact(statement=statement, begin=role.begin, end=role.end, sort="person", description=description)
        elif recurs:
            yield from _nationality(script, statement, role, name)
            yield from _profession(script, statement, role, name)


def _description(script: Script, role: str, *, recurs: bool) -> str | None:
    """Words that fit only one person. A body that is known only by its initials tells the viewer nothing."""
    role = re.sub("^(?:(?:was|considered) )?(?:the |current )?", "", role)
    if script.table.pattern("distinction").match(fold(role)):
        whole = role if re.match(r"[A-Z]\w+['’]s ", role) else script.table.say("office", office=role)
        return str(script.table.data["wordings"]["distinction"]).format(description=whole)
    is_known = recurs or script.table.pattern("title_holder").match(fold(role))
    is_an_office = is_known and script.table.pattern("sole_office").match(fold(role)) and not role.split()[-1].isupper()
    return script.table.say("office", office=role) if is_an_office else None


def _nationality(script: Script, statement: Statement, role: layers.Role, name: str) -> Iterator[Fact]:
    """As in "the Swiss mathematician". That of a leader is too easy."""
    nationality, _, job = role.role.partition(" ")
    begin = script.text.text.find(nationality, *role.said)
    if begin < 0 or not job.isalpha() or not job.islower() or job in script.language.cues.offices | {"leader"}:
        return
    for members in map(str.split, script.table.data["sets"].get("nationality", ())):
        if nationality in members:
            end, others = begin + len(nationality), tuple(one for one in members if one != nationality)
            described = script.table.say("office", office=f"{job} {name}")
            fact = Fact(statement=statement, begin=begin, end=end, sort="member", description=described)
            yield replace(fact, kind="nationality", others=others)


def _profession(script: Script, statement: Statement, role: layers.Role, name: str) -> Iterator[Fact]:
    """The only one that the role gives."""
    sets = [members.split() for members in script.table.data.get("professions", ())]
    jobs = [(word, members) for word in role.role.split() for members in sets if word == members[0]]
    if len(jobs) == 1 and " and " not in role.role and (place := script.locate([jobs[0][0]], *statement.range)):
        fact = Fact(statement=statement, begin=place[0], end=place[1], sort="member", description=name)
        yield replace(fact, kind="profession", others=tuple(jobs[0][1][1:]))
