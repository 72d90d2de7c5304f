import time
from contextlib import closing
from email.utils import formatdate
from types import SimpleNamespace

import pytest

from sidecue_analysis.knowledge import web
from tests.support.needs import shared
from tests.support.wiki_fixtures import Reply


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(web, "time", SimpleNamespace(sleep=waits.append, time=time.time, monotonic=time.monotonic))
    return waits


@pytest.fixture
def get(wiki_server):
    wiki_server.routes["/"] = lambda params: params
    with closing(web.Web("desk@example.org")) as client:
        yield (
            lambda *first: wiki_server.first.extend(first) or client.json(f"{wiki_server.url}/?k=1", params={"a": "&"})
        )


def test_it_says_who_is_asking_and_keeps_the_urls_own_parameters(get, wiki_server):
    assert get() == {"k": "1", "a": "&"}
    agent = wiki_server.requests[0].headers["User-Agent"]
    assert agent.startswith("Sidecue/")
    assert "desk@example.org)" in agent


def test_it_waits_as_long_as_it_is_told(get, waits):
    lag = shared("replies/wikidata-api/error-maxlag-full.json").read_bytes()
    later = formatdate(time.time() + 40, usegmt=True)
    assert get(
        Reply(b"", 429, {"Retry-After": 7}),
        Reply(lag, 200, {"Retry-After": 5}),
        Reply(b"", 503, {"Retry-After": later}),
    )
    assert waits[:2] == [7, 5]
    assert 10 < waits[2] <= 40


def test_each_wait_is_told_and_a_run_is_not_held_up_for_ever(wiki_server, waits):
    wiki_server.routes["/"], said = lambda params: {}, []
    with closing(web.Web(None, said.append)) as client, pytest.raises(web.ServiceDown, match="too busy"):
        for _ in range(20):
            wiki_server.first.append(Reply(b"", 429, {"Retry-After": 60}))
            client.json(f"{wiki_server.url}/")
    assert (sum(waits), len(said)) == (web.MAX_WAIT_SECONDS_AN_HOUR, len(waits))
    assert said[0].endswith("is busy; waiting 60 s. Setting `contact` may raise its limit")


def test_it_backs_off_and_gives_up(get, waits):
    with pytest.raises(web.ServiceDown, match="too busy"):
        get(*[Reply(b"", 429)] * 4)
    assert waits == [5, 10, 20]


def test_it_does_not_come_back_sooner_than_it_is_told(get, waits, wiki_server):
    with pytest.raises(web.ServiceDown, match="too busy"):
        get(Reply(b"", 429, {"Retry-After": 3600}))
    assert (waits, len(wiki_server.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Reply(b"<html>"), "not JSON"), (Reply(b"", 403), "HTTP 403"), (Reply(b"1" * 5000), "larger than the limit")],
)
def test_an_unusable_reply_is_explained(get, monkeypatch, reply, cause):
    monkeypatch.setattr(web, "MAX_REPLY_BYTES", 4000)
    with pytest.raises(web.ServiceDown, match=cause):
        get(reply)
