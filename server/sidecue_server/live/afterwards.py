"""A show whose guesses are asked after their line, where they can earn points while TVs lag. No I/O."""

from dataclasses import replace
from operator import attrgetter

from sidecue_server.live.records import NEVER
from sidecue_server.live.script import Item, Script
from sidecue_server.live.spoilers import gives_away

AFTER_LINE_SECONDS = 1
PATIENCE_SECONDS = 40
"""How long a question, or a card that makes way for one, may wait for room."""
REVEAL_SECONDS = 7
GAP_SECONDS = 0.5
GLANCE_SECONDS, READING_SECONDS = 6, 14
"""A card is cut short only once it has had the first. One that has to wait keeps up to the second."""
BACKDROP_SECONDS = 60
"""A card that is up for longer is meant to stay beside other cues."""

_START = attrgetter("start")


def guesses(show: Script) -> list[Item]:
    return [item for item in show.items.values() if item.is_scored and item.body.get("guess")]


def asked_afterwards(show: Script, first: float = 0, last: float = NEVER) -> Script:
    """A copy, for playing from `first` to `last`. A guess that has no place after its line stays as it is."""
    script, waits = Script(show.items.values()), Script()
    for guess in sorted(guesses(show), key=_START, reverse=True):  # A later one leaves room for an earlier one.
        if guess.start >= first and (question := _after_its_line(script, guess, last)):
            script.add(question)
            waits.add(replace(question, start=guess.start, end=question.end + REVEAL_SECONDS))
    _make_way(script, waits, last)
    return script


def _after_its_line(show: Script, guess: Item, last: float) -> Item | None:
    if not (line := guess.body.get("evidence")):
        return None
    earliest = max(guess.start, line["end"] + AFTER_LINE_SECONDS)
    start = _clear_of_questions(show, guess, earliest, guess.seconds + REVEAL_SECONDS)
    end, harmless = start + guess.seconds, guess.body.get("harmless_for")
    if start > earliest + PATIENCE_SECONDS or end > last:
        return None
    if harmless is not None and end + REVEAL_SECONDS > line["end"] + harmless:
        return None
    overtaken = (one for one in show.overlapping(guess.start, start) if one.is_question and one.start > guess.start)
    # As a card, a question is judged with all that its reveal shows.
    if any(gives_away(replace(one, body=one.body | {"kind": "card"}), guess) for one in overtaken):
        return None
    body = {name: value for name, value in guess.body.items() if name not in ("guess", "harmless_for")}
    return Item(guess.id, body, round(start, 3), round(end, 3))


def _make_way(show: Script, waits: Script, last: float) -> None:
    """Cards end before a moved question or follow it, in their order. None is left out.

    `waits` has each moved question, from where it used to open until its reveal.
    """
    free = 0.0
    for card in sorted((one for one in show.items.values() if not one.is_question), key=_START):
        near = [show.items[one.id] for one in waits.overlapping(card.start, card.end)]
        told = [one for one in near if waits.items[one.id].start <= card.start and gives_away(card, one)]
        meets = card.start < free or any(one.start < card.end for one in near)
        if not told and (card.seconds > BACKDROP_SECONDS or not meets):
            continue
        earliest = max([card.start, *(one.end + REVEAL_SECONDS for one in told)])
        start = _clear_of_questions(show, card, max(earliest, free), GLANCE_SECONDS + GAP_SECONDS)
        end = max(card.end, start + min(card.seconds, READING_SECONDS))
        if start <= earliest + PATIENCE_SECONDS and start + GLANCE_SECONDS <= last:
            ahead = (one for one in show.overlapping(start, end) if one.is_question and one.start > start)
            end = min([end, *(one.start - GAP_SECONDS for one in ahead)])
            free = end + GAP_SECONDS
        else:
            # It shows beside the question. If it gives the answer away, the session keeps it back until the reveal.
            start = max([card.start, *(one.start + GAP_SECONDS for one in told)])
            end = start + card.seconds
        if (start, end) != (card.start, card.end):
            show.add(replace(card, start=round(start, 3), end=round(end, 3)))


def _clear_of_questions(show: Script, item: Item, start: float, length: float) -> float:
    """The first time from `start` with `length` seconds free of other questions, or one that is past all patience."""
    near = show.overlapping(start - REVEAL_SECONDS, start + PATIENCE_SECONDS + length)
    for other in sorted(near, key=_START):
        if other.is_question and other.id != item.id and other.start < start + length:
            start = max(start, other.end + REVEAL_SECONDS)
    return start
