import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_core.timeline import Timeline
from sidecue_server.live import commands, events, messages
from sidecue_server.live.drift import Drift
from sidecue_server.live.due import MAX_PROPOSALS, PROPOSAL_MS, due, wake_at
from sidecue_server.live.ranks import Ranks
from sidecue_server.live.records import NEVER, Options, RefusedError, SessionRecord
from sidecue_server.live.script import Item, Script
from sidecue_server.live.session import AHEAD_MS, Session
from tests.support.peers import card, quiz


def playing(*cues, position=0, rate=1, private=False):
    record = SessionRecord("SHOW", "uid", "", None, Options(), private, 0, 0)
    session = Session(record, Script(Item(cue.id, cue.body, cue.start, cue.end) for cue in cues))
    happen(session, events.Moved(0, Timeline(position, rate, 0)))
    return session


def happen(session, event):
    while event:
        session.apply(events.Entry(session.seq + 1, event))
        event = due(session, event.at)


@pytest.mark.parametrize("rate", [0.5, 1, 4])
def test_a_session_wakes_only_to_send_open_and_close_whatever_its_rate(rate):
    session, now, wakes = playing(quiz("q", 40, 50), rate=rate), 0, []
    while (now := wake_at(session, now)) != NEVER:
        happen(session, due(session, now))
        wakes.append((now, len(session.window(now)), session.state_of("q")))
    start, end = 40_000 / rate, 50_000 / rate
    assert wakes == [(start - AHEAD_MS, 1, "pending"), (start, 1, "open"), (end + 2000, 0, "closed")]


def test_a_question_that_played_by_during_a_stall_still_opens_and_closes():
    session = playing(quiz("q", 1, 1.01))
    happen(session, due(session, 5000))
    assert session.state_of("q") == "closed"


def test_a_cue_added_behind_the_position_stays_pending():
    session = playing()
    happen(session, events.Added(9000, "q", quiz("q", 1, 2).body, 1, 2, on_clock=False))
    assert (due(session, 20_000), session.state_of("q")) == (None, "pending")


def test_an_answer_is_taken_from_the_first_instant_to_the_end_of_the_grace():
    session = playing(quiz("q", 1, 2))
    with pytest.raises(RefusedError, match="not open"):
        session.mark("q", 1, 999)
    assert session.mark("q", 1, 1000) == (1, 1)
    happen(session, due(session, 1001))
    assert session.mark("q", 0, 3999) == (0, 0)
    with pytest.raises(RefusedError, match="closed"):
        session.mark("q", 1, 4000)


def test_only_the_newest_proposals_wait_and_not_for_ever():
    session = playing()
    for number in range(MAX_PROPOSALS + 2):
        happen(session, commands.decide(session, messages.Propose({"id": f"c{number}", **card("c", 0, 1).body}), 0))
    assert list(session.proposals) == [f"c{number}" for number in range(2, MAX_PROPOSALS + 2)]
    assert wake_at(session, 0) == PROPOSAL_MS
    happen(session, due(session, PROPOSAL_MS))
    assert (session.proposals, session.window(PROPOSAL_MS)) == ({}, [])


def test_a_session_past_its_limit_of_changes_can_still_end():
    session = playing(private=True)
    session.seq = commands.MAX_PRIVATE_EVENTS
    with pytest.raises(RefusedError, match="20,000"):
        commands.decide(session, messages.Hold(), 0)
    assert commands.decide(session, messages.End(), 0) == events.Switched(0, "ended", True)


spans = st.tuples(st.integers(0, 9), st.integers(0, 500), st.integers(1, 300))


@given(st.lists(spans), st.lists(st.integers(0, 9), max_size=3), st.integers(0, 800), st.integers(0, 50))
def test_the_index_finds_what_a_scan_would(added, removed, low, width):
    script, kept = Script(), {}
    for cue, start, length in added:
        kept[str(cue)] = Item(str(cue), {}, start, start + length)
        script.add(kept[str(cue)])
    for cue in removed:
        script.discard(str(cue))
        kept.pop(str(cue), None)
    expected = [item.id for item in kept.values() if item.start <= low + width and item.end > low]
    assert sorted(item.id for item in script.overlapping(low, low + width)) == sorted(expected)
    assert script.next_start(low) == min((item.start for item in kept.values() if item.start > low), default=NEVER)


@given(st.lists(st.integers(0, 6)), st.integers(0, 7))
def test_rank_is_one_plus_the_number_of_higher_scores(scores, score):
    ranks = Ranks({one: scores.count(one) for one in scores if one})
    assert ranks.of(score) == 1 + sum(one > score for one in scores)


@pytest.mark.parametrize(
    ("errors_ms", "stamped", "matter"),
    [
        ([10, 10, 10], True, []),
        ([10] * 8, True, [7]),
        ([-10] * 7 + [0] + [-10] * 8, True, [15]),
        ([10, -10] * 8, True, []),
        ([10] * 8, False, []),
        ([30, 0, 30, -30], True, []),
        ([30, 30], True, [1]),
        ([30, 30], False, []),
        ([-120], False, [0]),
    ],
)
def test_small_drift_counts_only_when_it_lasts(errors_ms, stamped, matter):
    drift, known = Drift(), Timeline(0, 1, 0)
    reports = [Timeline(1 + error / 1000, 1, 1000) for error in errors_ms]
    assert [n for n, report in enumerate(reports) if drift.matters(known, report, stamped=stamped)] == matter
