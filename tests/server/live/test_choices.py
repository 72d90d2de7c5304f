from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from sidecue_server.live import choices

steps = st.sampled_from(["0.001", "0.1", "0.125", "1", "3", "250000"]).map(Decimal)


@given(st.integers(-(10**6), 10**6), steps, st.integers(1, 10**6), st.data())
def test_every_step_of_a_slider_comes_back_as_it_was_sent_and_is_marked_exactly(first, step, count, data):
    chosen, answer = (data.draw(st.integers(0, count)) for _ in range(2))
    low, high, choice, right = (float((first + place) * step) for place in (0, count, chosen, answer))
    body = {"kind": "estimate", "min": low, "max": high, "step": float(step), "answer": right, "tolerance": float(step)}
    packed = choices.pack(body, choice)
    assert float(f"{packed:.14g}") == packed
    assert choices.unpack(body, packed) == choice
    assert choices.outcome(body, {packed % choices.TALLIES: 1})["right"] == (abs(chosen - answer) <= 1)


@given(st.lists(st.integers(0, 9)), st.sets(st.integers(0, 9), min_size=1))
def test_only_exactly_the_right_set_is_right(given, right):
    body = {"kind": "multi", "options": list("abcdefghij"), "answers": list(right)}
    packed = choices.pack(body, tuple(given))
    assert (choices.unpack(body, packed), choices.is_right(body, packed)) == (
        tuple(sorted({*given})),
        {*given} == right,
    )
