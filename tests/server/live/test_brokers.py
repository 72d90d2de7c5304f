"""The standings that each broker keeps, against a recount, and what is particular to Valkey."""

import asyncio
import contextlib
import itertools
import random
from collections import Counter

import pytest
import uvloop

from sidecue_core.errors import SidecueError
from sidecue_server import open_broker
from sidecue_server.live.broker import Alike, Erasure, NewViewer
from sidecue_server.live.events import Erased, Settled
from sidecue_server.live.hub import Hub, Lifetimes
from sidecue_server.live.records import Options, SessionRecord, UnavailableError, ViewerRecord
from tests.support.brokers import stored, stored_alike
from tests.support.needs import program
from tests.support.screens import Link
from tests.support.servers import PATIENCE, until
from tests.support.services import Valkey

SESSION = SessionRecord("show", "uid", "", None, Options(), False, 0, 0)


@pytest.fixture(params=["sqlite", "valkey"])
def location(request, tmp_path):
    return request.getfixturevalue("valkey").url if request.param == "valkey" else tmp_path / "sessions.sqlite"


@contextlib.asynccontextmanager
async def started(location, **details):
    broker = open_broker(location, **details)
    try:
        await broker.start()
        yield broker
    finally:
        await broker.stop()


async def play(broker, count, chance):
    series = SessionRecord(f"series{count}", f"uid-s{count}", "", None, Options(), False, 0, 0, series_title="")
    session = SessionRecord(f"show{count}", f"uid{count}", "", None, Options(), False, 0, 0, series_uid=series.uid)
    viewers, earned, scoring, log, counts = [str(number) for number in range(count)], {}, [], [], {}
    for record in series, session:
        assert await broker.add_session(record)
        joins = [NewViewer(record.uid, count, viewer, viewer) for viewer in viewers]
        assert set(await broker.add_viewers(joins)) == {"joined"}

    async def settle(event, out=None):
        log.append(await broker.append(session, len(log) + 1, event, out))
        if out:
            await broker.erase_from_series(series.uid, out)
        scores = {viewer: sum(earned[cue][viewer] for cue in scoring) for viewer in viewers}
        for uid in session.uid, series.uid:
            leaders = await broker.leaders(uid)
            assert [score for _, _, score in leaders.top] == sorted(filter(None, scores.values()), reverse=True)[:10]
            assert all(scores[viewer] == scores[name] == score for viewer, name, score in leaders.top)
            assert (leaders.players, await broker.histogram(uid)) == (
                len(viewers),
                Counter(filter(None, scores.values())),
            )
        if standings := log[-1].standings:
            assert standings.histogram == await broker.histogram(session.uid)
            for cue, taken in standings.taken.items():
                counts[cue] -= Counter(taken)
        for cue in counts:
            assert counts[cue] == Counter(int(earned[cue][viewer] > 0) for viewer in viewers)

    for cue in map(str, range(5)):
        earned[cue] = {viewer: chance.choice([0, 500, 510, 750, 1000]) for viewer in viewers}
        answers = [(session.uid, cue, viewer, int(points > 0), points) for viewer, points in earned[cue].items()]
        assert await asyncio.gather(*(stored(broker, answer) for answer in answers)) == [
            answer[3:] for answer in answers
        ]
        top = (await broker.leaders(session.uid)).top
        for ban in True, False:
            viewer = viewers.pop(viewers.index(top[0][0]) if ban and top else chance.randrange(len(viewers)))
            await settle(Erased(0, []), Erasure([viewer], ban))
            assert await stored(broker, (session.uid, cue, viewer, 1, 500)) is None
        scoring.append(cue)
        await settle(Settled(0, cue, "closed", 1))
        counts[cue] = Counter(log[-1].standings.counts)
    for cue in "30":
        scoring.remove(cue)
        await settle(Settled(0, cue, "void", -1))
    assert await broker.read(session.uid, 0) == log
    assert [one.id async for page in broker.viewers(session.uid) for one in page] == viewers
    await broker.set_team(series.uid, viewers[0], "team", "Owls")
    for record in session, series:
        await broker.delete_session(record)
        assert (await broker.read(record.uid, 0), [page async for page in broker.viewers(record.uid)]) == ([], [[]])


def test_standings_match_a_recount_through_closes_voids_and_removals(location, request):
    async def run():
        async with started(location) as broker:
            for count in 18, 3000:
                await play(broker, count, random.Random(count))

    asyncio.run(run())
    if isinstance(location, str):
        assert request.getfixturevalue("valkey").command(b"KEYS sidecue:uid*") == b"*0"


def test_the_first_of_a_viewers_answers_stands_even_within_one_batch(location):
    async def run():
        broker = open_broker(location)
        await broker.start()
        await broker.add_session(SessionRecord("SHOW", "uid", "", None, Options(), False, 0, 0))
        await broker.add_viewers([NewViewer("uid", 9, name, name) for name in ("ada", "bo")])
        given = [("q", "bo", 0, 0), ("q", "ada", 1, 1), ("q", "ada", 0, 0), ("r", "ada", 2, 0), ("q", "nobody", 1, 1)]
        found = [await asyncio.gather(*(stored(broker, ("uid", *one)) for one in some)) for some in (given, given[2:])]
        await broker.stop()
        return found

    assert asyncio.run(run()) == [[(0, 0), (1, 1), (1, 1), (2, 0), None], [(1, 1), (2, 0), None]]


def test_an_answer_that_was_on_its_way_when_its_viewer_was_erased_is_not_stored(location):
    async def run():
        async with started(location) as broker:
            assert await broker.add_session(SESSION)
            await broker.add_viewers([NewViewer("uid", 9, name, name) for name in ("ada", "bo", "cy")])
            assert await stored_alike(broker, Alike("uid", "q", 1, 1, ["cy"], seq=0)) == {}
            await broker.append(SESSION, 1, Erased(0, []), Erasure(["ada"]))
            late = Alike("uid", "q", 0, 0, ["ada", "bo", "cy"], seq=0)
            assert await stored_alike(broker, late) == {"ada": None, "cy": (1, 1)}
            assert await broker.answers("uid", "q", ["ada", "bo"]) == [None, (0, 0)]

    asyncio.run(run())


def test_a_crowd_gets_names_of_its_own_but_one_who_is_erased_while_joining_is_left_out(location):
    async def run():
        hub = Hub(open_broker(location), Lifetimes(), "secret")
        await hub.start()
        room, add = await hub.room_of((await hub.start_session(None))[0]), hub.broker.add_viewers

        async def add_and_erase(viewers):
            admissions = await add(viewers)
            await room.erase(Erasure(["bo"]))
            return admissions

        hub.broker.add_viewers = add_and_erase
        wishes = {"bo": "Bo", "first": "Ada", "second": "ada", "third": "Ada"}
        names = await hub.roster.join(room, [ViewerRecord(*wish) for wish in wishes.items()])
        await hub.stop()
        return names

    assert asyncio.run(run()) == {"first": "Ada", "second": "ada 2", "third": "Ada 3"}


def test_names_that_arrive_together_are_kept_apart_and_an_erased_one_is_free_again(location):
    async def run():
        async with started(location) as broker:
            assert await broker.add_session(SESSION)
            joins = [NewViewer("uid", 2, str(n), name) for n, name in enumerate(["Ada", "ADA", "Bo", "Cy"])]
            assert await broker.add_viewers(joins) == ["joined", "taken", "joined", "full"]
            assert [await broker.rename(["uid"], "2", name) for name in ("ada", "BO")] == [False, True]
            await broker.append(SESSION, 1, Erased(0, []), Erasure(["0"]))
            assert await broker.add_viewers(joins[1:2]) == ["joined"]

    asyncio.run(run())


def test_a_node_remembers_when_an_earlier_one_died(valkey):
    async def run():
        async with started(valkey.url) as first:
            died = round(first.now()) - 86_400_000
            valkey.command(b"ZADD sidecue:beats %d yesterday 1 forgotten" % died)
            async with started(valkey.url) as second:
                return died, second.lost_at("yesterday", 0), second.lost_at("forgotten", 7)

    died, *known = asyncio.run(run())
    assert known == [died, 7]


def test_a_node_stops_at_any_point_in_its_talk_with_the_broker(valkey):
    async def run():
        for turns in range(12):
            hub = Hub(open_broker(valkey.url), Lifetimes(), "secret")
            await hub.start()
            for _ in range(turns):
                await asyncio.sleep(0)
            await asyncio.wait_for(hub.stop(), PATIENCE)
            assert asyncio.all_tasks() == {asyncio.current_task()}

    asyncio.run(run())


class Ear:
    def __init__(self):
        self.entries, self.doubts = [], 0

    def heard(self, entry):
        self.entries.append(entry.seq)

    def resync(self, *, lost=False):
        self.doubts += 1


async def eventually(condition):
    await asyncio.to_thread(until, condition)


async def heard_again(ear, doubts):
    """A follower is told to doubt each time that its node subscribes."""
    await eventually(lambda: ear.doubts > doubts)


def test_a_busy_node_hears_again_whenever_its_subscription_is_cut(valkey, caplog):
    async def keep_busy(broker, uid):
        for follower in itertools.cycle([Ear(), None]):
            await broker.follow(uid, follower)
            await (asyncio.sleep(0) if uid else broker.hear_out())

    async def run():
        async with started(valkey.url) as broker, asyncio.TaskGroup() as group:
            assert await broker.add_session(SESSION)
            await broker.follow("uid", ear := Ear())
            await heard_again(ear, 0)
            chores = [group.create_task(keep_busy(broker, uid)) for uid in ("", "other")]
            for seq in range(1, 11):
                doubts = ear.doubts
                assert await asyncio.to_thread(valkey.command, b"CLIENT KILL TYPE pubsub") == b":1"
                await heard_again(ear, doubts)
                await broker.append(SESSION, seq, Erased(0, []))
                await eventually(lambda seq=seq: seq in ear.entries)
            for chore in chores:
                chore.cancel()

    uvloop.run(run())
    assert caplog.records == []


def test_a_node_follows_a_failover_that_leaves_its_connections_open(tmp_path):
    async def run():
        async with started(f"redis://{link.url.removeprefix('http://')}") as broker:
            assert await broker.add_session(SESSION)
            await broker.follow("uid", ear := Ear())
            await heard_again(ear, 0)
            await asyncio.gather(*(broker.shows() for _ in range(8)))
            assert old.command(b"CONFIG SET repl-diskless-sync-delay 0") == b"+OK"
            assert new.command(b"REPLICAOF 127.0.0.1 %d" % old.port) == b"+OK"
            until(lambda: old.command(b"WAIT 1 100") == new.command(b"EXISTS sidecue:codes") == b":1")
            assert new.command(b"REPLICAOF NO ONE") == old.command(b"REPLICAOF 127.0.0.1 %d" % new.port) == b"+OK"
            link.target, doubts = ("127.0.0.1", new.port), ear.doubts

            with pytest.raises(UnavailableError):
                await broker.beat(playing=False)
            await heard_again(ear, doubts)
            assert new.command(b"PUBSUB CHANNELS sidecue:uid:*").endswith(b"sidecue:uid:news")
            assert await broker.add_viewers([NewViewer("uid", 9, "ada", "Ada")]) == ["joined"]
            assert await stored(broker, ("uid", "q1", "ada", 1, 500)) == (1, 500)

    old, new = (Valkey(program("valkey-server", "redis-server"), tmp_path / name) for name in ("old", "new"))
    with old, new, contextlib.closing(Link(old)) as link:
        asyncio.run(run())


def test_a_url_may_have_a_password_a_database_and_another_programs_options(tmp_path):
    async def run(url):
        async with started(url.format(f":p%40ss%2F@127.0.0.1:{server.port}")) as broker:
            return await broker.add_session(SESSION)

    with Valkey(program("valkey-server", "redis-server"), tmp_path) as server:
        assert server.command(b"CONFIG SET requirepass p@ss/") == b"+OK"
        urls = "redis://{}/3", "VALKEY://{}/3?decode_responses=True&protocol=3", "redis://{}/"
        assert [asyncio.run(run(url)) for url in urls] == [True, False, True]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:hunter@two/x#y@127.0.0.1:6379", "%2F"),
        ("redis://:12/hunter/2@127.0.0.1", "%2F"),
        ("unix://:hunter/2@/run/valkey.sock", "%2F"),
        ("redis://:hunter2@127.0.0.1:6379/db3", "got 'redis://127.0.0.1:6379/db3'"),
        ("redis://:hunter2@", "got 'redis://'"),
        ("127.0.0.1:6379", "expected a URL like"),
    ],
)
def test_a_url_that_would_reach_the_wrong_place_is_refused_without_its_password(url, cause):
    with pytest.raises(SidecueError, match=cause) as refusal:
        open_broker(url)
    assert "hunter" not in str(refusal.value)


def test_sessions_are_found_behind_any_number_of_others(location):
    async def run():
        async with started(location) as broker:
            crowd = [SessionRecord(f"c{n}", f"u{n}", "", None, Options(), True, 0, 9) for n in range(2100)]
            assert all(await asyncio.gather(*map(broker.add_session, [SESSION, *crowd])))
            assert await broker.find_sessions(lambda one: not one.private, 5) == [SESSION]
            assert len(await broker.find_sessions(lambda one: one.private, 2050)) == 2050

    uvloop.run(run())


@pytest.mark.parametrize("setting", [b"appendonly no", b"maxmemory-policy allkeys-lru"])
def test_a_broker_that_would_lose_shows_is_refused_unless_the_operator_accepts_that(tmp_path, setting):
    async def run(**details):
        async with started(server.url, **details) as broker:
            return await broker.add_session(SESSION)

    with Valkey(program("valkey-server", "redis-server"), tmp_path) as server:
        assert server.command(b"CONFIG SET " + setting) == b"+OK"
        with pytest.raises(SidecueError, match=f"would lose.*{setting.split()[0].decode()}"):
            asyncio.run(run())
        assert asyncio.run(run(accept_data_loss=True))


def test_a_refused_subscription_is_not_taken_for_the_reply_to_an_append(tmp_path):
    async def run():
        async with started(server.url) as broker:
            assert await broker.add_session(SESSION)
            await broker.follow("uid", ear := Ear())
            await heard_again(ear, 0)
            assert server.command(b"ACL SETUSER default -subscribe") == b"+OK"
            await broker.follow("other", Ear())
            appends = (broker.append(SESSION, seq, Erased(seq, [])) for seq in (1, 7))
            replies = await asyncio.gather(*appends, return_exceptions=True)
            assert [type(reply) for reply in replies] == [UnavailableError] * 2
            assert server.command(b"ACL SETUSER default +subscribe") == b"+OK"
            await heard_again(ear, 1)
            assert (await broker.append(SESSION, len(await broker.read("uid", 0)) + 1, Erased(0, []))).seq in (1, 2)

    with Valkey(program("valkey-server", "redis-server"), tmp_path) as server:
        asyncio.run(run())
