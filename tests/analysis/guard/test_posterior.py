import math
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.guard.stories import posterior_odds


@given(st.lists(st.tuples(st.floats(-6, 12), st.floats(0, 8)), min_size=1, max_size=6))
def test_the_odds_are_those_of_summing_over_every_sequence_of_states(steps):
    evidence, costs = zip(*steps, strict=True)
    chances = {
        states: math.exp(
            sum(weight for weight, grim in zip(evidence, states, strict=True) if grim)
            - sum(cost for cost, (last, state) in zip(costs[1:], pairwise(states), strict=True) if last != state)
        )
        for states in product([False, True], repeat=len(steps))
    }
    for step, odds in enumerate(posterior_odds(evidence, costs)):
        grim, harmless = (sum(p for states, p in chances.items() if states[step] == state) for state in (True, False))
        assert odds == pytest.approx(math.log(grim / harmless), abs=1e-6)
