from collections import Counter
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_core.cues import Estimate
from sidecue_generator.numbers import slider, wrong_decades, wrong_numbers, wrong_years

SEEDS = st.integers(0, 10**6)
VALUES = st.builds(
    lambda digits, power: Decimal(f"{digits * 10.0**power:.12g}"), st.integers(100, 9999), st.integers(-1, 5)
)


def ranks(answer, draw):
    return Counter(sorted([answer, *draw(Random(seed))]).index(answer) for seed in range(800))


@pytest.mark.parametrize("year", [1066, 1869, 1984, 2019])
def test_a_year_takes_each_rank_as_often(year):
    counts = ranks(year, lambda chance: wrong_years(year, 2026, chance))
    assert all(160 < counts[rank] < 240 for rank in range(4))


def test_a_decade_takes_each_rank_as_often():
    counts = ranks(1920, lambda chance: wrong_decades(1920, 2026, chance))
    assert all(160 < counts[rank] < 240 for rank in range(4))


def test_the_last_few_years_all_get_the_same_options():
    offered = {frozenset([year, *wrong_years(year, 2026, Random(year))]) for year in range(2023, 2027)}
    assert offered == {frozenset(range(2023, 2027))}


@given(st.integers(1000, 2026), st.integers(1, 2), SEEDS)
def test_wrong_years_are_apart_and_never_in_the_future(year, closest, seed):
    wrong = wrong_years(year, 2026, Random(seed), closest)
    assert len(set(wrong)) == 3 or (closest == 2 and year > 2018)
    assert all(abs(other - year) >= closest and other <= 2026 for other in wrong)


@pytest.mark.parametrize(("value", "most"), [("12", None), ("5.5", None), ("200", None), ("60", 100), ("85", 100)])
def test_a_number_takes_each_rank_as_often(value, most):
    value, most = Decimal(value), most and Decimal(most)
    counts = ranks(value, lambda chance: wrong_numbers(value, Decimal(2), most, chance))
    assert all(160 < counts[rank] < 240 for rank in range(4))


@given(VALUES, SEEDS)
def test_wrong_numbers_are_distinct_and_as_precise_as_the_answer(value, seed):
    wrong = wrong_numbers(value, Decimal(2), None, Random(seed))
    assert len({value, *wrong}) == 4
    assert value % 1 or not any(number % 1 for number in wrong)


@given(VALUES, SEEDS)
def test_every_slider_is_a_valid_estimate_that_a_blind_guess_mostly_loses(value, seed):
    low, high, step, tolerance = map(float, slider(value, Random(seed)))
    Estimate(v=1, question="How many?", min=low, max=high, step=step, answer=float(value), tolerance=tolerance)
    assert low > 0 and 2 * tolerance <= 0.3 * (high - low)


@pytest.mark.parametrize("value", [30, 108, 37_000])
def test_the_answer_is_as_likely_anywhere_on_a_slider(value):
    sliders = [slider(Decimal(value), Random(seed)) for seed in range(2000)]
    fifths = Counter(min(int(5 * (value - one.min) / (one.max - one.min)), 4) for one in sliders)
    assert all(310 < fifths[fifth] < 490 for fifth in range(5))
