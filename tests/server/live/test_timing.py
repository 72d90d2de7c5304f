"""Holds, schedules and lags, on a session whose clock the test turns."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_core.cues import Cue
from sidecue_core.timeline import Timeline
from sidecue_server.live import commands, events, messages
from sidecue_server.live.due import due, wake_at
from sidecue_server.live.lag import NO_LAG, Lag
from sidecue_server.live.lines import read_captions, spoken
from sidecue_server.live.records import Options, RefusedError, SessionRecord
from sidecue_server.live.script import Item, Script
from sidecue_server.live.session import Session
from sidecue_server.live.spoilers import gives_away
from tests.support.peers import card, quiz

ZERO = 1_800_000_000_000
CAPITAL = {"v": 1, "kind": "quiz", "question": "Kenya's capital?", "options": ["Mombasa", "Nairobi"], "answer": 1}
HEIGHT = {"v": 1, "kind": "estimate", "question": "How high?", "min": 0, "max": 9000, "step": 1}
HEIGHT |= {"answer": 5199, "tolerance": 50}


class Show:
    """Times are seconds from the session's start. It wakes only when the session asks, as a room does."""

    def __init__(self, *cues, duration=0, starts=None, **options):
        options = Options(starts_at=None if starts is None else ZERO + starts * 1000, **options)
        record = SessionRecord("SHOW", "uid", "", None, options, False, ZERO, ZERO)
        self.session = Session(record, Script(Item(cue.id, cue.body, cue.start, cue.end) for cue in cues), duration)
        self.now, self.log = ZERO, []
        self.happen(due(self.session, ZERO))

    def happen(self, event):
        while event:
            self.log.append(event)
            self.session.apply(events.Entry(self.session.seq + 1, event))
            event = due(self.session, self.now)
        return self

    def at(self, seconds):
        while (wake := wake_at(self.session, self.now)) <= ZERO + seconds * 1000:
            self.now = max(wake, self.now + 0.001)
            self.happen(due(self.session, self.now))
        self.now = ZERO + seconds * 1000
        return self

    def seek(self, position, rate=1):
        return self.happen(events.Moved(self.now, Timeline(position, rate, self.now)))

    def say(self, command):
        return self.happen(commands.decide(self.session, command, self.now))

    def answer(self, cue, lag=NO_LAG):
        """The points of choice 1, or the error's code."""
        try:
            return self.session.mark(cue, 1, self.now, lag)[1]
        except RefusedError as error:
            return error.code

    def state(self, cue):
        return self.session.state_of(cue)

    def window(self):
        return [item.id for item in self.session.window(self.now)]

    @property
    def position(self):
        return self.session.timeline.position_at(self.now)


@pytest.mark.parametrize("how", ["sent", "classroom", "while the video plays on"])
def test_a_hold_stops_a_questions_clock(how):
    show = Show(quiz("q", 0, 10), pause_for_questions=how == "classroom") if how != "sent" else Show()
    show.say(messages.Cue({"id": "q", **quiz("q", 0, 1).body}, 10)) if how == "sent" else show.seek(0)
    show.at(4).say(messages.Hold())
    assert show.at(60).answer("q") == "not_open"
    show.say(messages.Hold(False))
    assert [(item.id, item.end) for item in show.session.window(show.now)] == [("q", ZERO + 66_000)]
    assert (show.at(67.9).answer("q"), show.at(68.1).state("q")) == (1, "closed")


def test_a_hold_changes_nothing_if_the_video_stood_still_and_postpones_a_delayed_cue():
    show = Show(quiz("q", 0, 10), delay=5).seek(3, rate=0).say(messages.Cue({"id": "later", **CAPITAL}, 10))
    show.at(1).say(messages.Hold()).at(61).say(messages.Hold(False))
    assert not show.session.cues.get("q").on_clock
    assert [show.at(64.9).state("later"), show.at(65.1).state("later")] == ["pending", "open"]


def test_a_double_click_sends_a_cue_once():
    show = Show(card("c", 100, 110)).say(messages.Send("c")).at(0.3).say(messages.Send("c"))
    assert len(show.log) == 1


def test_a_self_paced_question_waits_even_without_a_first_screen():
    show = Show(quiz("q", 1, 5), self_paced=True).happen(events.HostJoined(ZERO, "tab", "node")).seek(0).at(1.1)
    show.happen(events.HostLeft(show.now, "tab"))
    assert (show.at(86_400).answer("q"), show.window()) == (1, ["q"])


def test_small_steps_do_not_add_up_to_a_skip():
    show = Show(no_skipping=True).seek(0).at(10).seek(3)
    assert not show.session.playhead.skips(Timeline(10, 1, show.now), show.now)
    show.seek(11.5)
    assert show.session.playhead.skips(Timeline(13, 1, show.now), show.now)


def test_finishing_lets_the_last_question_run_out_and_going_back_calls_it_off():
    show = Show(quiz("q", 95, 105)).seek(99).at(1).seek(100, rate=0).say(messages.Finish())
    assert (show.at(7.9).answer("q"), show.at(8.1).state("q"), show.session.ended) == (1, "closed", False)
    assert not show.seek(50).at(30).session.ended
    assert show.say(messages.Finish()).session.ended


def test_a_schedule_starts_stops_for_its_breaks_and_ends_by_itself():
    show = Show(card("first", 0, 5), quiz("q", 40, 45), duration=60, starts=100, breaks=((30, 20),))
    assert (show.at(99).position, show.window(), show.session.state()["schedule"]["starts_at"]) == (
        0,
        [],
        ZERO + 100_000,
    )
    assert (show.at(101).position, show.window()) == (1, ["first"])
    assert (show.at(140).position, show.session.state()["schedule"]["break_until"]) == (30, ZERO + 150_000)
    assert (show.at(161).position, show.answer("q")) == (41, 1)
    assert (show.at(179.9).session.ended, show.at(180.1).session.ended, show.position) == (False, True, 60)


def test_a_schedule_is_held_for_an_overrun_nudged_and_started_early():
    show = Show(duration=600, starts=100, breaks=((60, 120),)).at(90).say(messages.Wait())
    assert (show.at(200).position, show.session.state()["schedule"]["starts_at"]) == (0, None)
    assert show.say(messages.Wait(False)).at(210).position == 10
    assert show.say(messages.Nudge(-4)).at(211).position == 7
    assert show.say(messages.Wait()).at(300).say(messages.Wait(False)).at(301).position == 8
    assert show.at(400).say(messages.Start()).at(401).position == 61
    assert Show(duration=600, starts=100).at(5).say(messages.Start()).at(7).position == 2


breaks = st.lists(st.tuples(st.integers(0, 70), st.integers(1, 20)), max_size=3).map(tuple)


@given(st.integers(-80, 30), breaks, st.integers(0, 160), st.sampled_from([0, 15]))
def test_a_node_that_loads_a_schedule_late_is_in_step(starts, breaks, seconds, max_lag):
    cues = quiz("a", 5, 15), quiz("b", 50, 65)
    awake, late = (Show(*cues, duration=60, starts=starts, breaks=breaks, max_lag=max_lag) for _ in range(2))
    awake.at(seconds + 0.5)
    late.now = awake.now
    late.happen(due(late.session, late.now))
    assert late.position == awake.position
    assert [late.state(cue.id) for cue in cues] == [awake.state(cue.id) for cue in cues]


def test_a_question_that_played_while_the_server_was_away_is_whole_for_those_who_lag():
    show = Show(quiz("q", 10, 20), duration=60, starts=0, max_lag=40)
    show.now += 25_000
    show.happen(due(show.session, show.now))
    assert [show.at(time).answer("q", Lag(30)) for time in (39, 40.1, 51.9, 52.1)] == ["not_open", 1, 1, "closed"]


def test_each_lag_has_its_own_time_to_answer_and_all_share_one_reveal():
    show, lags = Show(quiz("q", 10, 20), max_lag=40).seek(0), (NO_LAG, Lag(30))
    assert [[show.at(time).answer("q", lag) for lag in lags] for time in (11, 22.1, 40.1, 52.1)] == [
        [1, "not_open"],
        ["closed", "not_open"],
        ["closed", 1],
        ["closed", "closed"],
    ]
    assert [show.at(61.9).state("q"), show.at(62.1).state("q")] == ["open", "closed"]


def test_a_viewer_who_lags_plays_on_until_a_seek_reaches_them():
    show = Show(quiz("q", 10, 20), max_lag=40).seek(0).at(15).seek(0, rate=0)
    assert [show.at(time).answer("q", Lag(30)) for time in (44, 46)] == [1, "not_open"]


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 40)), max_size=30), st.integers(0, 60))
def test_no_change_of_lag_lengthens_a_question(changes, opened):
    lag, now, had = NO_LAG, 0, []
    for wait, seconds in changes:
        now += wait
        had += [lag.seconds] * (now >= opened)
        lag = lag.changed(seconds, now)
    assert lag.since(opened) <= min([*had, lag.seconds])
    assert lag.since(now + 1) == lag.seconds


@pytest.mark.parametrize("command", [messages.Close("q"), messages.End()])
def test_closing_or_ending_early_still_waits_for_the_greatest_lag(command):
    show = Show(quiz("q", 10, 20), max_lag=40).seek(0).at(13).say(command)
    assert [show.at(42).answer("q", lag) for lag in (NO_LAG, Lag(30))] == ["closed", 1]
    assert (show.at(52.9).state("q"), show.session.ended) == ("open", False)
    assert (show.at(53.1).state("q"), show.session.ended) == ("closed", command == messages.End())


def test_a_guess_earns_nothing_where_a_viewer_could_wait_for_the_answer():
    guess = Cue("q", 0, 9, {**CAPITAL, "guess": True})
    assert [Show(guess, max_lag=max_lag).seek(1).answer("q") for max_lag in (0, 30)] == [1, 0]


def test_a_guess_that_is_asked_afterwards_scores_and_moves_only_while_there_is_a_lag():
    guess = Cue("q", 10, 30, {**CAPITAL, "guess": True, "evidence": {"text": "Nairobi.", "start": 31, "end": 34}})
    for before, after, answers in (30, 30, ["not_open", 1]), (0, 30, ["not_open", 1]), (30, 0, [1, "closed"]):
        show = Show(guess, duration=99, starts=10, max_lag=before, ask_afterwards=True)
        show.happen(commands.replan(show.session, (), after, show.now))
        assert [show.at(10 + position).answer("q") for position in (20, 40)] == answers
    assert Show(guess, max_lag=30).seek(20).answer("q") == 0
    assert Show(guess, max_lag=30, ask_afterwards=True, clip=(0, 40)).seek(20).answer("q") == 0


def test_a_cue_that_gives_the_answer_away_waits_for_the_reveal():
    cues = Cue("q", 10, 11, CAPITAL), card("city", 12, 20, "Nairobi's parks."), card("tea", 12, 20)
    show = Show(*cues, max_lag=40).seek(0)
    assert [show.at(time).window() for time in (9, 13)] == [["q", "tea"], ["tea"]]
    show.say(messages.Cue({"id": "own", **card("own", 0, 1, "Nairobi").body}, 300))
    assert (show.at(52.9).window(), show.session.aired.keys()) == ([], {"q", "tea"})
    assert show.at(53.1).window() == ["city", "own"]
    assert show.session.cues.get("city").seconds == 8


@pytest.mark.parametrize(
    ("question", "fields", "gives"),
    [
        (CAPITAL, {"facts": [{"label": "Capital", "value": "NAÏROBI"}]}, True),
        (CAPITAL, {"text": "Mombasa is a port."}, False),
        (CAPITAL | {"entity": {"id": "Q114"}}, {"entity": {"id": "Q114"}}, True),
        (CAPITAL | {"evidence": {"start": 3, "end": 6}}, {"evidence": {"start": 5, "end": 9}}, True),
        (CAPITAL | {"options": ["Pierre Curie", "Marie Curie"]}, {"text": "Pierre Curie"}, False),
        (CAPITAL | {"options": ["Ada Lovelace", "Grace Hopper"]}, {"title": "Admiral Hopper"}, True),
        (CAPITAL | {"options": ["大阪", "東京"]}, {"text": "首都は東京です"}, True),
        (CAPITAL, {"kind": "quiz", "question": "Largest port?", "options": ["Nairobi", "Lamu"], "answer": 1}, False),
        (HEIGHT, {"text": "It is 5.199 m high."}, True),
        (HEIGHT, {"text": "First climbed in 1899."}, False),
    ],
)
def test_what_gives_an_answer_away(question, fields, gives):
    assert gives_away(Item("c", {"v": 1, "kind": "card", **fields}, 0, 1), Item("q", question, 0, 1)) == gives


def test_lines_are_those_already_broadcast_that_say_nothing_of_a_question():
    said = {1: "Long ago.", 21: "Tea &amp; <i>cake</i>.", 23: "We land in Nairobi.", 25: "Or Mombasa.", 45: "To come."}
    captions = read_captions(
        ("WEBVTT\n" + "".join(f"\n00:{at:02}.500 --> 00:59.000\n{said[at]}\n" for at in said)).encode()
    )
    show = Show(Cue("q", 35, 45, CAPITAL), max_lag=15).seek(0).at(22).seek(22, rate=0).at(24).seek(22).at(32)
    assert spoken(show.session, captions, show.now) == [{"text": "Tea & cake.", "at": ZERO + 21_500}]
