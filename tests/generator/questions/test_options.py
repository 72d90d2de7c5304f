from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.transcript import document_from_text
from sidecue_generator import Settings, Show
from sidecue_generator.questions.draft import distractors, echoes
from sidecue_generator.questions.places import unit

NAMES = st.lists(st.text("abÀB", min_size=1, max_size=4), min_size=1, max_size=2).map(" ".join)
SEEDS = st.integers(0, 10**6)


def show(seed):
    return Show(document_from_text(""), None, Settings(seed=seed), print)


@given(NAMES, st.lists(NAMES | st.none(), max_size=20), SEEDS)
def test_no_option_repeats_or_holds_another(right, offered, seed):
    wrong = distractors(right, offered, Random(seed))
    if wrong is not None:
        keys = [f" {name_key(option)} " for option in [right, *wrong]]
        assert len(wrong) == 3
        assert set(wrong) <= set(offered)
        assert sum(one in other for one in keys for other in keys) == 4


def test_the_answers_length_and_place_give_nothing_away():
    pool = ["Ur", "Rom", "Oslo", "Gao", "Marseille", "Trondheim", "Casablanca", "Thessaloniki", "Montevideo"]
    lengths, places = Counter(), Counter()
    for seed in range(800):
        options, answer = show(seed).options("q", "Madrid", distractors("Madrid", pool, Random(seed)))
        lengths[sorted(options, key=len).index("Madrid")] += 1
        places[answer] += 1
    assert all(160 < count[rank] < 240 for count in (lengths, places) for rank in range(4))


@given(st.lists(NAMES, min_size=2, max_size=5, unique=True), SEEDS)
def test_the_order_is_the_same_whichever_option_is_right(names, seed):
    orders = [show(seed).options("q", right, [name for name in names if name != right]) for right in names]
    assert all(options == orders[0][0] for options, _ in orders)
    assert [options[answer] for options, answer in orders] == names


def test_chance_cannot_be_drawn_again_without_the_transcript():
    first, again, other = (
        Show(document_from_text(text), None, Settings(), print).random("q").random()
        for text in ("Ash.", "Ash.", "Elm.")
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("answer", "subject", "expected"),
    [("Tunis", "Tunisia", True), ("Brasília", "Brazil", True), ("South Sudan", "Sudan", True), ("Lima", "Peru", False)],
)
def test_an_answer_may_echo_its_subject(answer, subject, expected):
    assert echoes(answer, subject) is expected


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("Egyptian Pound", "en", "Pound"),
        ("Kenia-Schilling", "de", "Schilling"),
        ("CFA-Franc (BCEAO)", "de", "Franc"),
        ("nuevo séquel israelí", "es", "Séquel"),
        ("livre sterling", "fr", "Livre"),
    ],
)
def test_a_currency_is_offered_as_its_bare_unit(name, language, expected):
    assert unit(name, language) == expected
