"""A crowd's answers in SQLite, which are stored as piles, behave as if each had its own row."""

import asyncio
import contextlib
import random
import sqlite3
from collections import Counter

import pytest

from sidecue_server import open_broker
from sidecue_server.live.broker import Alike, Erasure, NewViewer, Report
from sidecue_server.live.events import Erased, Settled
from sidecue_server.live.records import Options, SessionRecord
from sidecue_server.live.sqlite import answers
from tests.support.brokers import stored_alike
from tests.support.needs import need

SESSION = SessionRecord("show", "uid", "", None, Options(), False, 0, 0)
VIEWERS = [f"viewer-{number}" for number in range(200)]


async def with_viewers(path):
    broker = open_broker(path)
    await broker.start()
    await broker.add_session(SESSION)
    await broker.add_viewers([NewViewer("uid", len(VIEWERS), viewer, viewer) for viewer in VIEWERS])
    return broker


def piles(path):
    with contextlib.closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM piles").fetchone()[0]


@pytest.mark.parametrize("seed", range(4))
def test_the_first_answer_stands_through_repeats_reads_erasures_closes_and_restarts(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(answers, "FEWEST_PILED", 3)
    monkeypatch.setattr(answers, "MAX_CROWDED_QUESTIONS", 2)
    chance, path = random.Random(seed), tmp_path / "sessions.sqlite"

    async def run():
        broker, playing, seq, piled = await with_viewers(path), list(VIEWERS), 0, 0
        given, closed = {cue: {} for cue in "abcd"}, set()

        async def answer():
            cue, choice, late = chance.choice("abcd"), chance.randrange(3), chance.random() < 0.2
            viewers, expected = chance.sample(VIEWERS if late else playing, chance.randint(1, 6)), {}
            for viewer in viewers:
                if cue not in closed and viewer in playing:
                    given[cue].setdefault(viewer, (choice, choice))
                if given[cue].get(viewer) != (choice, choice):
                    expected[viewer] = given[cue].get(viewer)
            assert await stored_alike(broker, Alike("uid", cue, choice, choice, viewers, seq - late)) == expected

        for step in range(1, 81):
            await asyncio.gather(*(answer() for _ in range(chance.randint(1, 3))))
            piled += piles(path)
            (pulse,) = await broker.report([Report("uid", 0, list(given))])
            assert pulse.answered == {cue: len(some) for cue, some in given.items()}
            cue, viewer, action = chance.choice("abcd"), chance.choice(playing), chance.randrange(12)
            assert await broker.has_answers("uid", cue) == bool(given[cue])
            if step % 20 == 0:
                closed.add(cue := "abcd"[len(closed)])
                entry = await broker.append(SESSION, seq := seq + 1, Settled(0, cue, "closed", 1))
                assert entry.standings.counts == Counter(choice for choice, _ in given[cue].values())
            elif action == 0:
                await broker.append(SESSION, seq := seq + 1, Erased(0, []), Erasure([viewer]))
                playing.remove(viewer)
                for some in given.values():
                    some.pop(viewer, None)
            elif action == 1:
                assert await broker.answers("uid", cue, VIEWERS) == list(map(given[cue].get, VIEWERS))
            elif action == 2:
                found = [one async for page in broker.viewers("uid") for one in page]
                assert {one.id: one.answers[cue] for one in found if cue in one.answers} == given[cue]
            elif action == 3:
                await broker.stop()
                await (broker := open_broker(path)).start()
        await broker.stop()
        assert piled

    asyncio.run(run())


def test_piles_are_read_on_a_full_disk_and_deleted_with_their_session(tmp_path):
    resource = pytest.importorskip("resource")
    need(hasattr(resource, "prlimit"), "only Linux is known to refuse the write")
    path, limits = tmp_path / "sessions.sqlite", resource.getrlimit(resource.RLIMIT_FSIZE)

    async def run():
        broker = await with_viewers(path)
        assert await stored_alike(broker, Alike("uid", "q", 2, 1, VIEWERS, 0)) == {}
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            found = await broker.find_viewer("uid", VIEWERS[7])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (found.answers, piles(path)) == ({"q": (2, 1)}, 1)
        await broker.delete_session(SESSION)
        assert not any(b"viewer-" in file.read_bytes() for file in tmp_path.iterdir())
        await broker.stop()

    asyncio.run(run())
