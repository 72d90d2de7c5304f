"""Step 1: which statements are worth a question, and which of their words should be its answer."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from sidecue_analysis import layers
from sidecue_analysis.lang import fold
from sidecue_analysis.text import Token
from sidecue_generator.programme.clauses import clause, finite_verbs
from sidecue_generator.programme.figures import Figure, figures
from sidecue_generator.programme.script import Range, Script, stems
from sidecue_generator.programme.statements import Statement

Sort = Literal["year", "figure", "person", "place", "name", "term", "purpose", "cause", "thing", "idea"]
"""A `name` is that of an organisation or a work. A `thing` is what something is made of, lives on or is done with.

An `idea` is an answer in a language model's own words.
"""

NUMERIC = ("year", "figure")
NAMES = ("person", "place", "name")
REASONS = ("purpose", "cause")

REASON_WORDS = range(3, 11)
DESCRIPTION_WORDS = range(2, 13)
LEAST_MEASURE, LEAST_COUNT = 4, 10
"""A smaller whole number leaves too little to guess."""

_WORTH: dict[Sort, float] = {
    "year": 0.8,
    "figure": 0.9,
    "person": 0.6,
    "place": 0.5,
    "name": 0.5,
    "term": 1.0,
    "purpose": 0.8,
    "cause": 0.8,
    "thing": 0.7,
    "idea": 0.9,
}
"""How much each sort of answer is worth knowing, before its statement is looked at."""
_SMALL = 10
"""A whole number below this is half as interesting."""
_HOUSEHOLD = 4
"""A name that has been heard more often than this is too easy an answer."""
_COMMON_ZIPF = 4.8
_THING_ZIPF = 4.4


@dataclass(frozen=True, kw_only=True)
class Fact:
    """The words `begin:end` of a statement, as the answer to a question still to be written."""

    statement: Statement
    begin: int
    end: int
    sort: Sort
    figure: Figure | None = None
    year: int | None = None
    is_decade: bool = False
    description: str | None = None
    """Who or what the programme says that the answer is, as in "the head of Harby Museum"."""
    worth: float = 0.0
    """From 0 to 1: how central, specific and self-contained it is."""

    @property
    def range(self) -> Range:
        return self.begin, self.end


def choose_facts(script: Script, statements: Iterable[Statement]) -> list[Fact]:
    """Every answer that the statements assert, the best first."""
    chosen: list[Fact] = []
    heard = _times_heard(script)
    for statement in statements:
        found = [*numeric_facts(script, statement), *_names(script, statement, heard), *phrase_facts(script, statement)]
        found += [*_described(script, statement), *_located(script, statement, heard)]
        chosen += [rated(script, fact) for fact in found if _is_asserted(script, fact)]
    return sorted(chosen, key=_best_first)


def rated(script: Script, fact: Fact) -> Fact:
    """The fact with its worth: the mean of that of its sort and of three qualities of its statement."""
    begin, end = fact.statement.begin, fact.statement.end
    words = script.text.words(begin, end)
    content = [word for word in words if word.stem]
    central = sum(min(script.mentions_near(word.stem, begin) - 1, 4) for word in content) / 6
    specific = sum(script.syntax.zipf(word) < _COMMON_ZIPF for word in content) / 4
    leaning = script.language.words("pointers") | script.language.words("personal")
    named = any(word.capitalised and word.key in script.name_words and word.begin != fact.begin for word in words)
    alone = (0.5 + 0.5 * named) / (1 + sum(word.key in leaning for word in words))
    qualities = [math.tanh(central), min(specific, 1), alone]
    small = fact.figure and fact.figure.value < _SMALL and not fact.figure.value % 1
    return replace(
        fact, worth=round((_WORTH[fact.sort] * (0.5 if small else 1) + sum(qualities) / len(qualities)) / 2, 3)
    )


def numeric_facts(script: Script, statement: Statement) -> Iterator[Fact]:
    """The years that date something, and the figures that count or measure."""
    dates = script.show.document.select(layers.Date).covered(statement.begin, statement.end)
    for date in dates:
        year, before = int(date.value[:4]), script.text.words(statement.begin, date.begin)[-1:]
        begin = date.end - 4 if script.said(date.end - 4, date.end) == str(year) else date.begin
        paired = any(0 < abs(other.begin - date.begin) < 12 for other in dates)
        dating = not before or before[0].key in script.table.words("in_a_year") or script.language.capitalises_nouns
        if dating and not paired and (begin > date.begin or len(date.value) == 4):
            yield Fact(statement=statement, begin=begin, end=date.end, sort="year", year=year)
    for decade in script.table.pattern("decade").finditer(script.text.folded, *statement.range):
        begin = decade.start() + decade[0].index("1")
        year = int(script.said(begin, begin + 4))
        if year % 100 and not _is_listed(script, decade.start() - 4, decade.end()):  # "The 1800s" is a century.
            yield Fact(statement=statement, begin=begin, end=decade.end(), sort="year", year=year, is_decade=True)
    for figure in figures(script, statement.begin, statement.end):
        measures = figure.symbol or not script.language.words("units").isdisjoint(fold(figure.unit).split())
        scaled = not script.language.words("scales").isdisjoint(fold(figure.unit).split())
        if figure.value >= (LEAST_MEASURE if measures or scaled else LEAST_COUNT) or figure.value % 1:
            yield Fact(statement=statement, begin=figure.begin, end=figure.end, sort="figure", figure=figure)


def phrase_facts(script: Script, statement: Statement) -> Iterator[Fact]:
    """Terms that the statement introduces, the reasons that it gives, and the things that it speaks of."""
    for phrase in _noun_phrases(script, statement):
        begin, end = phrase[0].begin, phrase[-1].end
        before = script.text.words(statement.begin, begin)[-4:]
        if not before or _is_listed(script, begin, end):
            continue
        cues = script.table.pattern("term_cue").finditer(script.text.folded, before[0].begin, begin)
        if any(not script.text.words(cue.end(), begin) for cue in cues):
            yield Fact(statement=statement, begin=begin, end=end, sort="term")
        elif min(map(script.syntax.zipf, phrase)) < _THING_ZIPF and _ends_its_phrase(script, end):
            cues = script.table.pattern("thing_cue").finditer(script.text.folded, before[0].begin, before[-1].end)
            if any(cue.end() == before[-1].end for cue in cues):
                yield Fact(statement=statement, begin=begin, end=end, sort="thing")
    yield from _reasons(script, statement)


def _best_first(fact: Fact) -> tuple[float, int]:
    return -fact.worth, fact.begin


def _is_asserted(script: Script, fact: Fact) -> bool:
    """Not quoted, doubted, denied or about its speaker, whom the viewer may not know. Each reaches rightwards."""
    begin, end = fact.statement.begin, clause(script, fact.statement.range, fact.range)[1]
    if sum(script.text.text.count(mark, begin, fact.begin - (fact.sort == "term")) for mark in '"“”«»„') % 2:
        return False
    if script.says("hedge", begin, end) or (fact.sort not in NUMERIC and script.says("opinion", *fact.statement.range)):
        return False
    barred = script.language.words("negations") | script.table.words("speaker")
    return not any(word.key in barred and not script.names.at(word.begin) for word in script.text.words(begin, end))


def _times_heard(script: Script) -> dict[int, int]:
    """For each name, by its offset, how often its last word has been said as a name so far."""
    heard: Counter[str] = Counter()
    counts = {}
    for name in script.names:
        last = script.said(name.begin, name.end).rpartition(" ")[2]
        heard[last] += 1
        counts[name.begin] = heard[last]
    return counts


def _names(script: Script, statement: Statement, heard: dict[int, int]) -> Iterator[Fact]:
    names = script.names.covered(*statement.range)
    for name in names:
        listed = name.type != "person" and _is_listed(script, name.begin, name.end)
        if heard[name.begin] > _HOUSEHOLD or listed or _describes(script, name):
            continue
        said, before = script.said(name.begin, name.end), script.text.words(statement.begin, name.begin)[-2:]
        fact = Fact(statement=statement, begin=name.begin, end=name.end, sort="name")
        if name.type == "person":
            if script.is_surely_a_person(script.full_name(said) or "") and not _is_joined(script, name.begin, name.end):
                yield replace(fact, sort="person")
        elif name.type != "place":
            yield fact
        elif sum(one.type == "place" for one in names) <= 2 and script.table.words("nearby").isdisjoint(
            w.key for w in before
        ):
            yield replace(fact, sort="place")


def _described(script: Script, statement: Statement) -> Iterator[Fact]:
    """A person who holds an office that has one holder, and a term that the statement defines."""
    roles, document = script.show.document.select(layers.Role), script.show.document
    for role in roles.covered(*statement.range):
        said, office = script.said(role.begin, role.end), re.sub("^(?:the|current) ", "", role.role)
        introduced = statement.begin <= role.said[0] < statement.end and not (role.bare or role.harmed)
        holders = {other.name for other in roles if other.role == role.role}
        sole = len(holders) == 1 and script.table.pattern("sole_office").match(fold(office))
        # A guest's credentials are no story, and neither is a body known only by its initials.
        notable = (
            not office.split()[-1].isupper()
            and script.mentions_near(script.text.words(role.begin, role.end)[-1].stem, role.begin) >= 2
        )
        if introduced and sole and notable and role.type == "person" and script.full_name(said):
            description = script.table.say("office", office=office)
            yield Fact(statement=statement, begin=role.begin, end=role.end, sort="person", description=description)
    for term in document.select(layers.Definition).covered(*statement.range):
        said = script.said(term.begin, term.end)
        meaning = script.parse(term.meaning)
        nominal = meaning[0].key in script.language.words("articles") or script.syntax.tag(meaning[-1]) == "NNS"
        if (
            (said.islower() or (said.istitle() and " " not in said))
            and not script.names.at(term.begin)
            and nominal
            and meaning[-1].is_word
            and len(meaning) in DESCRIPTION_WORDS
        ):
            yield Fact(statement=statement, begin=term.begin, end=term.end, sort="term", description=term.meaning)


def _located(script: Script, statement: Statement, heard: dict[int, int]) -> Iterator[Fact]:
    """The town of a house, an inn or a museum, as in "Harby Mill in Elston" and "In Elston, Harby Mill…"."""
    for first, second in pairwise(script.names.covered(*statement.range)):
        between, lead = fold(script.said(first.end, second.begin)), fold(script.said(statement.begin, first.begin))
        if script.table.pattern("located_in").fullmatch(between):
            venue, town = first, second
        elif script.table.pattern("located_in").fullmatch(lead) and between in (",", ", the"):
            town, venue = first, second
        else:
            continue
        name, place = script.said(venue.begin, venue.end), script.said(town.begin, town.end)
        entry, before = script.linked.get(place), script.text.words(statement.begin, venue.begin)[-1:]
        is_town = (
            entry.type == "city" if entry else town.type == "place" and not stems(script.parse(place)) & script.heads
        )
        is_whole = not any(
            (word.capitalised and word.stem) or word.key in ("'s", "and")
            for word in before
            if not word.gap.strip() and venue is first
        )
        is_venue = " " in name and fold(name).split()[-1] in script.table.words("venues")
        if is_town and is_venue and is_whole and heard[town.begin] <= _HOUSEHOLD and not _describes(script, town):
            article = "the " * any(word.key == "the" for word in before)
            yield Fact(statement=statement, begin=town.begin, end=town.end, sort="place", description=article + name)


def _is_joined(script: Script, begin: int, end: int) -> bool:
    beside = script.text.words(begin - 6, begin)[-1:] + script.text.words(end, end + 6)[:1]
    return any(word.key in script.language.words("conjunctions") for word in beside)


def acts(script: Script, fact: Fact) -> bool:
    """Whether a name is the subject of the verb after it, or the agent of a passive."""
    words = script.text.words(*fact.statement.range)
    before = [word.key for word in words if word.end <= fact.begin][-1:]
    following = [word for word in words if word.begin >= fact.end][:1]
    is_object = not script.language.words("prepositions").isdisjoint(before)
    is_subject = any(word in finite_verbs(script, words) and not word.gap.strip() for word in following)
    return (is_subject and not is_object) or not script.table.words("agent").isdisjoint(before)


def _describes(script: Script, name: layers.Name) -> bool:
    """As a name does in "the Leeds office", "pro-Leeds" and "Leeds's"."""
    text = script.text.text
    if text[name.begin - 1 : name.begin] == "-" or text[name.end : name.end + 1] in tuple("-'’"):
        return True
    following = script.text.tokens(name.end, name.end + 2)[:1]
    return any(token.stem and not script.syntax.is_verb(token) for token in following)


def _is_listed(script: Script, begin: int, end: int) -> bool:
    """One of several has no claim to be the only right answer."""
    before, after = script.text.tokens(begin - 30, begin)[-2:], script.text.tokens(end, end + 40)[:6]
    joining = script.language.words("conjunctions")
    before = [token for token in before if token.key not in script.language.words("articles")][-1:]
    if any(token.key in joining for token in before + after[:1]):
        return True
    if after[1:] and after[0].key == "," and (script.names.at(after[1].begin) or {t.key for t in after} & joining):
        return True
    return bool(before and before[0].key == "," and script.names.at(before[0].begin - 1))


def _noun_phrases(script: Script, statement: Statement) -> Iterator[list[Token]]:
    tokens = script.text.tokens(statement.begin, statement.end)
    unnamed = [token._replace(stem="") if script.names.at(token.begin) else token for token in tokens]
    for phrase in script.syntax.noun_phrases(unnamed):
        joined = phrase[0].gap == "-" or script.text.text[phrase[-1].end : phrase[-1].end + 1] in "-'’"
        if len(phrase) <= 3 and not joined:
            yield phrase


def _ends_its_phrase(script: Script, end: int) -> bool:
    following = script.text.tokens(end, end + 20)[:1]
    return not any(token.stem or token.key in script.language.words("of") for token in following)


def _reasons(script: Script, statement: Statement) -> Iterator[Fact]:
    """A reason runs from its cue to the end of its clause. It must stand without the words before it."""
    sort: Sort
    for sort in ("purpose", "cause"):
        reached = 0
        for cue in script.table.pattern(sort).finditer(script.text.folded, statement.begin, statement.end):
            fact = Fact(statement=statement, begin=cue.start(), end=cue.end(), sort=sort)
            words = script.text.words(cue.start(), clause(script, fact.statement.range, fact.range)[1])
            stop = script.text.find(script.table.pattern("after_a_reason"), cue.end(), words[-1].end)
            words = [word for word in words if not stop or word.begin < stop.start()]
            inner = cue.start() < reached  # As the second "to" is in "to force it to slow down".
            if not inner and _is_a_reason(script, words, sort) and (sort == "cause" or _is_aim(script, fact, words)):
                reached = words[-1].end
                yield replace(fact, end=words[-1].end)


def _is_a_reason(script: Script, words: list[Token], sort: Sort) -> bool:
    """It is short and whole, has no figure, and points at nothing outside its sentence."""
    if len(words) not in REASON_WORDS or words[-1].key in script.language.closed_class or len(stems(words)) < 2:
        return False
    if min(script.syntax.zipf(word) for word in words) > _THING_ZIPF:  # As banal as "to serve the local people".
        return False
    leaning = script.language.words("pointers") - script.language.table("words").words("inner") - {words[1].key}
    if any(word.key in leaning | script.language.words("personal") or word.key[0].isdigit() for word in words):
        return False
    clauses = len(finite_verbs(script, words[2:] if sort == "purpose" else words))
    return clauses <= 1 and not script.says("leaning", words[0].begin, words[-1].end)


def _is_aim(script: Script, fact: Fact, words: list[Token]) -> bool:
    """As opposed to "to the coast", and to the infinitive in "decided to leave"."""
    before = script.text.words(clause(script, fact.statement.range, fact.range)[0], fact.begin)
    is_verb = script.syntax.tag(words[1]) in ("VB", "VBP") or words[2].key in script.language.words("determiners")
    if not is_verb or (not words[1].stem and words[1].key in script.language.closed_class) or words[1].capitalised:
        return False
    if not before or script.says("aiming", before[0].begin, fact.begin):
        return True
    governed = script.says("takes_infinitive", before[-1].begin, fact.begin)
    return len(before) >= 3 and not (governed or script.says("controls_infinitive", before[0].begin, fact.begin))
