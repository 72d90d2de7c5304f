import random
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_generator.programme.figures import wrong_numbers, wrong_years


@pytest.mark.parametrize("value", ["3", "7", "12", "40", "100", "350", "2.5", "1345", "52000", "90"])
def test_the_answer_takes_each_rank_equally_often(value):
    least = Decimal("0.1" if "." in value else 1)
    draws = [wrong_numbers(Decimal(value), least, None, (), random.Random(seed)) for seed in range(1200)]
    ranks = Counter(sum(other < Decimal(value) for other in wrong) for wrong in draws)
    options = len(draws[0]) + 1
    assert options >= 3
    assert all(ranks[rank] / len(draws) == pytest.approx(1 / options, abs=0.05) for rank in range(options))


@given(st.decimals(1, 10**9, places=0) | st.decimals("0.1", 99, places=1), st.integers())
def test_wrong_numbers_differ_and_keep_within_their_limits(value, seed):
    wrong = wrong_numbers(value, Decimal("0.1"), value * 3, {value + 1}, random.Random(seed))
    assert len({value, value + 1, *wrong}) == len(wrong) + 2
    assert all(Decimal("0.1") <= other <= value * 3 for other in wrong)


def test_wrong_numbers_are_as_round_as_the_right_one():
    for seed in range(50):
        assert all(n % 1000 == 0 for n in wrong_numbers(Decimal(52000), Decimal(1), None, (), random.Random(seed)))
        assert all(n % 10 for n in wrong_numbers(Decimal(8849), Decimal(1), None, (), random.Random(seed)))


@given(st.integers(1000, 2024), st.integers())
def test_years_fall_on_both_sides_and_not_after_the_programme(year, seed):
    wrong = wrong_years(year, 2025, {year - 2}, random.Random(seed))
    assert len({year, year - 2, *wrong}) == 5
    assert min(wrong) < year < max(wrong) <= 2025


def test_the_year_of_the_programme_is_not_asked():
    assert wrong_years(2025, 2025, (), random.Random(0)) == []
