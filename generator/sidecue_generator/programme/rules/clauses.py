"""Cuts a statement into clauses that are each true by themselves.

A clause keeps the programme's own words. It is cut only where what follows cannot narrow or complete it, so a sentence
that we misread gives a longer clause or none, and not a false one.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sidecue_generator.programme.rules.lines import COMMA, NOUN, Line, added, keys, tags
from sidecue_generator.programme.rules.tagging import read
from sidecue_generator.programme.script import Range, Script

FINITE = re.compile(r"(?<!T)(?<!TB)(?<!TX)[VX]")
_NEW_CLAUSE = re.compile(
    rf"C(?:B|ID?Y+,?)*(?:U?B*[VX]|G(?=[IDM])|{NOUN}(?:[OI]{NOUN})?B*[VX])|(?<!9N)(?<![9Y])CQ*9+N+[NV]"
)
_LEAD = re.compile(rf"B(?![VXA])|B?I+D?[ABN]?Y[YL]*(?![NYL])|I+{NOUN}(?:O{NOUN})?(?<=[NP])(?=[DMU])|Y+(?=[VX])")
_MOST_ASIDES = 2
_NAME_AT_THE_END = re.compile(r"(?<![PDSANL])D?A?N?P+(?:SP+)?$")


class Clause(NamedTuple):
    """`leads` stand before the subject, which is empty if it is dropped or follows the verb. `tails` can be cut."""

    leads: tuple[Line, ...]
    subject: Line
    predicate: Line
    tails: tuple[Line, ...] = ()
    inherited: tuple[Line, ...] = ()
    """The leads of an earlier clause, which may limit this one too."""
    is_main: bool = True
    """One that followed "when" only gives the circumstance of another."""
    is_coordinated: bool = False
    signs: frozenset[str] = frozenset()
    """How an excerpt was cut from its sentence."""

    @property
    def line(self) -> Line:
        comma = (COMMA,) * bool(self.subject)
        return (*(word for lead in self.leads for word in (*lead, *comma)), *self.subject, *self.predicate)


class _Part(NamedTuple):
    """The words from one mark or joining word to the next."""

    mark: Line
    joiner: Line
    body: Line

    @property
    def whole(self) -> Line:
        return self.mark + self.joiner + self.body

    @property
    def opener(self) -> str:
        return self.joiner[-1].key if self.joiner else ""


@dataclass
class _Opening:
    """What has been read of a main clause before the unit that holds its verb."""

    leads: tuple[Line, ...] = ()
    subject: Line = ()
    aside: Line = ()

    def leaves_doubt(self, found: Clause, *, joins_nothing: bool) -> bool:
        """Whether the clause's subject may be the last of a list, or one that we missed."""
        if tags(self.aside).count(",") > _MOST_ASIDES:
            return True
        if found.subject:
            return bool(self.aside) or "C" in tags(self.subject)
        return joins_nothing and bool(self.subject)


class Parser:
    def __init__(self, script: Script) -> None:
        self._script, self._words = script, script.table.words
        self._grammar = script.table.data["grammar"]
        self.line = cache(self._line)
        """The sentence at these offsets, without the fillers that open it."""
        self.clauses = cache(self._clauses)
        """Those of the sentence at these offsets. The main ones come first, in order."""

    def _line(self, words: Range) -> Line:
        line, fillers = read(self._script, words), self._script.table.pattern("filler")
        while line and (filler := self._script.text.opens_with(fillers, line[0].begin, words[1])):
            line = tuple(word for word in line if word.begin >= filler.end())
        return line

    def _clauses(self, words: Range) -> list[Clause]:
        line = self.line(words)
        cleft = re.match(r"..?(ID?Y[YL]*)(?:[WR]|D(?=P))", tags(line))
        if cleft and keys(line[: cleft.start(1)]) in self._grammar["clefts"]:
            line = (*line[cleft.start(1) : cleft.end(1)], COMMA, *line[cleft.end() :])  # As in "It was in 1821 that…".
        parts = list(_parts(line))
        main = list(self._main(self._units(parts)))
        return [*main, *self._embedded(parts, main)] if self._script.text.lexicon.has_tags else main

    def _units(self, parts: Sequence[_Part]) -> list[_Part]:
        """The parts, each with those after it that it cannot do without."""
        units: list[_Part] = []
        for part in parts:
            if units and not self._may_be_cut(units[-1], part):
                units[-1] = units[-1]._replace(body=units[-1].body + part.whole)
            else:
                units.append(part)
        return units

    def _may_be_cut(self, before: _Part, part: _Part) -> bool:
        last, letters = before.body[-1], tags(before.body)
        if last.tag in "DMIOCTQW" and not (part.mark and last.key in self._words("endings")):
            return False
        if (last.tag == "X" and not self._grammar["verb_last"]) or last.key in self._words("reporting"):
            return False
        if self._script.table.pattern("attribution").search(keys(part.whole[:6])) and FINITE.search(letters):
            return False
        if part.body[0].tag == "O" or (last.tag in "VG" and tags(part.whole[:2]) in ("CV", "CG")):
            return False  # As in "7 percent, of its staff" and "planned and built the mill".
        if part.joiner:
            return self._may_be_cut_at_its_joiner(letters, part)
        if self._grammar["verb_last"]:  # Its commas come before clauses that are needed.
            return keys(part.mark) != ","
        return keys(part.mark) != ":" and not (last.tag in "VG" and FINITE.search(letters) and part.body[0].tag != "G")

    def _may_be_cut_at_its_joiner(self, letters_before: str, part: _Part) -> bool:
        if tags(part.joiner) == "R":
            follows_a_name = re.search("(?<![NP][IO])(?<![NP][IO]D)(?<!P)P+$", letters_before)
            return bool(follows_a_name or (part.mark and not self._grammar["verb_last"]))
        if part.opener in self._words("loose_joiners"):
            return True
        if part.opener in self._words("coordinators"):  # What follows may belong to the clause within.
            return bool(part.mark) or not re.search("[WRT]", letters_before)
        return bool(part.mark) and part.opener in self._words("subordinators")

    def _main(self, units: Sequence[_Part]) -> Iterator[Clause]:
        opening: _Opening | None = _Opening()  # None from a clause's verb until the next "and" or semicolon.
        last: Clause | None = None
        for index, unit in enumerate(units):
            rest, joins = units[index + 1 :], self._joins(unit)
            if joins and last:
                if self._is_reporting(last, after_a_mark=bool(unit.mark)):
                    return  # What follows may be a part of the claim.
                opening = _Opening()
            if not opening or self._takes_in(opening, unit, rest):
                continue
            found = self._split(unit.body)
            if opening.leaves_doubt(found, joins_nothing=joins and not last):
                return
            if whole := self._completed(found, opening, last if joins else None):
                inherited = last.inherited + last.leads if last and keys(unit.mark) != ";" else ()
                last = whole._replace(tails=_tails(rest), inherited=inherited, is_coordinated=bool(last))
                # As in "The owner, Ada Hill, …".
                is_renamed = re.fullmatch(",D?P+", tags(opening.aside)) and opening.subject[-1].tag != "P"
                yield (last._replace(subject=opening.aside[1:]) if is_renamed else last)
                if opening.aside:
                    yield last._replace(subject=opening.subject + opening.aside + unit.mark)
            opening = None

    def _joins(self, unit: _Part) -> bool:
        return unit.opener in self._words("coordinators") or keys(unit.mark) == ";"

    def _takes_in(self, opening: _Opening, unit: _Part, rest: Sequence[_Part]) -> bool:
        """Add a unit to the opening and return True, unless it holds the clause's verb."""
        letters, subordinator = tags(unit.body), () if self._joins(unit) else unit.joiner
        is_an_aside = opening.subject and re.match("B*V[IO]", letters) and any(map(_is_a_predicate, rest))
        if _has_a_verb(letters) and not (subordinator or is_an_aside):
            return False
        if opening.subject:
            opening.aside += unit.whole
        elif self._may_be_a_subject(unit):
            opening.subject = unit.body
        else:
            opening.leads += (subordinator + unit.body,)
        return True

    def _completed(self, found: Clause, opening: _Opening, joined_to: Clause | None) -> Clause | None:
        """The clause with its opening, and with the subject of the one before if it needs that and may share it."""
        leads, subject = opening.leads, found.subject or opening.subject
        if found.subject and opening.subject:  # What looked like its subject was a lead.
            leads += (opening.subject,)
        elif not subject and joined_to and not (self._grammar["verb_last"] and found.leads):
            if not self._shares_its_subject(joined_to, found):
                return None
            subject = joined_to.subject
        return found._replace(leads=leads + found.leads, subject=subject)

    def _is_reporting(self, clause: Clause, *, after_a_mark: bool) -> bool:
        claiming = self._words("reporting") - (self._words("vouching") if after_a_mark else frozenset())
        return any(word.key in claiming for word in clause.predicate[:3])

    def _may_be_a_subject(self, part: _Part) -> bool:
        """Phrases such as "every day" and "years later" only look like one."""
        is_a_time = len(part.body) < 6 and part.body[-1].key in self._words("times")
        return not (part.joiner or is_a_time) and bool(re.match("(?!DI)(?:[DMANPU9Q]|BN)", tags(part.body)))

    def _split(self, body: Line) -> Clause:
        letters, start, leads = tags(body), 0, []
        verb = FINITE.search(letters)
        assert verb
        while (lead := _LEAD.match(letters, start, verb.end())) and lead.end() <= verb.start():
            leads.append(body[start : lead.end()])
            start = lead.end()
        end = verb.start()
        while end > start and (letters[end - 1] == "B" or body[end - 1].key in self._words("clitics")):
            end -= 1
        return Clause(tuple(leads), body[start:end], body[end:])

    def _shares_its_subject(self, first: Clause, second: Clause) -> bool:
        """Not for sure where it may share an auxiliary too, as "restored" does in "was built and restored"."""
        if not first.subject:
            return False
        helped = re.match("B*XB*[GV]", tags(first.predicate))
        return not helped or bool(re.match("B*(?:X|V[DMNPU9Q])", tags(second.predicate)))

    def _embedded(self, parts: Sequence[_Part], main: Sequence[Clause]) -> Iterator[Clause]:
        """Those after "which", "when" or "shows that", and those that an aside amounts to.

        Only the English tags are sure enough for these.
        """
        for index, part in enumerate(parts):
            before = tuple(word for one in parts[:index] for word in one.whole)
            if self._is_negated(before):
                return
            unit, *rest = self._units(parts[index:])
            letters, tails = tags(unit.body), _tails(rest)
            subject = self._antecedent(before, part)
            reported = before and before[-1].key in self._words("vouching") and tags(part.joiner) in ("W", "R")
            if tags(part.joiner) == "R" and subject and re.match("U?B*[VX]", letters):
                if not (found := self._split(unit.body)).subject:
                    yield found._replace(subject=subject, tails=tails)
            elif (reported or part.opener in self._words("subordinators")) and _has_a_verb(letters):
                if (found := self._split(unit.body)).subject:
                    yield found._replace(tails=tails, is_main=bool(reported))
            elif not part.joiner and not FINITE.search(letters[1:]):
                owner = subject if index else main[0].subject if main else ()
                yield from self._aside(owner, unit.body)

    def _is_negated(self, line: Line) -> bool:
        return any(word.key in self._script.language.words("negations") and word.tag != "P" for word in line)

    def _antecedent(self, before: Line, part: _Part) -> Line:
        """The name just before a part, if the part is about it."""
        name = _NAME_AT_THE_END.search(tags(before))
        return before[name.start() :] if name and self._is_the_head(before, name.start(), part) else ()

    def _is_the_head(self, before: Line, start: int, part: _Part) -> bool:
        """In "the mill in Leeds, which…" the name is not what is meant. A place is never "who"."""
        name = self._script.names.at(before[-1].begin)
        if part.opener == "that":
            return False
        if part.opener in self._words("who"):
            return bool(name and name.type == "person")
        return not re.search("[NP][IOC]$|[NP]L$", tags(before[:start]))

    def _aside(self, subject: Line, body: Line) -> Iterator[Clause]:
        """As in "Built in 1821, the mill…" and "Harby Mill, a 60-foot tower, …"."""
        lexicon = self._script.text.lexicon
        if not subject or subject[-1].tag not in "NPU" or "C" in tags(subject) or lexicon.tag(subject[-1].key) == "NNS":
            return
        if self._script.table.pattern("standing_aside").match(keys(body)) and subject[-1].tag == "P":
            yield Clause((), subject, (*added("is", "X"), *body))
        elif participle := re.match("B?[GV](?=[IB])", tags(body)):
            at = participle.end() - 1
            if body[at].key in self._words("passives"):
                yield Clause((), subject, (*added("was", "X"), *body[:at], body[at]._replace(tag="G"), *body[at + 1 :]))
        elif body[0].key in self._script.language.words("indefinite") and subject[-1].tag == "P":
            past = self._script.says("long_ago", subject[0].begin, body[-1].end)
            follows = subject[0].begin < body[0].begin
            yield from [Clause((), subject, (*added("was" if past else "is", "X"), *body))] * follows


def _tails(units: Sequence[_Part]) -> tuple[Line, ...]:
    return tuple(unit.whole for unit in units)


def _is_a_predicate(part: _Part) -> bool:
    return not part.joiner and bool(re.match("B*[VX]", tags(part.body)))


def _has_a_verb(letters: str) -> bool:
    """Other than that of a clause within."""
    verb, inner = FINITE.search(letters), re.search("[WR]", letters)
    if not verb or not inner or verb.start() < inner.start():
        return bool(verb)
    return len(re.findall("(?<!T)[VX][BVXG]*", letters)) > len(re.findall("[WR]", letters))


def _parts(line: Line) -> Iterator[_Part]:
    letters, start = tags(line), 0
    for index in range(1, len(line) + 1):
        letter, so_far = letters[index : index + 1], letters[start:index]
        joins = letter == "C" and (so_far[-1] in ",-" or (FINITE.search(so_far) and _NEW_CLAUSE.match(letters, index)))
        if (letter in ",-.WR" or joins) and so_far.strip(",-.WRC"):
            found = re.match("([-,.]*)([CWR]*)", so_far)
            assert found
            words = line[start:index]
            yield _Part(words[: found.end(1)], words[found.end(1) : found.end()], words[found.end() :])
            start = index
