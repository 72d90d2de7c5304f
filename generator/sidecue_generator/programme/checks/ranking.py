"""How likely an editor is to air a draft of the rules: a logistic regression on signs that any draft can show.

`tools/rankings/questions.py` fits its weights, and `docs/performance.md` says to what.
"""

from typing import get_args

from sidecue_analysis.lang import fold
from sidecue_analysis.ranking import chance
from sidecue_generator.programme.checks.references import reference_signs
from sidecue_generator.programme.draft import Draft, Rejected, Verified
from sidecue_generator.programme.facts import Sort, qualities
from sidecue_generator.programme.script import Script, words_of

LEAST_CHANCE = 0.6
"""That an editor would air a question of the rules."""
_NEUTRAL = {"country", "described", "news", "share", *get_args(Sort)}
_MERITS = {"achievement", "general_truth", "milestone", "named_subject", "plain"}
_MERITS |= {"central", "self_contained", "specific"}
_USUAL_WORDS = 14
_AROUND = 400


def check_by_ranking(script: Script, draft: Draft) -> Verified:
    if (airable := chance("question", signs(script, draft))) < LEAST_CHANCE:
        raise Rejected("an editor would hardly air it")
    return Verified(draft, airable)


def signs(script: Script, draft: Draft) -> dict[str, float]:
    """Each is 0 or 1, or of about that size."""
    fact, words, listed = draft.fact, words_of(draft.tokens(script)), script.table.words
    around = script.text.words(fact.begin - _AROUND, fact.end + _AROUND)
    entry = script.linked.get(script.said(*fact.range))
    content = [word for word in words if word.stem]
    found = {
        fact.sort: 1,
        **dict.fromkeys(draft.signs or (), 1),
        **qualities(script, fact),
        **reference_signs(script, draft),
        "heading": bool(draft.topic),
        "long": max(len(words) - _USUAL_WORDS, 0) / 8,
        "bare": len(content) < 3,
        "comma": ", " in draft.question,
        "commas": draft.question.count(", ") > 1,
        "viewer": any(word.key in listed("viewer") for word in words),
        "chat": min(sum(word.key in listed("chatty") for word in around) / 5, 1),
        "news": script.says("recent", *fact.statement.range),
        "country": bool(entry and entry.type == "country"),
        "share": bool(fact.figure and fact.figure.most == 100),
        "commentary": bool(script.table.pattern("going_on").search(fold(draft.question))),
        "person_without_a_deed": fact.sort == "person" and not script.says("deed", *fact.statement.range),
    }
    return found | {"plain": all(value < 0.5 for name, value in found.items() if side(name) < 0 and name != "chat")}


def side(sign: str) -> int:
    """1 for a merit, which may only raise a draft's chance, -1 for a fault, and 0 for a sign that may do either."""
    return 0 if sign in _NEUTRAL else 1 if sign in _MERITS else -1
