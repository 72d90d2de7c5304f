"""A clause with an answer taken out of it, and the parts from which its question is put together."""

import re
from collections.abc import Iterator, Sequence

from sidecue_generator.programme.draft import GAP
from sidecue_generator.programme.english.grammar import Clause, Phrase
from sidecue_generator.programme.facts import Fact
from sidecue_generator.programme.script import Script

_COMFORTABLE_WORDS = 15
"""A longer question is first tried without its last phrases."""


class Asking:
    """`phrase` holds the answer, and `marked` is its words with "@" for the answer. `rest` are the other phrases.

    `subject` and `it` are the words that stand for the clause's subject, and for "it" as its object.
    """

    def __init__(
        self, script: Script, fact: Fact, clause: Clause, phrase: Phrase, subject: str, it: str | None
    ) -> None:
        self.script, self.fact, self.clause, self.phrase = script, fact, clause, phrase
        self.subject, self.it, self.words = subject, it, script.table.words
        marked = self._marked(clause.say(phrase), "@")
        self.marked = marked if phrase.first else _lowered(clause, phrase, marked)
        self.rest = [one for one in clause.rest if one != phrase and not self._is_dispensable(one)]

    def gap(self) -> str | None:
        """The clause as a statement, with a gap for its figure."""
        clause = self.clause
        if not (clause.is_whole and clause.is_main and clause.verb.stated) or self.fact.year:
            return None
        if clause.verb.is_past and not (self.lead(events=True) or any(one.kind != "adverb" for one in self.rest)):
            return None  # "She spent _____ dollars" does not say on what.
        fronted = [one for one in clause.fronted if not self._is_dispensable(one)]
        rest = [one for one in clause.rest if not self._is_dispensable(one)]
        said = {
            one: self._marked(clause.say(one), GAP) if one == self.phrase else clause.say(one)
            for one in (*fronted, clause.subject, *rest)
        }
        subject = self.marked.replace("@", GAP) if self.phrase == clause.subject else self.subject
        lead = [f"{_lowered(clause, one, said[one])}," for one in fronted]
        line = " ".join([*lead, subject, clause.verb.stated, *(said[one] for one in rest)])
        return line if GAP in line[1:] else None

    def inverted(self, opening: str, rest: Sequence[Phrase], auxiliary: str = "") -> str:
        """The question's opening words, and then the clause with its auxiliary before its subject."""
        verb = self.clause.verb
        return join(opening, auxiliary or verb.auxiliary, self.subject, verb.rest, *map(self.say, rest))

    def say(self, phrase: Phrase) -> str:
        said = self.clause.say(phrase)
        return (self.it or said) if said == "it" else said

    def lead(self, *, events: bool = False) -> str:
        """What stood before the subject may limit the statement, so it is kept. An event needs only its date."""
        clause = self.clause
        kept = [one for one in clause.fronted if one != self.phrase and not self._is_dispensable(one)]
        kept = [one for one in kept if not re.match("B?G|D.*(?<!Y)$", clause.tags(one)) and clause.key(one) != "since"]
        kept = [one for one in kept if "Y" in clause.tags(one) and one.kind == "prepositional"] if events else kept
        return " ".join(f"{_lowered(clause, one, clause.say(one))}," for one in kept)

    def shortened(self) -> Iterator[list[Phrase]]:
        """The rest of an event's clause, and the same without each last phrase that only adds a circumstance."""
        clause, versions = self.clause, [self.rest]
        if self.rest[1:] and self.rest[-1].kind == "participle" and clause.key(self.rest[-1]).endswith("ing"):
            versions = [self.rest[:-1]]
        while (rest := versions[-1]) and (rest[1:] or clause.verb.participle or self.phrase.first < rest[-1].first):
            last = rest[-1]
            beyond = self.phrase in clause.rest and last.first > self.phrase.first
            circumstance = last.kind == "prepositional" and clause.key(last) in self.words("circumstances")
            if not (beyond or circumstance or (last.kind == "infinitive" and rest[1:] and rest[0].kind == "noun")):
                break
            versions.append(rest[:-1])
        if clause.verb.participle == "born":
            versions = [[]]
        elif clause.verb.participle and clause.verb.lemma in self.words("making") and self.fact.year:
            bare = all(one.kind == "prepositional" and clause.key(one) in ("by", "for") for one in versions[-1])
            if bare and (not self.subject.islower() or "the first " in self.subject):
                versions.insert(0, [])
        if not clause.is_whole and self.rest and clause.sentence.tags[clause.end] == "R":
            versions = versions if clause.tags(self.rest[-1]).endswith("P") else versions[1:]
        room = _COMFORTABLE_WORDS - 4 - len(self.subject.split())
        yield from sorted(versions, key=lambda rest: max(sum(one.last - one.first for one in rest) - room, 0))

    def is_after_another_verb(self) -> bool:
        """Then the phrase may belong to that one, as in "planned to open in 1990"."""
        kinds = [one.kind for one in self.clause.rest if one.first < self.phrase.first]
        return "infinitive" in kinds or "participle" in kinds

    def _is_dispensable(self, phrase: Phrase) -> bool:
        said = self.clause.say(phrase).lower()
        return said in self.words("dispensable") or bool(
            self.script.table.pattern("dispensable_phrase").fullmatch(said)
        )

    def _marked(self, said: str, mark: str) -> str:
        answer = re.escape(self.script.said(*self.fact.range))
        return re.sub(rf"(?<![\w.,]){answer}(?![\d,.]?\d)", mark, said, count=1)


def join(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _lowered(clause: Clause, phrase: Phrase, said: str) -> str:
    return said if clause.tags(phrase)[0] == "P" else said[0].lower() + said[1:]
