"""Questions that ask for a year, a number or a name that was just said."""

import datetime
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from sidecue_analysis.lang import fold
from sidecue_core.cues import Quiz
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.programme import asking
from sidecue_generator.programme.common import has_layers, quoted, source, wording
from sidecue_generator.programme.figures import wrong_numbers, wrong_years
from sidecue_generator.programme.names import Cast, Name
from sidecue_generator.programme.numbers import quantities, said_values, written
from sidecue_generator.programme.statements import Statement, Statements
from sidecue_generator.show import Show

PATIENCE = 40.0
_HOUSEHOLD = 8
"""A name that has been heard more often than this is too easy an answer."""


def programme_questions(show: Show) -> Iterator[Candidate]:
    if has_layers(show, "names"):
        statements = Statements(show)
        yield from _years(show, statements)
        yield from _numbers(show, statements)
        yield from _names(show, statements)


def _years(show: Show, statements: Statements) -> Iterator[Candidate]:
    for date in show.spans("dates"):
        year = int(date.features["value"][:4])
        begin = date.end - 4 if show.text[date.end - 4 : date.end] == str(year) else date.begin
        spelled = not show.text[begin].isdigit()
        if (begin == date.begin and len(date.features["value"]) > 4) or not (
            found := statements.around(begin, date.end, plain=True)
        ):
            continue
        dates = show.document.layers["dates"].covered(found.sentence.begin, found.sentence.end)
        gap = (begin, date.end)
        question = (begin == date.begin and asking.which_year(statements, found, *gap)) or _gap(statements, found, gap)
        latest = _latest_year(show, year)
        avoid = {int(other.features["value"][:4]) for other in dates}
        wrong = wrong_years(year, latest, avoid, show.random("year", question))
        if wrong and len(show.document.layers["dates"].covered(found.begin, found.end)) == 1:
            options = [str(one) for one in (year, *wrong)]
            yield _candidate(statements, found, "year", question, options, (options[0],), 0.45 if spelled else 0.55)


def _latest_year(show: Show, year: int) -> int | None:
    """What has happened cannot have happened after the programme was made."""
    made = show.settings.date or datetime.date.today()
    return made.year if year <= made.year else None


def _numbers(show: Show, statements: Statements) -> Iterator[Candidate]:
    found = list(quantities(show, statements.reading))
    said = said_values(found)
    for one in found:
        if not (statement := statements.around(one.begin, one.end, plain=True)):
            continue
        symbol = one.unit if show.text[one.begin - 1 : one.begin] == one.unit else ""
        gap = (one.begin - len(symbol), one.end)
        direct = asking.how_many(statements, statement, *gap) if one.countable else None
        question = direct or _gap(statements, statement, gap)
        # A gap before a plural cannot be filled with "one".
        least = Decimal("0.1") if one.value % 1 else Decimal(1 if direct else 2)
        near = said[one.unit] if len(said[one.unit]) <= 4 else {one.value}
        if wrong := wrong_numbers(one.value, least, one.most, near, show.random("number", question)):
            options = written([one.value, *wrong], show.text[one.begin : one.end], one.spelled, show.language)
            spoiler, options = (options[0], one.unit), [symbol + option for option in options]
            yield _candidate(statements, statement, "number", question, options, spoiler, 0.5)


def _names(show: Show, statements: Statements) -> Iterator[Candidate]:
    cast = Cast(show)
    asked = set()
    heard: Counter[str] = Counter()
    for name in cast.names:
        parts = fold(name.text).split() if name.kind[:1] == ("person",) else [fold(name.text)]
        heard.update(parts)
        if not name.kind or name.text in asked or max(heard[part] for part in parts) > _HOUSEHOLD:
            continue
        statement = statements.around(name.begin, name.end)
        if not statement or not _is_clear(statements, statement, name):
            continue
        gap = (name.begin, name.end)
        direct = asking.who(statements, statement, *gap) if name.kind[0] == "person" else None
        if not direct and name.begin == statement.begin:
            continue  # A line that opens with its gap reads badly.
        question = direct or _gap(statements, statement, gap)
        sentence = show.text[statement.begin : min(statement.end + 120, statement.sentence.end)]
        wrong = cast.wrong(name, f"{sentence} {statement.subject or ''}", show.random("name", question))
        if len(wrong) >= 2:
            asked.add(name.text)
            yield _candidate(statements, statement, "name", question, [name.text, *wrong], (name.text,), 0.45)


def _is_clear(statements: Statements, statement: Statement, name: Name) -> bool:
    """Not one of a list, not given away by the other words, and not the only thing that the line is about."""
    before = [word for word in statement.words if word.end <= name.begin]
    after = [word for word in statement.words if word.begin >= name.end]
    own = {word.stem[:5] for word in statements.reading.tokens(name.begin, name.end) if word.stem}
    stems = [word.stem for word in before + after if word.stem]
    if len(stems) + 2 * bool(statement.subject) < 3 or any(stem[:5] in own for stem in stems):
        return False
    if statements.show.text[name.begin - 1 : name.begin] == "-":
        return False
    if (
        name.kind[0] in ("city", "country", "region")
        and after
        and after[0].stem
        and not statements.classes.is_verb(after[0])
    ):
        return False
    listing = statements.listed("listing")
    if any(word.key in listing for word in before[-1:] + after[:1]):
        return False
    beside = [word for word in before[-2:] + after[:2] if word.stem and word is not statement.words[0]]
    commas = any(word.key == "," for word in before[-1:] + after[:1])
    return not (commas and any(statements.classes.is_name(word, statement.words[0]) for word in beside))


def _gap(statements: Statements, statement: Statement, gap: tuple[int, int]) -> str:
    show = statements.show
    if statement.subject and not statement.personal:
        return wording(show.language).say("restated", text=statements.restated(statement, gap))
    return wording(show.language).say("gap", quote=quoted(show, statements.line(statement, gap)))


def _candidate(
    statements: Statements,
    statement: Statement,
    family: str,
    question: str,
    options: list[str],
    spoiler: tuple[str, ...],
    weight: float,
) -> Candidate:
    """The right option comes first in `options`."""
    show = statements.show
    cue_id = stable_id("q", family, question)
    shuffled, answer = show.options(cue_id, options[0], options[1:])
    evidence = show.evidence(statement.begin, statement.end)
    body = Quiz(
        v=1,
        question=question,
        options=shuffled,
        answer=answer,
        explanation=wording(show.language).say("explanation", quote=quoted(show, statements.line(statement))),
        source=source(show),
        evidence=evidence,
        confidence=0.75 if statement.subject else 0.9,
    )
    return Candidate(
        id=cue_id,
        family=f"said_{family}",
        body=body,
        earliest=evidence.end + 1,
        patience=PATIENCE,
        weight=round(weight + _worth(show, statement), 3),
        spoilers=(spoiler,),
        topics=frozenset({f"sentence:{statement.sentence.begin}"}),
    )


def _worth(show: Show, statement: Statement) -> float:
    """More for a short line about what the show is about, and less for an aside."""
    keyphrases = show.document.layers.get("keyphrases")
    spans = keyphrases.covered(statement.begin, statement.end) if keyphrases else []
    central: float = max((span.features["score"] for span in spans), default=0.0)
    return 0.2 * central + 0.05 * statement.plain - 0.15 * statement.personal - 0.01 * max(len(statement.words) - 16, 0)
