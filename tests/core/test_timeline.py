import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_core.timeline import Timeline

NOW = 1_800_000_000_000


@given(st.floats(0, 10_000), st.floats(0.25, 16), st.floats(0, 1e7))
def test_time_and_position_are_inverse(position, rate, later):
    timeline = Timeline(position, rate, NOW)
    assert timeline.time_of(timeline.position_at(NOW + later)) == pytest.approx(NOW + later, abs=0.01, rel=0)


def test_a_paused_timeline_stays_where_it_stopped():
    paused = Timeline(10, 2, NOW).paused_at(NOW + 1500)
    assert (paused.position_at(NOW + 60_000), paused.time_of(14)) == (13, float("inf"))
