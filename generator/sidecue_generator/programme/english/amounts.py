"""Questions that ask for a figure: how many, how tall, at what speed."""

import re
from collections.abc import Iterator

from sidecue_generator.programme.english.asking import Asking, join

_ROUGHLY = (
    "about|around|roughly|approximately|nearly|almost|some|over|more than|at least|just over|well over|an average of"
)
_ABOUT = rf"(?:(?:{_ROUGHLY}|just|only|exactly|a total of) )?"
_TIME = r"(?:second|minute|hour|day|week|month|year)s"
_LENGTH = r"(?:feet|foot|inches|miles|yards|\w*met(?:re|er)s|km|cm)"
_MONEY = rf"{_ABOUT}(?:[$£€]@(?: \w+illion)?|@ (?:\w+illion )?(?:dollars|euros))"
_SPENDING = ("pay", "spend", "raise", "earn", "make", "give", "donate", "receive", "invest", "borrow")
_MEASURE = "(?:speed|altitude|height|depth|temperature|population|length|age|weight|capacity|area|diameter|elevation)"
_MEASURES = (
    (rf"(?:be|stand|measure|grow) {_ABOUT}@ \w+ (tall|high|long|wide|deep|thick|old)", r"how \1"),
    (rf"(?:rise|tower) {_ABOUT}@ {_LENGTH}", "how high"),
    (rf"weigh {_ABOUT}@(?: \w+){{1,2}}", "how much"),
    (rf"(?:take|last) {_ABOUT}@ {_TIME}", "how long"),
    (rf"(?:cost|{'|'.join(_SPENDING)}) {_MONEY}", "how much"),
    (rf"(?:stretch|extend|travel|run|fly|walk|sail|drive|swim) (?:for )?{_ABOUT}@ {_LENGTH}", "how far"),
    (rf"(?:reach|have) (?:an? )?((?:top |maximum |average )?{_MEASURE})s? of {_ABOUT}@(?: [\w/°]+){{0,3}}", r"what \1"),
    (rf"reach {_ABOUT}@ degrees(?: \w+)?", "what temperature"),
    (rf"\w+ (at|to) (?:an?|the) ({_MEASURE}) of {_ABOUT}@(?: [\w/°]+){{0,3}}", r"\1 what \2"),
    (rf"\w+ (at|to) {_ABOUT}@ degrees(?: celsius| fahrenheit)?", r"\1 what temperature"),
    (rf"\w+ (at|to) {_ABOUT}@ (?:mph|km/h|knots|\w+ (?:an|per) hour)", r"\1 what speed"),
    (rf"\w+ for {_ABOUT}@ ({_TIME})", r"for how many \1"),
    (rf"(?:sell|buy|purchase) for {_MONEY}", "for how much"),
    (rf"(?:jump|rise|grow|increase|fall|drop|climb|shrink) {_ABOUT}@ ?(?:%|percent|per cent)", "by what percentage"),
    (rf"\w+ by {_ABOUT}@ ?(?:%|percent|per cent)", "by what percentage"),
)
"""The verb's infinitive and the phrase that holds the figure, and the words that ask for it."""
_COUNT = rf"{_ABOUT}@ (?:\w+illion )?(?P<things>[^@$%]+)"
_SHARE = rf"{_ABOUT}@ ?(?:%|percent|per cent) of (?P<things>.+)"


def amount(asking: Asking) -> Iterator[str]:
    """A figure after "when" is only the circumstance of another statement, and is not asked for."""
    clause, verb, figure = asking.clause, asking.clause.verb, asking.fact.figure
    assert figure
    if not clause.is_whole or (figure.describes and not re.fullmatch(_COUNT, asking.marked)):
        return
    if not clause.is_main and not verb.participle and clause.sentence.tags[clause.subject.first - 1] == "W":
        return
    roughly = "roughly" if re.search(rf"(?:{_ROUGHLY}) \W?@", asking.marked) else ""
    lead, rest, counting = asking.lead(), asking.rest, _counting(asking)
    if asking.phrase == clause.subject:
        if counting and verb.stated:
            yield join(lead, roughly, counting, verb.stated, *map(clause.say, rest))
    elif question := _measuring(asking):
        if asking.subject != "there" and not asking.is_after_another_verb():
            yield join(lead, roughly * question.startswith("how"), question)
    elif asking.phrase.kind == "noun" and clause.rest[0] == asking.phrase:
        if counting and (verb.lemma != "be" or asking.subject == "there") and not verb.participle:
            yield join(lead, roughly, asking.inverted(counting, rest))
        elif verb.lemma == "be" and re.search(rf"\b{_MEASURE}\b", asking.subject) and not rest:
            yield join(lead, roughly, asking.inverted("what", rest))


def _counting(asking: Asking) -> str | None:
    """The words that ask for a share or a count. "How many" asks badly for a measure, such as degrees."""
    if share := re.fullmatch(_SHARE, asking.marked):
        return f"what percentage of {share['things']}"
    if not (count := re.fullmatch(_COUNT, asking.marked)):
        return None
    first = count["things"].split()[0]
    return None if first in asking.words("units") - asking.words("counted_units") else f"how many {count['things']}"


def _measuring(asking: Asking) -> str | None:
    clause = asking.clause
    following = [one for one in asking.rest if one.first == asking.phrase.last and one.kind == "adverb"]
    for pattern, opening in _MEASURES:
        for extra in [], following:  # As "tall" is after "60 feet".
            words = join(clause.verb.lemma, asking.marked, *map(clause.say, extra)).lower()
            if match := re.fullmatch(pattern, words):
                telling = ("to", "from") if opening == "by what percentage" else ()
                rest = [one for one in asking.rest if one not in extra and clause.key(one) not in telling]
                question = match.expand(opening)
                # Nobody can say how old somebody was, or how much they spent, without the occasion.
                is_vague = clause.verb.is_past and (question == "how old" or clause.verb.lemma in _SPENDING)
                return None if is_vague and not rest else asking.inverted(question, rest)
    return None
