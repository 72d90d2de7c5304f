"""A statement as a direct question, where its grammar is simple enough to be sure of. Otherwise each gives None."""

from sidecue_analysis.text import Token
from sidecue_generator.programme.common import capitalised, wording
from sidecue_generator.programme.statements import Statement, Statements

_IN_YEAR = {"en": ("in",), "de": ("im", "jahr", "jahre"), "es": ("en",), "fr": ("en",)}
_HOW_MANY = {"en": "how many", "de": "wie viele", "fr": "combien de"}
_ROUGHLY = {
    "en": ("about", "around", "roughly", "approximately"),
    "de": ("etwa", "rund", "ungefähr"),
    "fr": ("environ",),
}


def which_year(statements: Statements, statement: Statement, begin: int, end: int) -> str | None:
    language = statements.reading.language.code
    before = [word for word in statement.words if word.end <= begin]
    after = [word for word in statement.words if word.begin >= end]
    lead = len(before)
    while before and before[-1].key in _IN_YEAR.get(language, ()):
        before.pop()
    if not statement.plain or (language != "de" and len(before) == lead):
        return None
    if not before and after and after[0].key == ",":
        after = after[1:]
    if any(word.key == "," or word.key in statements.listed("connectives") for word in before + after):
        return None
    ask = wording(language).say("which_year")

    def text(words: list[Token]) -> str:
        return statements.text(statement, words[0].begin, words[-1].end, verbatim=False) if words else ""

    def inner(words: list[Token]) -> str:
        said = text(words)
        named = statement.subject or statements.show.document.layers["names"].at(words[0].begin)
        common = words[0].key in statements.listed("determiners") or statements.classes.is_lower_case(words[0])
        return said[0].lower() + said[1:] if common and not named else said

    question = None
    if language == "de":
        if not before and lead != 1:
            question = f"{ask} {text(after)}"
        elif 1 < len(before) <= 6 and statements.classes.is_verb(before[-1]) and _is_subject(statements, before[0]):
            question = f"{ask} {text(before[-1:])} {inner(before[:-1])} {text(after)}"
    elif language == "es":
        if not before and (after[0].key == "se" or statements.classes.is_verb(after[0])):
            question = f"{ask} {text(after)}"
    elif not (before and after):
        words = before or after
        verbs = [n for n, word in enumerate(words) if n and _is_verb(statements, words[n - 1], word)]
        question = f"{text(words)} {ask}"
        if language == "en" and verbs and verbs[0] <= 7 and statements.classes.tag(words[verbs[0] - 1]) != "RB":
            subject, verb, rest = words[: verbs[0]], words[verbs[0]], words[verbs[0] + 1 :]
            if verb.key in ("was", "were"):
                question = f"{ask} {verb.key} {inner(subject)} {text(rest)}"
            elif len(verbs) == 1 and _is_past(statements, verb, rest):
                question = f"{ask} did {inner(subject)} {statements.classes.lexicon.lemma(verb.key)} {text(rest)}"
    return question and _finished(language, question)


def how_many(statements: Statements, statement: Statement, begin: int, end: int) -> str | None:
    language = statements.reading.language.code
    before = [word for word in statement.words if word.end <= begin]
    if not statement.plain or language not in _HOW_MANY or any(word.key == "," for word in statement.words):
        return None
    last = before[-1].key if before else ""
    if last in statements.listed("determiners") or (last == "en" and language == "fr"):
        return None
    if last not in _ROUGHLY[language] and before and statements.reading.find("roughly", before[-1].begin, begin):
        return None
    if any(word.key in statements.listed("connectives") for word in statement.words):
        return None
    if language == "de" and last in statements.listed("prepositions") - {"für", "um", "durch"}:
        return None  # "wie vielen", or not, by the case.
    ask, rest = _HOW_MANY[language], statements.text(statement, end, statement.end)
    if language == "fr" and statements.reading.folded[end + 1] in "aeiouh":
        ask, rest = "combien d’", rest.lstrip()
    return _finished(language, statements.text(statement, statement.begin, begin, verbatim=False) + ask + rest)


def who(statements: Statements, statement: Statement, begin: int, end: int) -> str | None:
    after = [word for word in statement.words if word.begin >= end]
    if begin != statement.begin or not statement.plain or not after or not statements.classes.is_verb(after[0]):
        return None
    return wording(statements.reading.language.code).say(
        "who", rest=statements.text(statement, after[0].begin, statement.end)
    )


def _is_subject(statements: Statements, opening: Token) -> bool:
    return opening.key in statements.listed("articles") or statements.classes.is_name(opening, opening)


def _is_verb(statements: Statements, last: Token, word: Token) -> bool:
    return statements.classes.is_verb(word) and last.key not in statements.listed("determiners")


def _is_past(statements: Statements, verb: Token, rest: list[Token]) -> bool:
    """As opposed to a participle, as in "a bridge built by Brunel"."""
    if verb.key in statements.listed("auxiliaries") or (rest and rest[0].key == "by"):
        return False
    tag, lemma = statements.classes.tag(verb), statements.classes.lexicon.lemma(verb.key)
    return (tag == "VBD" or (tag == "VBN" and verb.key.endswith("ed"))) and lemma != verb.key


def _finished(language: str, text: str) -> str:
    return wording(language).say("question", text=capitalised(text.strip()))
