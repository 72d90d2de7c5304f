"""Turns the clause that holds a fact into a direct question."""

import re
from collections.abc import Callable, Iterator

from sidecue_analysis.text import sentence_case
from sidecue_generator.programme.english.amounts import amount
from sidecue_generator.programme.english.asking import Asking, join
from sidecue_generator.programme.english.grammar import Grammar, Phrase
from sidecue_generator.programme.english.naming import Naming
from sidecue_generator.programme.facts import NUMERIC, REASONS, Fact, Sort
from sidecue_generator.programme.script import Script

MOST_WORDS = 21

_PLACES = {"city": "town or city", "country": "country"}
_HEAD_OF_A_PLACE = re.compile(r"(?:the )?(mayor|president|prime minister|king|queen) of @", re.IGNORECASE)
_PAST = {"does": "did", "do": "did", "is": "was", "are": "were"}
_PERFECT = ("has", "have", "had")


class Wording:
    def __init__(self, script: Script, grammar: Grammar, naming: Naming) -> None:
        self._script, self._grammar, self._naming = script, grammar, naming

    def questions(self, fact: Fact) -> Iterator[str]:
        """Ways to ask for a fact, the best first."""
        if fact.description:
            yield self._described(fact)
        for asking in self._askings(fact):
            for question in _ASKERS[fact.sort](asking) if asking.subject != "there" or fact.figure else ():
                if len(question.split()) <= MOST_WORDS:
                    yield sentence_case(f"{question}?")

    def gaps(self, fact: Fact) -> Iterator[str]:
        """The fact's clause alone, with a gap for its figure."""
        for asking in self._askings(fact) if fact.sort in NUMERIC else ():
            if line := asking.gap():
                yield sentence_case(f"{line}.")

    def is_plain(self, fact: Fact) -> bool:
        """Whether a gap can be left in the whole statement: a command, or for a year one with only main clauses."""
        if clauses := self._grammar.clauses(fact.statement.range):
            return bool(fact.year) and "R" not in clauses[0].sentence.tags and clauses[0].is_main
        words = self._script.text.words(*fact.statement.range)
        return self._script.syntax.is_command(words) and words[0].key.isalpha()

    def _askings(self, fact: Fact) -> Iterator[Asking]:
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
                    yield Asking(self._script, fact, clause, phrase, subject, it)

    def _described(self, fact: Fact) -> str:
        assert fact.description
        clauses = self._grammar.clauses(fact.statement.range)
        past = bool(clauses) and clauses[0].verb.is_past and self._script.says("long_ago", *fact.statement.range)
        if fact.sort == "person":
            return f"Who {'was' if past else 'is'} {fact.description}?"
        if fact.sort == "place":
            return f"In which town or city is {fact.description}?"
        return f"What name is given to {fact.description}?"


def _year(asking: Asking) -> Iterator[str]:
    """Only an event has one year. A historic present is asked in the past."""
    clause, verb, preposition = asking.clause, asking.clause.verb, asking.clause.key(asking.phrase)
    before_to = [
        clause.sentence.span(one.first - 1, one.first)
        for one in asking.rest
        if re.match("I[^DP]", clause.tags(one)) and clause.key(one) == "to"
    ]
    if asking.is_after_another_verb() or any(asking.script.says("takes_infinitive", *word) for word in before_to):
        return
    if not re.fullmatch(r"ID?[AB]?Y+", clause.tags(asking.phrase)) or asking.subject.startswith(("a ", "an ")):
        return
    is_a_state = verb.lemma in asking.words("states") and not verb.participle
    if preposition in ("in", "on") and not is_a_state and verb.auxiliary not in _PERFECT:
        opening = "in which decade" if asking.fact.is_decade else "in which year"
        yield from (asking.inverted(opening, rest, _PAST.get(verb.auxiliary, "")) for rest in asking.shortened())
    elif preposition == "since" and (is_a_state or "been" in verb.rest.split()) and not asking.fact.is_decade:
        yield from (asking.inverted("since which year", rest) for rest in asking.shortened())


def _person(asking: Asking) -> Iterator[str]:
    yield from _doer(asking, "who", r"[DANPS]*,?P+(?:OP+)?")
    clause = asking.clause
    is_chosen = clause.verb.lemma in asking.words("choosing") and asking.phrase in clause.rest[:1]
    if is_chosen and not clause.verb.participle and (match := re.fullmatch(r"(?:.*?([a-z]+),? )?@", asking.marked)):
        job = match[1] if match[1] and asking.script.text.lexicon.tag(match[1]) == "NN" else None
        if job or asking.rest:
            yield asking.inverted(f"which {job}" if job else "who", asking.rest)


def _organisation(asking: Asking) -> Iterator[str]:
    """The options share the name's last word, so the question may use it, as in "which museum"."""
    head = asking.script.said(*asking.fact.range).split()[-1].lower()
    if head in asking.words("bodies"):
        yield from _doer(asking, f"which {head}", r"D?P+")


def _doer(asking: Asking, who: str, form: str) -> Iterator[str]:
    """The answer must be the whole subject or agent, whose tags have this `form`, of a deed or an office."""
    clause, verb, tags = asking.clause, asking.clause.verb, asking.clause.tags(asking.phrase)
    if any(word.key in ("his", "her") for word in clause.sentence.words[clause.subject.first : clause.end]):
        return  # That would rule some options out.
    notable = verb.lemma in asking.words("achieving") or _is_an_office(asking)
    if (
        not notable
        or verb.auxiliary in _PERFECT
        or verb.stated.startswith("did ")
        or not re.search(r"@(?: of [A-Z][\w ]+)?$", asking.marked)
    ):
        return
    if asking.phrase == clause.subject and re.fullmatch(form, tags) and verb.stated and asking.rest:
        if clause.key(asking.rest[0]) not in ("a", "an") or verb.lemma in asking.words("making"):
            lead = asking.lead(events=verb.is_past)
            yield from (join(lead, who, verb.stated, *map(asking.say, rest)) for rest in asking.shortened())
    elif clause.key(asking.phrase) == "by" and re.fullmatch(form, tags[1:]) and not asking.is_after_another_verb():
        irregular = asking.script.table.data["past_tenses"].get(verb.participle)
        if verb.auxiliary in ("was", "were") and (irregular or verb.participle.endswith(("d", "t", "de"))):
            past = verb.rest.replace(verb.participle, irregular or verb.participle)
            yield from (join(who, past, asking.subject, *map(clause.say, rest)) for rest in asking.shortened())


def _is_an_office(asking: Asking) -> bool:
    """As in "is head of Harby Museum". What it is an office of has a name, which is more than initials."""
    if asking.clause.verb.lemma != "be" or not asking.rest:
        return False
    _, first, last = office = asking.rest[0]
    said = asking.clause.say(office)
    named = not said.islower() and not said.split()[-1].isupper()
    return named and asking.script.says("sole_office", *asking.clause.sentence.span(first, last))


def _place(asking: Asking) -> Iterator[str]:
    clause, verb = asking.clause, asking.clause.verb
    entry = asking.script.linked.get(asking.script.said(*asking.fact.range))
    if not entry or entry.type not in _PLACES or asking.is_after_another_verb():
        return
    if verb.lemma == "be" and clause.rest == (asking.phrase,):
        question = join(asking.lead(), asking.inverted(f"which {entry.type}", []))
        if asking.marked == "@" and asking.subject.startswith("the "):
            yield question
        elif office := _HEAD_OF_A_PLACE.fullmatch(asking.marked):
            yield join(question, office[1], "of")
    match = re.fullmatch(r"(in|to|from) (?:the )?@(?:, \w+)?", asking.marked)
    # After an object, the place may be that of the object.
    attached = asking.phrase in clause.fronted or verb.participle or all(one.kind != "noun" for one in asking.rest)
    if match and verb.lemma in asking.words("placing" if attached else "making"):
        yield from (asking.inverted(f"{match[1]} which {_PLACES[entry.type]}", rest) for rest in asking.shortened())


def _term(asking: Asking) -> Iterator[str]:
    participle = asking.clause.verb.participle
    names = participle in ("called", "known") and asking.phrase in asking.clause.rest[:1]
    if names and re.fullmatch(r"(?:as )?(?:an? |the )?@", asking.marked):
        yield join(asking.lead(), asking.inverted("what", []), "as" * (participle == "known"))


def _thing(asking: Asking) -> Iterator[str]:
    clause, phrase = asking.clause, asking.phrase
    match = re.fullmatch(r"(?:(out of|\w+) )??(?:an? )?@", asking.marked)
    if not match or phrase not in clause.rest or asking.is_after_another_verb() or clause.verb.lemma == "be":
        return
    if bool(match[1]) == (phrase.kind == "prepositional") and clause.is_whole:
        before = [one for one in asking.rest if one.first < phrase.first]
        after = (clause.say(one) for one in asking.rest if one.first > phrase.first)
        yield join(asking.lead(), asking.inverted("what", before), match[1] or "", *after)


def _reason(asking: Asking) -> Iterator[str]:
    clause, phrase = asking.clause, asking.phrase
    opening = clause.sentence.text.folded[clause.sentence.words[phrase.first].begin : asking.fact.begin]
    if opening.split() not in ([], ["in", "order"]):
        return
    if clause.verb.lemma == "be" and not asking.rest:
        if re.match(r"the (?:purpose|aim|goal|intention|point|job|role) of ", asking.subject):
            yield asking.inverted("what", [])
    elif clause.verb.lemma != "be" or asking.fact.sort == "cause":
        end = phrase.first if phrase in clause.rest else clause.end
        yield join(asking.lead(events=True), asking.inverted("why", [one for one in asking.rest if one.first < end]))


_ASKERS: dict[Sort, Callable[[Asking], Iterator[str]]] = {
    "year": _year,
    "figure": amount,
    "person": _person,
    "place": _place,
    "name": _organisation,
    "term": _term,
    "thing": _thing,
    "purpose": _reason,
    "cause": _reason,
}
