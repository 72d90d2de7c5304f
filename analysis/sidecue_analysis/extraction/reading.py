"""Roles that the rules miss or leave bare, as the local writer words them. English only.

A role is kept only if its words are the programme's and nobody else's, and the reader finds that it is this person's.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from sidecue_analysis.extraction.cast import Cast, Given, Member, Mention
from sidecue_analysis.extraction.people import is_role, is_vague
from sidecue_analysis.extraction.role_phrases import Found
from sidecue_analysis.extraction.roles import Introductions
from sidecue_analysis.lang import fold
from sidecue_analysis.models import Reader, Writer, prompts
from sidecue_analysis.text import Text

CASES_AN_HOUR = 60
"""They take about 40 seconds on two cores."""
_HOUR = 55_000
"""In characters."""
_PASSAGES = 2
"""The writer reads at most so many for one person."""
_ENOUGH = ((0.15, 0.4), (0.05, 0.8))
"""The least probabilities of the writer's role and of the reader's answer. A sure reader makes up for the writer."""
_REACH = 2
"""In sentences: how far from a name its role may be."""
_WORDS = 100
"""A passage takes in no more sentences once it is so long."""
_TOKENS = 20


class _Case(NamedTuple):
    member: Member
    mention: Mention
    sentences: range
    passage: str


def read_roles(cast: Cast, writer: Writer, reader: Reader) -> None:
    """Give a role, or a fuller one, to the members who lack it."""
    cases = _all_cases(cast)
    asked = [prompts.role(case.passage, case.member.name) for case in cases]
    names = {word for one in cast.members.values() if one.type == "person" for word in one.name.split()}
    for case, replies in zip(cases, writer.replies(asked, 2, _TOKENS), strict=True):
        for role, likely in replies:
            if likely < min(_ENOUGH)[0] or not _lacks_a_role(case.member) or not (given := _given(cast, case, role)):
                continue
            [answer] = reader.read([(f"Who is the {role}?", case.passage)])
            said = names.intersection(re.findall(r"[\w-]+", case.passage[answer.begin : answer.end]))
            sure = any(likely >= written and answer.probability >= read for written, read in _ENOUGH)
            if sure and said and said <= set(case.member.name.split()):
                cast.give(case.member, case.mention, given)
                break


def _all_cases(cast: Cast) -> list[_Case]:
    """Everyone's first passage, and then their second. Those whom the programme names most go first."""
    members = [one for one in cast.members.values() if _lacks_a_role(one) and _is_person(cast, one)]
    members.sort(key=lambda one: -len(one.mentions))
    rounds = zip_longest(*(islice(_cases(cast, one), _PASSAGES) for one in members))
    return list(filter(None, chain(*rounds)))[: CASES_AN_HOUR * (1 + len(cast.text.text) // _HOUR)]


def _lacks_a_role(member: Member) -> bool:
    has_one = any(one.given and not one.given.bare and " " in one.given.role for one in member.mentions)
    return member.type == "person" and " " in member.name and not (member.harmed or has_one)


def _is_person(cast: Cast, member: Member) -> bool:
    """Not so for "World Cup", which would only waste the writer's time."""
    lexicon, words = cast.text.lexicon, member.name.lower().split()
    surname = lexicon.is_surname(words[-1]) or not lexicon.is_ordinary(words[-1])
    named = lexicon.is_given_name(words[0].partition("-")[0]) and surname and not lexicon.is_nationality(words[-1])
    return named or any(one.labelled or one.given for one in member.mentions)


def _cases(cast: Cast, member: Member) -> Iterator[_Case]:
    """The passages round a person's mentions that have a noun for a role which is nobody else's.

    A label is no such mention, since the writer takes a speaker for whoever is spoken of.
    """
    read = -1
    for mention in (one for one in member.mentions if not one.labelled):
        near = _around(cast, mention.sentence)
        if mention.sentence > read and any(_has_free_noun(cast.readings[index], member) for index in near):
            read = near[-1]
            yield _Case(member, mention, near, _passage(cast, member, mention, near))


def _around(cast: Cast, index: int) -> range:
    first, last = index, index + 1
    for step in range(1, _REACH + 1):
        for other in (index + step, index - step):
            span = range(min(first, other), max(last, other + 1))
            if 0 <= other < len(cast.readings) and sum(len(cast.readings[at].tags) for at in span) <= _WORDS:
                first, last = span.start, span.stop
    return range(first, last)


def _has_free_noun(reading: Introductions, member: Member) -> bool:
    sentence = reading.sentence
    nouns = [at for at, tag in enumerate(reading.tags) if tag == "R" or (tag == "N" and reading.singular(at))]
    others = (name for name in reading.people if sentence.say(*name) not in member.name) if nouns else ()
    taken = [range(found.first, found.last) for name in others for found in reading.of(name)]
    return any(not any(at in span for span in taken) for at in nouns)


def _passage(cast: Cast, member: Member, mention: Mention, near: range) -> str:
    """The sentences without their sound notes, and with the full name at the mention."""
    text, begin, end = cast.text.text, cast.readings[near[0]].sentence.begin, cast.readings[near[-1]].sentence.end
    passage = text[begin : mention.begin] + member.name + text[mention.end : end]
    return " ".join(re.sub(r"\[[^]]*]|♪", "", passage).split())


def _given(cast: Cast, case: _Case, role: str) -> Given | None:
    """The role with its evidence: the sentence that has its noun. All its words must be said nearby."""
    language, table = cast.text.language, cast.text.language.table("roles")
    words = [word for word in Text(role, language).words(0, len(role)) if word.stem]
    stems, nouns = {word.stem for word in words}, {word.stem for word in words if is_role(language, word.key)}
    unfit = table.words("judging") | table.words("unreal") | set(fold(case.member.name).split())
    if table.pattern("unfit").search(fold(role)) or is_vague(language, role) or any(one.key in unfit for one in words):
        return None
    # "Reporter from Peru" is no better than "reporting for ITN".
    named = {word for one in case.member.mentions if one.given for word in re.findall(r" ([A-Z]\w+)", one.given.role)}
    if not language.words("personal").isdisjoint(fold(role).split()) or any(word not in role for word in named):
        return None
    sentences = {index: cast.readings[index].sentence for index in case.sentences}
    said = {index: {word.stem for word in cast.text.words(one.begin, one.end)} for index, one in sentences.items()}
    holding = [index for index in said if said[index] & nouns]
    if not holding or stems.difference(*said.values()):
        return None
    index = max(holding, key=lambda one: len(said[one] & stems))
    places = [at for at, word in enumerate(sentences[index].words) if word.stem in stems]
    if not places or not cast.readings[index].allows(places[0], places[-1] + 1, case.member.name):
        return None
    # "The first mayor to visit Peru" is no "mayor to visit Peru".
    around = {word.key for word in sentences[index].words[max(places[0] - 3, 0) : places[-1] + 1]}
    if around.intersection(table.words("restrictive")).difference(fold(role).split()):
        return None
    given = cast.given(index, Found(role, places[0], places[-1] + 1))
    return given._replace(begin=min(given.begin, case.mention.begin), end=max(given.end, case.mention.end))
