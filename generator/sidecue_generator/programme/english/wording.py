"""Turns the clause that holds a fact into a direct question."""

import re
from collections.abc import Iterator, Sequence

from sidecue_analysis.text import sentence_case
from sidecue_generator.programme.draft import GAP
from sidecue_generator.programme.english.grammar import Clause, Grammar, Phrase, Verb
from sidecue_generator.programme.english.naming import Naming
from sidecue_generator.programme.facts import NUMERIC, REASONS, Fact
from sidecue_generator.programme.script import Script

MOST_WORDS = 21
_COMFORTABLE_WORDS = 15
"""A longer question is first tried without its last phrases."""

_ROUGHLY = "about|around|roughly|approximately|nearly|almost|some|over|more than|at least|just over"
_ABOUT = rf"(?:(?:{_ROUGHLY}|just|only|exactly) )?"
_TIME = r"(?:second|minute|hour|day|week|month|year)s"
_LENGTH = r"(?:feet|foot|inches|miles|yards|\w*met(?:re|er)s|km|cm)"
_MONEY = rf"{_ABOUT}(?:[$£€]@(?: \w+illion)?|@ (?:\w+illion )?(?:dollars|euros))"
_MEASURES = (
    (rf"(?:be|stand|measure|grow) {_ABOUT}@ \w+ (tall|high|long|wide|deep|thick|old)", r"how \1"),
    (rf"(?:rise|tower) {_ABOUT}@ {_LENGTH}", "how high"),
    (rf"weigh {_ABOUT}@(?: \w+){{1,2}}", "how much"),
    (rf"(?:take|last) {_ABOUT}@ {_TIME}", "how long"),
    (rf"(?:cost|pay|spend|raise|earn|make|give|donate|receive|invest|borrow) {_MONEY}", "how much"),
    (rf"(?:stretch|extend|travel|run|fly|walk|sail|drive|swim) (?:for )?{_ABOUT}@ {_LENGTH}", "how far"),
    (rf"(?:reach|have) (?:an? )?((?:top |maximum |average )?<measure>)s? of {_ABOUT}@(?: [\w/°]+){{0,3}}", r"what \1"),
    (rf"reach {_ABOUT}@ degrees(?: \w+)?", "what temperature"),
    (rf"\w+ (at|to) (?:an?|the) (<measure>) of {_ABOUT}@(?: [\w/°]+){{0,3}}", r"\1 what \2"),
    (rf"\w+ (at|to) {_ABOUT}@ degrees(?: celsius| fahrenheit)?", r"\1 what temperature"),
    (rf"\w+ (at|to) {_ABOUT}@ (?:mph|km/h|knots|\w+ (?:an|per) hour)", r"\1 what speed"),
    (rf"\w+ for {_ABOUT}@ ({_TIME})", r"for how many \1"),
    (rf"(?:sell|buy|purchase) for {_MONEY}", "for how much"),
    (rf"(?:jump|rise|grow|increase|fall|drop|climb|shrink) {_ABOUT}@ ?(?:%|percent|per cent)", "by what percentage"),
    (rf"\w+ by {_ABOUT}@ ?(?:%|percent|per cent)", "by what percentage"),
)
"""The verb's infinitive and the phrase that holds the figure, and the words that ask for it."""
_MEASURE = "(?:speed|altitude|height|depth|temperature|population|length|age|weight|capacity|area|diameter|elevation)"
_COUNT = rf"{_ABOUT}@ (?:\w+illion )?(?P<things>[^@$%]+)"
_SHARE = rf"{_ABOUT}@ ?(?:%|percent|per cent) of (?P<things>.+)"


class Wording:
    def __init__(self, script: Script, grammar: Grammar, naming: Naming) -> None:
        self._script, self._grammar, self._naming = script, grammar, naming

    def questions(self, fact: Fact) -> Iterator[str]:
        """Ways to ask for a fact, the best first."""
        if fact.description:
            yield self._described(fact)
        for asking in self._askings(fact):
            for question in asking.questions():
                if len(question.split()) <= MOST_WORDS:
                    yield sentence_case(f"{question}?")

    def gaps(self, fact: Fact) -> Iterator[str]:
        """The fact's clause alone, with a gap for its figure."""
        for asking in self._askings(fact) if fact.sort in NUMERIC else ():
            if (line := asking.gap()) and len(line.split()) <= MOST_WORDS:
                yield sentence_case(f"{line}.")

    def is_plain(self, fact: Fact) -> bool:
        """Whether its statement is a command, or is parsed as main clauses only."""
        clauses = self._grammar.clauses(fact.statement.range)
        if clauses:
            return "R" not in clauses[0].sentence.tags and clauses[0].is_main
        words = self._script.text.words(*fact.statement.range)
        return self._script.syntax.is_command(words) and words[0].key.isalpha()

    def _askings(self, fact: Fact) -> Iterator["_Asking"]:
        clauses = self._grammar.clauses(fact.statement.range)
        for clause in clauses:
            follows = fact.sort in REASONS and 0 <= clause.sentence.index(fact.begin) - clause.end <= 1
            phrase = Phrase("other", clause.end, clause.end + 1) if follows else clause.holding(fact.begin)
            is_inherited = phrase in clause.fronted and clause is not clauses[0] and phrase in clauses[0].fronted
            if phrase and not is_inherited:
                subject = "there" if clause.key(clause.subject) == "there" else self._naming.subject(clause)
                if subject:
                    made = clause.verb.lemma in self._script.table.words("making")
                    it = self._naming.just_introduced(fact.begin) if made else None
                    yield _Asking(self._script, fact, clause, phrase, subject, it)

    def _described(self, fact: Fact) -> str:
        assert fact.description
        clauses = self._grammar.clauses(fact.statement.range)
        past = bool(clauses) and clauses[0].verb.is_past and self._script.says("long_ago", *fact.statement.range)
        if fact.sort == "person":
            return f"Who {'was' if past else 'is'} {fact.description}?"
        if fact.sort == "place":
            return f"In which town or city is {fact.description}?"
        return f"What name is given to {fact.description}?"


class _Asking:
    """One clause, and the `phrase` of it that holds the answer."""

    def __init__(
        self, script: Script, fact: Fact, clause: Clause, phrase: Phrase, subject: str, it: str | None
    ) -> None:
        self.it = it
        """What "it" stands for as the verb's object."""
        self.script, self.fact, self.clause, self.phrase, self.subject = script, fact, clause, phrase, subject
        self.words = script.table.words
        self.marked = self._marked(clause.say(phrase), "@")
        if phrase.first == 0 and clause.tags(phrase)[0] != "P":
            self.marked = self.marked[0].lower() + self.marked[1:]
        self.rest = [one for one in clause.rest if one != phrase and not self._is_dispensable(one)]

    def questions(self) -> Iterator[str]:
        ask = {
            "year": self._year,
            "figure": self._figure,
            "person": self._person,
            "place": self._place,
            "name": self._name,
            "term": self._term,
            "thing": self._thing,
            "purpose": self._reason,
            "cause": self._reason,
        }.get(self.fact.sort)
        if ask and (self.subject != "there" or self.fact.sort == "figure"):
            yield from ask()

    def gap(self) -> str | None:
        clause = self.clause
        if not (clause.is_whole and clause.is_main and clause.verb.stated) or self.fact.year:
            return None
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

    # Each sort of answer.

    def _year(self) -> Iterator[str]:
        """Only an event has one year. A historic present is asked in the past."""
        clause, verb, preposition = self.clause, self.clause.verb, self.clause.key(self.phrase)
        if any(
            self.script.says("takes_infinitive", *clause.sentence.span(one.first - 1, one.first))
            for one in self.rest
            if clause.key(one) == "to"
        ):
            return
        if not re.fullmatch(r"ID?[AB]?Y+", clause.tags(self.phrase)) or self._is_after_another_verb():
            return
        span = "decade" if self.fact.is_decade else "year"
        if self.subject.startswith(("a ", "an ")):
            return
        state = verb.lemma in self.words("states") and not verb.participle
        if preposition in ("in", "on") and not state and verb.auxiliary not in ("has", "have", "had"):
            past = {"does": "did", "do": "did", "is": "was", "are": "were"}.get(verb.auxiliary, verb.auxiliary)
            for rest in self._shortened():
                yield self._inverted(f"in which {span}", rest, past)
        elif preposition == "since" and (state or "been" in verb.rest.split()) and not self.fact.is_decade:
            for rest in self._shortened():
                yield self._inverted("since which year", rest)

    def _figure(self) -> Iterator[str]:
        clause, verb, marked = self.clause, self.clause.verb, self.marked
        assert self.fact.figure
        if not clause.is_whole or (self.fact.figure.describes and not re.fullmatch(_COUNT, marked)):
            return
        if not clause.is_main and not verb.participle and clause.sentence.tags[clause.subject.first - 1] == "W":
            return
        about = "roughly " if re.search(rf"(?:{_ROUGHLY}) \W?@", marked) else ""
        lead, rest = self._lead(), self.rest
        share, count = re.fullmatch(_SHARE, marked), re.fullmatch(_COUNT, marked)
        counted = f"what percentage of {share['things']}" if share else None
        if count and not share and not self.fact.figure.symbol and self._counts(count["things"]):
            counted = f"how many {count['things']}"
        if self.phrase == clause.subject:
            if counted and verb.stated:
                yield self._join(lead, about + counted, verb.stated, *map(clause.say, rest))
            return
        following = [one for one in rest if one.first == self.phrase.last and one.kind == "adverb"]
        for pattern, opening in _MEASURES:
            for extra in ([], following) if following else ([],):
                words = " ".join([verb.lemma, marked, *map(clause.say, extra)]).lower()
                if match := re.fullmatch(pattern.replace("<measure>", _MEASURE), words):
                    if self.subject != "there" and not self._is_after_another_verb():
                        kept = [one for one in rest if one not in extra]
                        ask = match.expand(opening)
                        if ask == "by what percentage":
                            kept = [one for one in kept if clause.key(one) not in ("to", "from")]
                        yield self._join(lead, self._inverted((about if ask.startswith("how") else "") + ask, kept))
                    return
        if self.phrase.kind == "noun" and clause.rest[0] == self.phrase:
            if counted and (verb.lemma != "be" or self.subject == "there") and not verb.participle:
                yield self._join(lead, self._inverted(about + counted, rest))
            elif verb.lemma == "be" and re.search(rf"\b{_MEASURE}\b", self.subject) and not rest:
                yield self._join(lead, self._inverted(f"{about}what", rest))

    def _person(self) -> Iterator[str]:
        yield from self._actor("who", r"[DANPS]*P")

    def _name(self) -> Iterator[str]:
        """The options share the name's last word, so the question may use it, as in "which brewery"."""
        head = self.script.said(*self.fact.range).split()[-1].lower()
        if head in self.script.language.cues.organisation_heads and head in self.words("bodies"):
            yield from self._actor(f"which {head}", r"D?P+")

    def _actor(self, who: str, form: str) -> Iterator[str]:
        clause, verb = self.clause, self.clause.verb
        tags = clause.tags(self.phrase)
        if any(word.key in ("his", "her") for word in clause.sentence.words[clause.subject.first : clause.end]):
            return  # That would rule some options out.
        office = (
            verb.lemma == "be"
            and self.rest
            and self.script.says("sole_office", *clause.sentence.span(*self.rest[0][1:]))
        )
        office = (
            office and not clause.say(self.rest[0]).split()[-1].isupper() and not clause.say(self.rest[0]).islower()
        )
        if verb.auxiliary in ("has", "have", "had"):
            return
        if not self.marked.endswith("@") or not (office or verb.lemma in self.words("achieving")):
            return
        if self.phrase == clause.subject and re.fullmatch(form, tags) and verb.stated and self.rest:
            if clause.key(self.rest[0]) not in ("a", "an") or verb.lemma in self.words("making"):
                for rest in self._shortened():
                    yield self._join(self._lead(events=verb.is_past), who, verb.stated, *map(self._say, rest))
        elif clause.key(self.phrase) == "by" and re.fullmatch(form, tags[1:]) and not self._is_after_another_verb():
            past = self._past_tense(verb)
            if past and verb.auxiliary in ("was", "were"):
                for rest in self._shortened():
                    yield self._join(who, past, self.subject, *map(clause.say, rest))

    def _place(self) -> Iterator[str]:
        clause, verb = self.clause, self.clause.verb
        entry = self.script.linked.get(self.script.said(*self.fact.range))
        if entry and entry.type in ("city", "country") and verb.lemma == "be" and clause.rest == (self.phrase,):
            if self.marked == "@" and self.subject.startswith("the "):
                yield self._join(self._lead(), self._inverted(f"which {entry.type}", []))
            elif office := re.fullmatch(
                r"(?:the )?(mayor|president|prime minister|king|queen) of @", self.marked, re.IGNORECASE
            ):
                yield self._join(self._lead(), self._inverted(f"which {entry.type}", []), office[1], "of")
        match = re.fullmatch(r"(in|to|from) (?:the )?@(?:, \w+)?", self.marked)
        if not (entry and match) or entry.type not in ("city", "country") or self._is_after_another_verb():
            return
        # After an object, the place may be that of the object.
        attached = self.phrase in clause.fronted or verb.participle or not any(one.kind == "noun" for one in self.rest)
        if verb.lemma in self.words("placing") and (attached or verb.lemma in self.words("making")):
            for rest in self._shortened():
                yield self._inverted(
                    f"{match[1]} which {'place' if entry.type == 'city' else 'country'}", rest
                ).replace("which place", "which town or city")

    def _term(self) -> Iterator[str]:
        verb = self.clause.verb
        names = verb.participle in ("called", "known") and self.phrase in self.clause.rest[:1]
        if names and re.fullmatch(r"(?:as )?(?:an? |the )?@", self.marked):
            yield self._join(self._lead(), self._inverted("what", []), "as" * (verb.participle == "known"))

    def _thing(self) -> Iterator[str]:
        clause = self.clause
        match = re.fullmatch(r"((?:out of|\w+) )??(?:an? )?@", self.marked)
        if not match or self.phrase not in clause.rest or self._is_after_another_verb() or clause.verb.lemma == "be":
            return
        if bool(match[1]) == (self.phrase.kind == "prepositional") and clause.is_whole:
            before = [one for one in self.rest if one.first < self.phrase.first]
            after = map(clause.say, (one for one in self.rest if one.first > self.phrase.first))
            yield self._join(self._lead(), self._inverted("what", before), (match[1] or "").strip(), *after)

    def _reason(self) -> Iterator[str]:
        clause = self.clause
        if not re.match(r"(?:in order )?(?:to|because|so)\b", clause.say(self.phrase).lower()):
            return
        if self.fact.begin > clause.sentence.words[self.phrase.first].begin + len("in order "):
            return
        if clause.verb.lemma == "be" and not self.rest:
            if match := re.fullmatch(r"the (?:purpose|aim|goal|intention|point|job|role) of .+", self.subject):
                yield f"what {clause.verb.auxiliary} {match[0]}"
        elif clause.verb.lemma != "be" or self.fact.sort == "cause":
            ends = self.phrase.first if self.phrase in clause.rest else clause.end
            yield self._join(
                self._lead(events=True), self._inverted("why", [one for one in self.rest if one.first < ends])
            )

    # The parts of a question.

    def _inverted(self, opening: str, rest: Sequence[Phrase], auxiliary: str = "") -> str:
        verb = self.clause.verb
        return self._join(opening, auxiliary or verb.auxiliary, self.subject, verb.rest, *map(self._say, rest))

    def _say(self, phrase: Phrase) -> str:
        said = self.clause.say(phrase)
        return self.it or said if said == "it" else said

    def _lead(self, *, events: bool = False) -> str:
        """What stood before the subject may limit the statement, so it is kept. An event needs only its date."""
        clause = self.clause
        kept = [one for one in clause.fronted if one != self.phrase and not self._is_dispensable(one)]
        kept = [one for one in kept if not re.match("B?G|D.*(?<!Y)$", clause.tags(one)) and clause.key(one) != "since"]
        kept = [one for one in kept if "Y" in clause.tags(one) and one.kind == "prepositional"] if events else kept
        return " ".join(f"{_lowered(clause, one, clause.say(one))}," for one in kept)

    def _shortened(self) -> Iterator[list[Phrase]]:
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
            versions = (
                [[], *versions] if bare and (not self.subject.islower() or "the first " in self.subject) else versions
            )
        if not clause.is_whole and self.rest and clause.sentence.tags[clause.end] == "R":
            versions = versions if clause.tags(self.rest[-1]).endswith("P") else versions[1:]
        room = _COMFORTABLE_WORDS - 4 - len(self.subject.split())
        yield from sorted(versions, key=lambda rest: max(sum(one.last - one.first for one in rest) - room, 0))

    def _is_after_another_verb(self) -> bool:
        """Then the phrase may belong to that one, as in "planned to open in 1990"."""
        kinds = [one.kind for one in self.clause.rest if one.first < self.phrase.first]
        return "infinitive" in kinds or "participle" in kinds

    def _is_dispensable(self, phrase: Phrase) -> bool:
        return bool(self.script.table.pattern("dispensable_phrase").fullmatch(self.clause.say(phrase).lower()))

    def _counts(self, things: str) -> bool:
        """As opposed to a measure, which "how many" asks for badly."""
        first = things.split()[0]
        return first not in self.words("units") or first in self.words("counted_units")

    def _past_tense(self, verb: Verb) -> str | None:
        participle = verb.participle
        past = self.script.table.data["past_tenses"].get(participle) or participle
        return verb.rest.replace(participle, past) if past != participle or past.endswith(("d", "t", "de")) else None

    def _marked(self, said: str, mark: str) -> str:
        answer = re.escape(self.script.said(*self.fact.range))
        return re.sub(rf"(?<![\w.,]){answer}(?![\d,.]?\d)", mark, said, count=1)

    @staticmethod
    def _join(*parts: str) -> str:
        return " ".join(filter(None, parts))


def _lowered(clause: Clause, phrase: Phrase, said: str) -> str:
    return said if clause.tags(phrase)[0] == "P" else said[0].lower() + said[1:]
