"""Guesses move behind their lines, and other cues make way."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_server.live import Item, Script, asked_afterwards, guesses


def quiz(id, start, **more):
    body = {"kind": "quiz", "question": "When?", "options": ["1790", "1821"], "answer": 1}
    return Item(id, body | more, start, start + 20)


def guess(id="guess", start=100, **more):
    return quiz(id, start, guess=True, evidence={"text": "In 1821.", "start": start + 21, "end": start + 25}, **more)


def card(id, start, end, text="A mill."):
    return Item(id, {"kind": "card", "title": "Harby", "text": text}, start, end)


def times(*items, **span):
    return {id: (one.start, one.end) for id, one in asked_afterwards(Script(items), **span).items.items()}


def test_a_guess_follows_its_line_or_the_question_in_its_way_and_the_show_is_unchanged():
    show = Script([guess(harmless_for=28)])
    moved = asked_afterwards(show).items["guess"]
    assert (moved.start, moved.end, moved.body.keys() & {"guess", "harmless_for"}) == (126, 146, set())
    assert [one.start for one in guesses(show)] == [100]
    assert times(guess(), quiz("other", 130)) == {"guess": (157, 177), "other": (130, 150)}


@pytest.mark.parametrize(
    ("items", "span"),
    [
        ([guess(harmless_for=27)], {}),
        ([guess(harmless_for=50), quiz("other", 130)], {}),
        ([guess()], {"last": 145}),
        ([guess()], {"first": 101}),
        ([quiz("guess", 100, guess=True)], {}),
        ([guess(), quiz("one", 130), quiz("two", 160)], {}),
        ([guess(), quiz("other", 130, explanation="The mill of 1821.")], {}),
    ],
)
def test_it_stays_a_guess_without_a_harmless_and_fair_place(items, span):
    assert [(one.id, one.start) for one in guesses(asked_afterwards(Script(items), **span))] == [("guess", 100)]


def test_cards_end_before_it_or_follow_it():
    cards = card("early", 110, 130), card("next", 127, 147), card("then", 160, 180), card("far", 200, 220)
    assert times(guess(), *cards, card("backdrop", 0, 900)) == {
        "early": (110, 125.5),
        "guess": (126, 146),
        "next": (153, 167),
        "then": (167.5, 181.5),
        "far": (200, 220),
        "backdrop": (0, 900),
    }


def test_a_card_with_the_answer_never_comes_first():
    telling = card("telling", 110, 120, "Built in 1821.")
    assert times(guess(), telling)["telling"] == (153, 163)
    assert times(guess(), telling, last=150)["telling"] == (126.5, 136.5)  # The session defers it from there.


@given(st.lists(st.tuples(st.sampled_from(["guess", "quiz", "card"]), st.integers(27, 70)), max_size=12))
def test_no_cue_is_lost_and_no_questions_meet(plan):
    items, start = [], 0
    for number, (kind, gap) in enumerate(plan):
        id, start = str(number), start + gap
        items.append(card(id, start, start + 20) if kind == "card" else (guess if kind == "guess" else quiz)(id, start))
    moved = asked_afterwards(Script(items), last=start + 30).items
    assert all(one.start <= moved[one.id].start < min(moved[one.id].end, start + 30) for one in items)
    questions = sorted((one for one in moved.values() if one.is_question), key=lambda one: one.start)
    assert all(one.end + 7 <= other.start for one, other in combinations(questions, 2))
