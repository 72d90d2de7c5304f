"""Private sessions on an open show, on both back ends."""

import asyncio
import contextlib
import csv
import io

import pytest
from starlette.requests import Request

from sidecue_server import Settings, open_broker
from sidecue_server.api.on_demand import players
from sidecue_server.live.broker import NewViewer
from sidecue_server.live.hub import Hub, Lifetimes
from sidecue_server.live.lag import NO_LAG
from sidecue_server.live.records import (
    MAX_PRIVATE_VIEWERS,
    MAX_STORED_PRIVATE_VIEWERS,
    Options,
    RefusedError,
    ViewerRecord,
)
from sidecue_server.site import PRIVATE_SESSION_BURST, ApiError, Site
from tests.support.brokers import stored
from tests.support.peers import SECRET, SHOW, quiz
from tests.support.servers import Started


def open_show(server, cues=SHOW, **changes):
    show = server.add_show(cues)
    server.request("PATCH", f"/api/shows/{show}", json={"open": True, **changes}).raise_for_status()
    return show


@pytest.fixture
def visit(stage_on, nodes):
    def start(show, **options):
        reply = nodes[-1].request("POST", f"/api/shows/{show}/sessions", None, json={"options": options})
        assert reply.status_code == 201, reply.text
        return stage_on(nodes[::-1], session=Started(reply.json()["session"], reply.json()["host_key"]))

    return start


def test_a_visitor_learns_no_answer_once_the_show_is_closed_and_goes_on_when_it_opens(visit, nodes):
    show = open_show(nodes[0])
    stage = visit(show)
    host = stage.host()
    host.seek(301)
    host.cue("q1")
    nodes[0].request("PATCH", f"/api/shows/{show}", json={"open": False})
    for kind in "close", "void":
        host.send(kind, cue="q1")
        assert host.expect("error")["code"] == "on_air"
    host.expect("state", held=True, barred=True)
    host.send("hold", on=False)
    host.seek(501)
    assert [stage.get(path).status_code for path in ("/cues", "/cues.vtt")] == [409, 409]
    assert SECRET not in str(host.drain()) + stage.get("/results").text + stage.get("/aired.vtt").text
    nodes[0].request("PATCH", f"/api/shows/{show}", json={"open": True})
    host.cue("q2")
    host.send("close", cue="q2")
    host.expect("reveal", cue="q2")


def test_a_show_is_never_on_demand_and_in_a_hosted_game_at_once(visit, stage_on, nodes):
    show = open_show(nodes[0])
    visitor = visit(show).host()
    visitor.seek(301)
    visitor.cue("q1")
    game = stage_on(nodes, session=nodes[0].start_session(show))
    visitor.send("end")
    visitor.expect("retract", cue="q1")
    assert SECRET not in str(visitor.seen)
    assert nodes[-1].request("POST", f"/api/shows/{show}/sessions", None).json()["code"] == "on_air"
    nodes[0].request("PATCH", f"/api/shows/{show}", json={"open": False})
    refusal = nodes[-1].request("PATCH", f"/api/shows/{show}", json={"open": True})
    assert (refusal.status_code, game.session.code in refusal.json()["message"]) == (409, True)
    (console := game.host("console")).send("end")
    console.expect("state", ended=True)
    assert nodes[-1].request("PATCH", f"/api/shows/{show}", json={"open": True}).json()["open"]


def test_a_game_that_ends_after_its_viewer_has_left_was_not_played_to_the_end(tmp_path):
    async def abandon():
        hub = Hub(open_broker(tmp_path / "sessions.sqlite"), Lifetimes(idle_days=1e-9), "secret")
        await hub.start()
        try:
            show = await hub.shows.add(SHOW)
            await hub.shows.set_open(show.id, True)
            record, _key = await hub.start_session(show.id, private=True)
            await hub.broker.add_viewers([NewViewer(record.uid, 1, "ada", "Ada", NO_LAG)])
            await asyncio.sleep(0.01)
            assert (await hub.room(record.code)).session.ended
            return [(one["name"], one["finished"]) async for page in players(hub, show.id) for one in page]
        finally:
            await hub.stop()

    assert asyncio.run(abandon()) == [("Ada", False)]


def test_one_viewer_is_waited_for_and_cannot_skip_and_the_operator_sees_everyone(visit, nodes):
    show = open_show(nodes[0], [quiz("q", 1, 1.01), quiz("far", 500, 510)], options={"no_skipping": True})
    assert nodes[0].request("GET", f"/api/shows/{show}", None).json()["options"] == {"no_skipping": True}
    for name, choice in ("Ada", 1), ("=Bo", 0):
        stage = visit(show, self_paced=True, no_skipping=False)
        host, phone = stage.host(), stage.phone(name=name)
        host.send("timeline", position=499, rate=1)
        assert host.expect("error", code="no_skipping")["position"] == 0
        host.seek(0.9, rate=1)
        phone.expect("state", asking="q")
        assert phone.answer("q", choice) == "ack"
        phone.expect("reveal", correct=bool(choice))
    host.send("end")
    phone.expect("recap")
    rows = nodes[0].request("GET", f"/api/shows/{show}/results").json()["viewers"]
    assert [(one["name"], one["right"], one["asked"], one["finished"]) for one in rows] == [
        ("Ada", 1, 1, False),
        ("=Bo", 0, 1, True),
    ]
    table = nodes[0].request("GET", f"/api/shows/{show}/viewers.csv").content.decode("utf-8-sig")
    assert [(row["name"], row["finished"]) for row in csv.DictReader(io.StringIO(table))] == [
        ("Ada", "no"),
        ("'=Bo", "yes"),
    ]


def test_a_visitor_cannot_schedule_or_enter_a_series_and_fixed_options_are_checked(shared_server):
    show, series = open_show(shared_server), shared_server.request("POST", "/api/series").json()["series"]
    asked = {"options": {"series": series}}
    assert shared_server.request("POST", f"/api/shows/{show}/sessions", None, json=asked).status_code == 403
    for options, cause in ({"series": series}, "hosted"), ({"delay": 999}, "at most 300"), ({"dealy": 1}, "dealy"):
        assert (
            cause in shared_server.request("PATCH", f"/api/shows/{show}", json={"options": options}).json()["message"]
        )


def test_only_viewers_who_are_there_fill_a_private_session(stage_on, shared_server):
    started = shared_server.request("POST", f"/api/shows/{open_show(shared_server)}/sessions", None).json()
    stage = stage_on([shared_server], session=Started(started["session"], started["host_key"]))
    console, phones = stage.host("console"), [stage.phone() for _ in range(MAX_PRIVATE_VIEWERS)]
    assert stage.refused() == ("full", 4403)
    phones[0].close()
    console.expect("status", viewers=MAX_PRIVATE_VIEWERS - 1)
    assert stage.phone(name="Last").welcome["name"] == "Last"
    console.send("remove", viewer="nobody")
    assert console.expect("error")["code"] == "unknown_viewer"
    assert {stage.get().status_code for _ in range(90)} == {200, 429}


@contextlib.asynccontextmanager
async def running_hub(folder):
    hub = Hub(open_broker(folder / "sessions.sqlite"), Lifetimes(), "secret")
    await hub.start()
    try:
        yield hub
    finally:
        await hub.stop()


def test_coming_and_going_never_fills_a_private_session_and_costs_no_player_their_place(tmp_path):
    async def run():
        async with running_hub(tmp_path) as hub:
            record, _ = await hub.start_session(None, private=True)
            room = await hub.room_of(record)
            await hub.roster.join(room, [ViewerRecord(f"v{n}", "") for n in range(MAX_STORED_PRIVATE_VIEWERS - 1)])
            await hub.roster.join(room, [ViewerRecord("player", "Ada")])
            await stored(hub.broker, (record.uid, "q", "player", 1, 1))
            for number in range(22):
                assert len(await hub.roster.join(room, [ViewerRecord(f"{number}-{n}", "") for n in range(7)])) == 7
            assert (await hub.broker.leaders(record.uid)).players <= MAX_STORED_PRIVATE_VIEWERS
            assert (await hub.broker.find_viewer(record.uid, "player")).name == "Ada"

    asyncio.run(run())


def test_a_school_can_start_thousands_of_sessions_but_not_without_end(tmp_path):
    async def run():
        async with running_hub(tmp_path) as hub:
            site = Site(Settings("k" * 16, "http://tv.example"), hub)
            show = await hub.shows.set_open((await hub.shows.add(SHOW)).id, True)
            request = Request({"type": "http", "client": ("203.0.113.1", 1)})
            visits = (site._allow_private_session(request, show.id) for _ in range(PRIVATE_SESSION_BURST + 500))
            refused = [
                one for one in await asyncio.gather(*visits, return_exceptions=True) if isinstance(one, ApiError)
            ]
            assert PRIVATE_SESSION_BURST >= 2000
            assert 0 < len(refused) <= 500

    asyncio.run(run())


def test_a_game_on_one_version_of_a_show_keeps_the_others_off_demand(tmp_path):
    async def run():
        async with running_hub(tmp_path) as hub:
            old, new = [await hub.shows.add(SHOW, family="tonight") for _ in range(2)]
            await hub.start_session(new.id, "GAME", Options())
            with pytest.raises(RefusedError, match="GAME"):
                await hub.shows.set_open(old.id, True)

    asyncio.run(run())
