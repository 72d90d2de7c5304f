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
from sidecue_generator.questions.years import year_options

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


def test_numbers_ascend_but_years_do_not():
    assert show(0).options("q", "$900", ["$12,000", "$40", "$1,500"]) == (["$40", "$900", "$1,500", "$12,000"], 1)
    assert {show(seed).options("q", "1990", ["1985", "1995", "2000"])[1] for seed in range(30)} == {0, 1, 2, 3}


@given(st.integers(1000, 2030), st.integers(1900, 2030), SEEDS)
def test_wrong_years_fall_on_both_sides_and_never_in_the_future(answer, latest, seed):
    wrong = year_options(answer, latest, Random(seed))
    if latest - answer < 2:
        assert wrong is None
    else:
        assert len(set(wrong)) == 3
        assert min(wrong) < answer < max(wrong) <= latest
        assert all(abs(year - answer) >= 2 for year in wrong)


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
