"""Whether one cue gives away the answer to a later question, and how a card can keep the secret."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from sidecue_analysis.knowledge import name_key
from sidecue_core.cues import Body, Card, Chapter, Estimate, Quiz, Quote, Related
from sidecue_generator.candidate import Candidate

Rivals = dict[tuple[str, float], list[Candidate]]


def shown_text(body: Body) -> str:
    """What a viewer learns from a cue, as the keys of its words with a space at each end."""
    match body:
        case Card():
            texts = [body.title, body.text, *(f"{fact.label} {fact.value}" for fact in body.facts)]
        case Quiz():
            texts = [body.question, body.options[body.answer], body.explanation or ""]
        case Estimate():
            texts = [body.question, f"{body.answer} {body.unit or ''}", body.explanation or ""]
        case Quote():
            texts = [body.text, body.speaker or ""]
        case Chapter() | Related():
            texts = [body.title, body.text]
        case _:
            texts = []
    return f" {' | '.join(map(_key, texts))} "


def secrets(question: Candidate) -> list[list[str]]:
    """The groups of phrases that would give a question away, in the form of `shown_text`."""
    groups = ([f" {key} " for phrase in group if (key := _key(phrase))] for group in question.spoilers)
    return [group for group in groups if group]


def spoils(earlier: Body, question: Candidate) -> bool:
    text = shown_text(earlier)
    return any(all(phrase in text for phrase in group) for group in secrets(question))


def discreet(cue: Candidate, questions: list[Candidate]) -> Body | None:
    """The fullest form of a cue that gives none of the questions away, or None if there is none."""
    return next((body for body in _forms(cue, questions) if not _spoils_any(body, questions)), None)


def rivalries(offered: list[Candidate], least_weight: float) -> tuple[Rivals, set[str]]:
    """The questions that a card from the same sentence cannot help giving away, and so would have to wait for.

    They are listed under the card's id and time. Where the sentence gives another good question, no card need
    wait, and their ids are returned as needless.
    """
    from_sentence: defaultdict[float, list[Candidate]] = defaultdict(list)
    for one in offered:
        if one.body.evidence:
            from_sentence[one.body.evidence.start].append(one)
    ahead_of: Rivals = defaultdict(list)
    needless: set[str] = set()
    for group in from_sentence.values():
        cards = {one.id: one for one in group if one.kind == "card"}.values()
        questions = [one for one in group if one.is_question and not one.is_guess]
        pairs = [(card, one) for card in cards for one in questions if not discreet(card, [one])]
        rivals = {one.id for _, one in pairs}
        if any(one.weight >= least_weight and one.id not in rivals for one in questions):
            needless |= rivals
        else:
            for card, one in pairs:
                ahead_of[card.id, card.earliest].append(one)
    return ahead_of, needless


def _forms(cue: Candidate, questions: list[Candidate]) -> Iterator[Body]:
    yield cue.body
    for card in (cue.body, cue.plainer):
        if isinstance(card, Card) and not _spoils_any(card := replace(card, facts=[]), questions):
            for fact in cue.body.facts if isinstance(cue.body, Card) else ():
                if not _spoils_any(fuller := replace(card, facts=[*card.facts, fact]), questions):
                    card = fuller
            yield card


def _spoils_any(body: Body, questions: list[Candidate]) -> bool:
    return any(spoils(body, question) for question in questions)


_key = lru_cache(maxsize=4096)(name_key)
