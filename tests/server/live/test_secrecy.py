"""Random shows with lags: nothing that a phone is sent holds an answer while any viewer could still give it."""

import contextlib
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_core.cues import Cue
from sidecue_core.timeline import Timeline
from sidecue_server.live import commands, events, messages
from sidecue_server.live.audience import Audience
from sidecue_server.live.due import due
from sidecue_server.live.frames import payloads_of
from sidecue_server.live.lag import Lag
from sidecue_server.live.lines import spoken
from sidecue_server.live.metrics import Counters
from sidecue_server.live.records import Options, RefusedError, SessionRecord, ViewerRecord
from sidecue_server.live.script import Item, Script
from sidecue_server.live.session import Session
from tests.support.peers import card

ZERO = 1_800_000_000_000
STEP_MS = 500
BODIES = {
    "quiz": {"options": ["Mombasa", "Nairobi"], "answer": 1},
    "multi": {"options": ["Oxygen", "Granite", "Helium"], "answers": [0, 2]},
    "estimate": {"min": 0, "max": 9000, "step": 1, "answer": 5199, "tolerance": 50},
}
CHOICES = {"quiz": 1, "multi": (0, 2), "estimate": 5199}
GIVEAWAYS = {"quiz": "Nairobi has parks.", "multi": "Helium is light.", "estimate": "It is 5,199 m high."}
SHOW = [
    cue
    for kind, start in (("quiz", 2), ("multi", 8), ("estimate", 20))
    for cue in (
        Cue(kind, start, start + 4, {"v": 1, "kind": kind, "question": "Which?", "explanation": "So.", **BODIES[kind]}),
        card(f"after-{kind}", start + 5, start + 9, GIVEAWAYS[kind]),
    )
]
CAPTIONS = Script(Item(f"{n}{kind}", {"text": GIVEAWAYS[kind]}, n, n + 1) for n in range(30) for kind in BODIES)

ids, kinds = st.sampled_from([cue.id for cue in SHOW]), st.sampled_from(list(BODIES))
actions = st.one_of(
    st.tuples(st.just("wait"), st.integers(1, 24)),
    st.tuples(st.just("seek"), st.integers(0, 30), st.sampled_from([0, 1, 1, 2])),
    st.tuples(st.sampled_from(["join", "toggle_host"])),
    st.tuples(
        st.just("say"),
        st.one_of(
            st.builds(messages.Close, kinds),
            st.builds(messages.Send, ids),
            st.builds(messages.Hold, st.booleans()),
            st.builds(messages.Nudge, st.integers(-9, 9)),
            st.builds(messages.Wait, st.booleans()),
            st.builds(messages.Retract, ids) | st.builds(messages.Restore, ids) | st.builds(messages.Void, kinds),
            st.sampled_from([messages.End(), messages.Finish(), messages.Start()]),
        ),
    ),
)


class Phone:
    def __init__(self, hear):
        self.descriptor = -1
        self.write = lambda data: [hear(json.loads(payload)) for payload in payloads_of(data)]

    def refuse(self, error):
        pass


class Broadcast:
    """`taken` has the last time at which each question took an answer from a viewer with no lag."""

    def __init__(self, max_lag, scheduled):
        options = Options(max_lag=max_lag, starts_at=ZERO + 1000 if scheduled else None)
        record = SessionRecord("SHOW", "uid", "", None, options, False, ZERO, ZERO)
        self.session = Session(record, Script(Item(cue.id, cue.body, cue.start, cue.end) for cue in SHOW), 30)
        self.audience, self.now, self.max_lag = Audience(self.session, {}, Counters()), ZERO, max_lag
        self.taken, self.told, self.cards, self.called_off = {}, set(), set(), set()
        self.join()
        self.seek(0, 1)

    def happen(self, event=None):
        event = event or due(self.session, self.now)
        while event:
            self.audience.apply(events.Entry(self.session.seq + 1, event), self.now)
            event = due(self.session, self.now)
        self.audience.refresh(self.now)
        self.hear({"lines": spoken(self.session, CAPTIONS, self.now)})
        for kind in BODIES:
            if self.takes(kind, 0):
                self.taken[kind] = self.now
        for kind in self.told:
            assert not any(self.takes(kind, lag) for lag in range(self.max_lag + 1))

    def takes(self, kind, lag):
        with contextlib.suppress(RefusedError):
            return self.session.mark(kind, CHOICES[kind], self.now, Lag(lag))

    def hear(self, message):
        cues = [*message.get("cues", ()), *[message.get("cue")] * (message.get("type") == "cue")]
        reveals = [*message.get("reveals", ()), *[message] * (message.get("type") == "reveal")]
        unsealed = [cue["id"] for cue in cues if cue.keys() & {"answer", "answers", "tolerance", "explanation"}]
        for kind in {*unsealed, *(reveal["cue"] for reveal in reveals)} - self.told:
            self.told.add(kind)
            assert kind in self.called_off or self.now >= self.taken.get(kind, 0) + self.max_lag * 1000
        for kind, giveaway in GIVEAWAYS.items():
            if kind in self.session.open:
                assert giveaway not in str(message.get("lines"))
                assert giveaway not in str(cues) or kind in self.cards
            elif giveaway in str(cues):
                self.cards.add(kind)  # It went out before its question opened, as it does after a seek.

    def wait(self, steps):
        for _ in range(steps):
            self.now += STEP_MS
            self.happen()

    def seek(self, position, rate):
        if not (self.session.schedule or self.session.ended):
            self.happen(events.Moved(self.now, Timeline(position, rate, self.now)))

    def join(self):
        record = ViewerRecord(str(len(self.audience.viewers)), "Ada", lag=Lag(self.max_lag))
        self.audience.welcome_phone(Phone(self.hear), record, "token", False, self.now)

    def toggle_host(self):
        self.happen(events.HostLeft(self.now, "tab") if self.session.hosts else events.HostJoined(self.now, "tab", ""))

    def say(self, command):
        """A void, and an end while all is held, close a question for every lag at once."""
        if isinstance(command, messages.Void):
            self.called_off.add(command.cue)
        elif isinstance(command, messages.End) and self.session.held:
            self.called_off.update(self.session.open)
        with contextlib.suppress(RefusedError):
            self.happen(commands.decide(self.session, command, self.now))


@settings(max_examples=80)
@given(st.sampled_from([3, 12]), st.booleans(), st.lists(actions, min_size=5, max_size=25))
def test_no_answer_reaches_a_phone_before_its_question_has_closed_for_the_greatest_lag(max_lag, scheduled, script):
    show = Broadcast(max_lag, scheduled)
    for name, *arguments in [*script, ("wait", 60), ("join",)]:
        getattr(show, name)(*arguments)


def test_left_alone_every_answer_and_every_card_that_waited_does_arrive():
    show = Broadcast(12, scheduled=True)
    show.wait(120)
    assert show.told == show.cards == show.taken.keys() == BODIES.keys()
