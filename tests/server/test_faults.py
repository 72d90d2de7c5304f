"""Real servers that are killed, stopped and starved of disk."""

import asyncio
import contextlib
import json
import random
import resource
import sqlite3

from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from sidecue_core.errors import Unavailable
from sidecue_server.site import refusal_of
from tests.support.needs import need
from tests.support.peers import quiz
from tests.support.servers import PATIENCE, until

KILLS, PHONES = 20, 200


class Player:
    """A phone that remembers what the server has promised it."""

    def __init__(self, number):
        self.name, self.token, self.acked, self.choices = f"Player {number}", None, {}, {}

    async def resume(self, url):
        self.socket = await connect(url, proxy=None, open_timeout=PATIENCE, ping_interval=None, compression=None)
        await self.socket.send(json.dumps({"type": "hello", "role": "viewer", "name": self.name, "token": self.token}))
        welcome = json.loads(await self.socket.recv())
        assert (welcome["type"], welcome["name"]) == ("welcome", self.name)
        assert self.acked.items() <= welcome["answers"].items() <= self.choices.items()
        self.token = welcome["token"]
        return welcome

    async def answer(self, cue, after, on_ack):
        await asyncio.sleep(after)
        with contextlib.suppress(WebSocketException):
            await self.socket.send(json.dumps({"type": "answer", "cue": cue, "choice": self.choices[cue]}))
            async for text in self.socket:
                message = json.loads(text)
                assert message["type"] != "error", message
                if message == {"type": "ack", "cue": cue}:
                    self.acked[cue] = self.choices[cue]
                    on_ack()
                    break


def test_twenty_kills_under_two_hundred_answering_phones_lose_nothing(server, stage_on):
    cues = [quiz(f"q{number}", 100 * number + 100, 100 * number + 150) for number in range(KILLS)]
    stage, chance = stage_on([server], cues), random.Random(1)
    players, cut_short = [Player(number) for number in range(PHONES)], []

    async def resume_all():
        url = f"ws://127.0.0.1:{server.port}/ws/{stage.session.code}"
        return await asyncio.gather(*(player.resume(url) for player in players))

    async def play(cue):
        stage.host().seek(cue.start, rate=1)
        countdown = iter(range(chance.randrange(1, PHONES), -PHONES, -1))
        for player in players:
            player.choices[cue.id] = chance.randrange(3)

        def kill_in_time():
            if next(countdown) == 1:
                server.kill()

        await asyncio.gather(*(player.answer(cue.id, chance.random() / 10, kill_in_time) for player in players))
        cut_short.append(any(cue.id not in player.acked for player in players))
        server.start()
        assert {welcome["timeline"]["rate"] for welcome in await resume_all()} == {0}
        host = stage.host()
        host.seek(cue.start + 1)
        await asyncio.gather(*(player.answer(cue.id, 0, bool) for player in players if cue.id not in player.acked))
        host.send("close", cue=cue.id)
        assert sum(host.expect("reveal", cue=cue.id)["counts"]) == PHONES

    async def show():
        await resume_all()
        for cue in cues:
            await play(cue)
        server.kill()

    asyncio.run(show())
    server.start()
    found = {one["name"]: (one["score"], one["answers"]) for one in server.results(stage.session)["viewers"]}
    assert found == {player.name: (list(player.choices.values()).count(1), player.choices) for player in players}
    assert any(cut_short)


def test_a_full_disk_gives_errors_and_the_show_goes_on(server, stage_on):
    need(hasattr(resource, "prlimit"), "only Linux can limit another process's files")
    stage = stage_on([server])
    host, early, phone = stage.host(), stage.phone(name="Early"), stage.phone(name="Ada")
    host.seek(301)
    assert early.answer("q1", 1) == "ack"
    size, unlimited = (server.data / "sessions.sqlite-wal").stat().st_size, resource.RLIM_INFINITY
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, unlimited))

    assert phone.answer("q1", 1) == "not_stored"
    assert stage.refused() == ("not_stored", 1013)
    assert server.request("POST", "/api/sessions").json()["code"] == "not_stored"
    host.send("close", cue="q1")
    assert host.expect("error")["code"] == "not_stored"
    host.send("cue", cue={"id": "extra", "duration": 600, **quiz("extra", 0, 1).body})
    host.send("cue", cue={"id": "brief", "duration": 0.01, **quiz("brief", 0, 1).body})
    phone.cue("brief")
    until(lambda: phone.answer("brief", 9) == "closed")
    host.seek(302)
    assert stage.phone(token=early.welcome["token"]).welcome["reveals"] == []

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
    phone.expect("reveal", cue="brief")
    assert phone.answer("q1", 2) == phone.answer("extra", 1) == "ack"
    server.kill()
    server.start()
    host = stage.host()
    for cue in "q1", "extra":
        host.send("close", cue=cue)
        host.expect("reveal", cue=cue)
    assert stage.scores() == {"Early": 1, "Ada": 1}
    assert "storage failed" in server.log()


def test_a_clean_shutdown_tells_everyone_to_reconnect_and_keeps_the_position(server, stage_on):
    stage = stage_on([server])
    host, phone = stage.host(), stage.phone()
    host.seek(310, rate=1)
    assert phone.answer("q1", 1) == "ack"
    assert server.stop() == 0
    assert host.closing() == phone.closing() == (None, 1012)
    server.start()
    welcome = stage.phone(token=phone.welcome["token"]).welcome
    assert (welcome["timeline"]["rate"], welcome["timeline"]["host"], welcome["answers"]) == (0, False, {"q1": 1})
    assert 310 < welcome["timeline"]["position"] < 400


def test_idle_sessions_end_and_old_ones_are_erased(server, stage_on):
    idle, old, fresh = stages = [stage_on([server]) for _ in range(3)]
    for stage, name in zip(stages, ["Idle", "Forgotten Name", "Fresh"], strict=True):
        stage.phone(name=name)
    server.stop()
    with contextlib.closing(sqlite3.connect(server.data / "sessions.sqlite")) as db, db:
        for stage, days in (idle, 8), (old, 31), (fresh, 6):
            change = "UPDATE sessions SET active = active - ? WHERE code = ?"
            db.execute(change, (days * 86_400_000, stage.session.code.lower()))
    server.start()
    until(lambda: "session deleted" in server.log())
    assert old.refused() == ("unknown_session", 4404)
    assert (idle.refused(), idle.scores()) == (("ended", 4410), {"Idle": 0})
    assert fresh.phone().welcome["state"]["ended"] is False
    assert not any(b"Forgotten Name" in path.read_bytes() for path in server.data.glob("sessions.*"))


def test_on_a_full_disk_nothing_is_confirmed_and_then_lost_in_silence(server, stage_on):
    need(hasattr(resource, "prlimit"), "only Linux can limit another process's files")
    stage = stage_on([server])
    host, phone = stage.host(), stage.phone()
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))
    host.seek(42)
    assert "restart" in host.expect("error", code="not_stored")["message"]
    for kind, fields in ("retract", {"cue": "kenya"}), ("lock", {}), ("end", {}):
        host.send(kind, **fields)
        host.expect("error", code="not_stored")
    host.send("hold")
    assert phone.expect("state", held=True).items() >= {"locked": False, "ended": False}.items()
    assert server.http.get("/healthz").status_code == 503
    assert server.stop() != 0
    assert "changes to sessions were lost" in server.log()


def test_storage_that_is_away_is_never_the_callers_fault():
    assert refusal_of(Unavailable("database or disk is full", file="/secret/path"))[:2] == (503, "not_stored")
