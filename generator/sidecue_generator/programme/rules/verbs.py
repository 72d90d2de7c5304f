"""A predicate's verb, in the forms that a question needs."""

import re
from typing import NamedTuple

from sidecue_generator.programme.rules.clauses import Clause
from sidecue_generator.programme.rules.lines import Line, said, tags
from sidecue_generator.programme.rules.pronouns import is_plural
from sidecue_generator.programme.script import Script


class Verb(NamedTuple):
    """It takes the predicate's first `length` words. "First opened" is asked with "did" and `asked` "first open"."""

    length: int
    auxiliary: str
    asked: str
    lemma: str
    is_passive: bool = False


def verb_of(script: Script, clause: Clause) -> Verb | None:
    """None if we cannot be sure of it."""
    letters = tags(clause.predicate)
    if script.text.lexicon.has_tags:
        match = re.match(r"B*(?:X(?:B*X)*(?:B*[GV])?|V)", letters)
        return match and _english(script, clause.subject, clause.predicate[: match.end()])
    if not (match := re.match("[XV]U?" if script.table.data["grammar"]["verb_last"] else "[UD]*(?:X+B?V?|V)", letters)):
        return None
    words = clause.predicate[: match.end()]
    head = [word for word in words if word.tag in "XV"][-1]
    return Verb(match.end(), "", said(words), head.key)


def _english(script: Script, subject: Line, group: Line) -> Verb | None:
    words, listed = [word.key for word in group], script.table.words
    verbs = [word.key for word in group if word.tag != "B"]
    head, lemma = verbs[-1], _lemma(script, verbs[-1])
    if any("'" in word for word in words) or verbs[0].endswith("ing") or head in listed("modals"):
        return None
    if verbs[1:] or lemma == "be":
        is_passive = bool(verbs[1:]) and _lemma(script, verbs[-2]) == "be" and not head.endswith("ing")
        words.remove(verbs[0])
        return Verb(len(group), verbs[0], " ".join(words), lemma, is_passive)
    auxiliary = _form_of_do(script, head, lemma, plural=bool(subject) and is_plural(script, subject))
    return Verb(len(group), auxiliary, " ".join([*words[:-1], lemma]), lemma) if auxiliary else None


def _form_of_do(script: Script, verb: str, lemma: str, *, plural: bool) -> str | None:
    """The one that asks about this verb, or None if its tense is in doubt."""
    if verb != lemma and verb.endswith("s"):
        return "does"
    if verb in script.table.words("unchanging") and not plural:
        return "did"
    if verb != lemma:
        return None if verb.endswith(("en", "wn", "ne")) else "did"
    return "do" if plural and verb not in script.table.words("unchanging") else None


def _lemma(script: Script, word: str) -> str:
    if word.endswith("sses"):
        return word[:-2]
    return str(script.table.data["infinitives"].get(word) or script.text.lexicon.lemma(word))
