"""Random shows on a real hub and a real SQLite file, with a clock that the test turns, against a simple model."""

import asyncio
import json
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_server.live.client import Client
from sidecue_server.live.frames import payloads_of
from sidecue_server.live.hub import Hub, Lifetimes
from sidecue_server.live.sqlite import SqliteBroker
from tests.support.peers import SECRET, card, quiz

QUESTIONS = {
    cue.id: cue for cue in (quiz("a", 1, 5, 0), quiz("b", 4, 8, 1), quiz("c", 10, 11, 1), quiz("d", 12, 16, 0))
}
NAMES = ("Ada", "Bo", "Cy")
STEP_MS = 500

names, cues, choices = st.sampled_from(NAMES), st.sampled_from(list(QUESTIONS)), st.integers(0, 1)
actions = st.one_of(
    st.tuples(st.sampled_from(["join", "drop"]), names),
    st.tuples(st.just("seek"), st.integers(0, 18), st.sampled_from([0, 1])),
    st.tuples(st.just("wait"), st.integers(1, 10)),
    st.tuples(st.just("answer"), names, cues, choices),
    st.tuples(st.just("answer_all"), st.tuples(choices, choices, choices)),
    st.tuples(st.sampled_from(["close", "void", "retract"]), cues),
    st.tuples(st.sampled_from(["pause", "lose_host", "restart"])),
)


class Model:
    def __init__(self):
        self.time, self.position, self.rate = 1_800_000_000_000, 0, 0
        self.states = dict.fromkeys(QUESTIONS, "pending")
        self.past_since, self.answers = {}, {}
        self.stepped, self.runs_out, self.hostless_since, self.hosted = {}, {}, None, False

    def look(self):
        for cue in QUESTIONS.values():
            if self.states[cue.id] == "pending" and cue.start <= self.position < cue.end:
                self.states[cue.id] = "open"
            if self.states[cue.id] != "open":
                for times in self.past_since, self.stepped, self.runs_out:
                    times.pop(cue.id, None)
            else:
                self.look_at_open(cue)

    def look_at_open(self, cue):
        answered = any(cue.id in given for given in self.answers.values())
        if self.position < cue.end:
            self.past_since.pop(cue.id, None)
        if not answered and self.time - self.stepped.get(cue.id, self.time) >= 2000:
            self.states[cue.id] = "pending"
            self.look()
        elif (
            self.position >= cue.end and self.time - self.past_since.setdefault(cue.id, self.time) >= 2000
        ) or self.time >= self.runs_out.get(cue.id, self.time + 1):
            self.states[cue.id] = "closed"

    def notice_lost_host(self):
        if self.hostless_since is not None and self.time - self.hostless_since >= 1000:
            for cue in QUESTIONS.values():
                if self.states[cue.id] == "open" and self.position < cue.end:
                    self.runs_out.setdefault(
                        cue.id, self.time + (cue.end - max(self.position, cue.start)) * 1000 + 2000
                    )

    def seek(self, position, rate):
        for cue in QUESTIONS.values():
            if position < cue.end and (rate or position >= cue.start):
                self.stepped.pop(cue.id, None)
            elif not (rate or self.rate) and cue.start <= self.position < cue.end and self.states[cue.id] == "open":
                self.stepped[cue.id] = self.time
        self.position, self.rate = position, rate

    def set_hosted(self, hosted):
        if hosted:
            self.runs_out, self.hostless_since = {}, None
        elif self.hosted:
            self.rate, self.hostless_since = 0, self.time
        self.hosted = hosted

    def wait(self, steps):
        for _ in range(steps):
            self.time += STEP_MS
            self.position += self.rate * STEP_MS / 1000
            self.look()

    def answer(self, name, cue, choice):
        if cue not in self.answers[name]:
            if self.states[cue] in ("closed", "void", "retracted"):
                return "closed"
            if self.states[cue] != "open" or self.position < QUESTIONS[cue].start:
                return "not_open"
        return "ack" if self.answers[name].setdefault(cue, choice) == choice else "already_answered"

    def command(self, kind, cue):
        changes = {
            "close": {"open": "closed"},
            "void": {"open": "void", "closed": "void"},
            "retract": {"pending": "skipped", "open": "retracted", "closed": "retracted", "void": "retracted"},
        }
        self.states[cue] = changes[kind].get(self.states[cue], self.states[cue])

    def score(self, name):
        right = (cue for cue, choice in self.answers[name].items() if choice == QUESTIONS[cue].body["answer"])
        return sum(self.states[cue] == "closed" for cue in right)

    def standing(self, name):
        return self.score(name), 1 + sum(self.score(other) > self.score(name) for other in self.answers)


class Line(Client):
    """A connection that keeps what it is sent."""

    def __init__(self, hub, **hello):
        super().__init__(hub)
        self.got = asyncio.Queue()
        self.seen = []
        self.arrive("SHOW", "127.0.0.1", self.keep)
        self.say("hello", **hello)

    def keep(self, data):
        self.seen += map(json.loads, payloads_of(data))
        self.got.put_nowait(self.seen[-1])

    def say(self, kind, **fields):
        self.receive(json.dumps({"type": kind, **fields}).encode())

    async def next(self, *kinds):
        while (message := await asyncio.wait_for(self.got.get(), 60))["type"] not in kinds:
            pass
        return message

    def hang_up(self, code=None):
        raise AssertionError(f"closed with {code}")

    abort = ping = hang_up


class World:
    def __init__(self, path):
        self.path, self.model = path, Model()
        self.tokens, self.phones, self.host = {}, {}, None

    async def start(self):
        broker = SqliteBroker(self.path)
        broker.now = lambda: self.model.time
        self.hub = Hub(broker, Lifetimes(heartbeat_seconds=3600), "secret")
        await self.hub.start()

    async def join(self, name):
        await self.drop(name)
        self.phones[name] = Line(self.hub, role="viewer", name=name, token=self.tokens.get(name))
        welcome = await self.phones[name].next("welcome")
        self.tokens[name] = welcome["token"]
        assert welcome["answers"] == self.model.answers.setdefault(name, {})

    async def drop(self, name):
        if name in self.phones:
            self.phones.pop(name).leave()

    async def tell(self, kind, **fields):
        if self.host is None:
            self.host = Line(self.hub, role="host", key=self.key)
            await self.host.next("welcome")
            self.model.set_hosted(True)
        self.host.say(kind, **fields)

    async def seek(self, position, rate):
        await self.tell("timeline", position=position, rate=rate)
        self.model.seek(position, rate)

    async def pause(self):
        await self.seek(self.model.position, 0)

    async def wait(self, steps):
        self.model.wait(steps)

    async def answer(self, name, cue, choice):
        if name not in self.phones:
            await self.join(name)
        self.phones[name].say("answer", cue=cue, choice=choice)
        assert (await self.phones[name].next("ack", "error")).get("code", "ack") == self.model.answer(name, cue, choice)

    async def answer_all(self, picks):
        for cue in [cue for cue, state in self.model.states.items() if state == "open"]:
            for name, choice in zip(NAMES, picks, strict=True):
                await self.answer(name, cue, choice)

    async def lose_host(self):
        if self.host:
            self.host.leave()
        self.host = None
        self.model.set_hosted(False)

    async def restart(self):
        """Nobody says goodbye, so the log ends with the host still there and the show still playing."""
        await self.hub.broker.beat(playing=True)
        await self.hub.stop()
        self.phones, self.host = {}, None
        self.model.set_hosted(False)
        self.model.wait(3)
        await self.start()

    async def check(self):
        self.model.look()
        self.model.notice_lost_host()
        room = await self.hub.room("SHOW")
        await self.hub.tasks.finish(60)
        await room.settle()
        assert room.session.timeline.position_at(self.model.time) == self.model.position
        assert {cue: room.session.state_of(cue) for cue in QUESTIONS} == {
            cue: state.replace("skipped", "retracted") for cue, state in self.model.states.items()
        }
        revealed = {cue for cue, state in self.model.states.items() if state in ("closed", "void")}
        for name, phone in self.phones.items():
            told = [message for message in phone.seen if "rank" in message][-1]
            assert (told["score"], told["rank"]) == self.model.standing(name)
            reveals = [one["cue"] for one in phone.seen[0]["reveals"] + phone.seen if one["type"] == "reveal"]
            assert len(reveals) == len(set(reveals))
            assert {cue for cue in reveals if self.model.states[cue] != "retracted"} == revealed
            held = {cue["id"]: cue for cue in phone.seen[0]["cues"]}
            held |= {message["cue"]["id"]: message["cue"] for message in phone.seen if message["type"] == "cue"}
            for cue, state in self.model.states.items():
                if state in ("pending", "open"):
                    assert SECRET not in json.dumps(held.get(cue))
                    assert cue in held or not QUESTIONS[cue].start <= self.model.position < QUESTIONS[cue].end

    async def play(self, script):
        await self.start()
        try:
            show = await self.hub.shows.add([*QUESTIONS.values(), card("kenya", 2, 9)])
            _, self.key = await self.hub.start_session(show.id, "SHOW")
            for action, *arguments in [*script, ("restart",), *(("join", name) for name in NAMES)]:
                if action in ("close", "void", "retract"):
                    await self.tell(action, cue=arguments[0])
                    self.model.command(action, arguments[0])
                else:
                    await getattr(self, action)(*arguments)
                await self.check()
        finally:
            await self.hub.stop()


@settings(max_examples=50)
@given(st.lists(actions, min_size=15, max_size=50))
def test_scores_follow_the_model_through_joins_drops_seeks_and_restarts(script):
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(World(Path(folder) / "sessions.sqlite").play(script))
