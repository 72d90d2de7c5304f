"""The standings that each broker keeps, against a recount."""

import asyncio
import random
from collections import Counter

import pytest

from sidecue_server import open_broker
from sidecue_server.live.events import Removed, Settled
from sidecue_server.live.records import Options, SessionRecord


@pytest.fixture(params=["sqlite", "valkey"])
def location(request, tmp_path):
    return request.getfixturevalue("valkey").url if request.param == "valkey" else tmp_path / "sessions.sqlite"


async def play(broker, count, chance):
    session = SessionRecord(f"show{count}", f"uid{count}", "", None, Options(), False, 0, 0)
    viewers, earned, scoring, log = [str(number) for number in range(count)], {}, [], []
    assert await broker.add_session(session)
    assert all(await asyncio.gather(*(broker.add_viewer(session, viewer, viewer) for viewer in viewers)))

    async def settle(event):
        log.append(await broker.append(session.uid, len(log) + 1, event))
        scores = {viewer: sum(earned[cue][viewer] for cue in scoring) for viewer in viewers}
        standings = log[-1].standings
        assert standings.histogram == Counter(filter(None, scores.values()))
        best = sorted(filter(None, scores.values()), reverse=True)[:10]
        assert sorted((score for _, score in standings.top.values()), reverse=True) == best
        assert all(scores[name] == score for name, score in standings.top.values())

    for cue in map(str, range(5)):
        earned[cue] = {viewer: chance.choice([0, 500, 510, 750, 1000]) for viewer in viewers}
        answers = [(session.uid, cue, viewer, int(points > 0), points) for viewer, points in earned[cue].items()]
        assert await asyncio.gather(*map(broker.add_answer, answers)) == [answer[3:] for answer in answers]
        leader = next(iter(log[-1].standings.top)) if log else viewers[0]
        for viewer in leader, viewers[-1]:
            viewers = [other for other in viewers if other != viewer]
            await settle(Removed(0, viewer))
        scoring.append(cue)
        await settle(Settled(0, cue, "closed", 1))
        assert log[-1].standings.counts == Counter(answer[3] for answer in answers)
        assert await broker.add_answer((session.uid, cue, "late", 1, 500)) is None
    for cue in "30":
        scoring.remove(cue)
        await settle(Settled(0, cue, "void", -1))
    assert await broker.read(session.uid, 0) == log
    await broker.delete_session(session)
    assert (await broker.read(session.uid, 0), await broker.viewers(session.uid, 0)) == ([], [])


def test_standings_match_a_recount_through_closes_voids_and_removals(location, request):
    async def run():
        broker = open_broker(location)
        await broker.start()
        try:
            for count in 18, 3000:
                await play(broker, count, random.Random(count))
        finally:
            await broker.stop()

    asyncio.run(run())
    if isinstance(location, str):
        assert request.getfixturevalue("valkey").command(b"KEYS sidecue:uid*") == b"*0"
