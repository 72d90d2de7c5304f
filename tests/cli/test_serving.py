"""`serve`, `play` and `demo`, as an operator starts them."""

import contextlib
import re
import socket
import sqlite3
from types import SimpleNamespace

import pytest

from sidecue_cli.serving import lan_address
from sidecue_core.track import write_track
from tests.support.needs import ROOT, free_port, program
from tests.support.peers import SHOW
from tests.support.servers import Started
from tests.support.services import Valkey

VIDEO = ROOT / "sample_media/show.mp4"
SUBTITLES = "1\n00:00:01,000 --> 00:00:04,000\nFish & chips, 1 < 2.\n"


def session_of(server):
    return Started(*re.search(r"player/(\w+).*#key=(\S+)", server.printed_url).groups())


@pytest.fixture
def track(tmp_path):
    (tmp_path / "cues.vtt").write_text(write_track(SHOW))
    return tmp_path / "cues.vtt"


def test_the_demo_serves_the_sample_with_seekable_video(places_data, start_server, stage_on):
    server = start_server("demo")
    stage = stage_on([server], session=session_of(server))
    assert "?phone=1#key=" in server.printed_url
    assert {"card", "quiz"} <= {cue["kind"] for cue in stage.get("/cues").json()["cues"]}
    show = stage.get().json()["show"]
    part = server.http.get(show["media"], headers={"Range": "bytes=1000-1999"})
    assert (part.status_code, part.headers["content-type"]) == (206, "video/mp4")
    assert part.content == VIDEO.read_bytes()[1000:2000]
    assert server.http.get(show["subtitles"]).text.startswith("WEBVTT\n\n00:")

    assert server.printed_url.endswith(server.http.get("/").headers["location"])
    for elsewhere in {"Host": "tv.example"}, {"X-Forwarded-For": "192.0.2.9"}:
        page = server.http.get("/", headers=elsewhere)
        assert (page.status_code, stage.session.key in page.text) == (200, False)
    assert server.stop() == 0


def test_play_takes_subtitles_alone_options_and_a_folder_that_is_in_use(
    server, start_server, stage_on, tmp_path, track
):
    (tmp_path / "Our talk.srt").write_text(SUBTITLES)
    player = start_server("play", tmp_path / "Our talk.srt", "--cues", track, "--projector", "--clip", "0:01", "7:00")
    about = stage_on([player], session=session_of(player)).get().json()
    assert (about["show"]["title"], about["show"]["media"], about["show"]["duration"]) == ("Our talk", None, 800)
    assert (about["options"]["projector"], about["options"]["clip"]) == (True, [1, 420])
    assert "Fish &amp; chips, 1 &lt; 2." in player.http.get(about["show"]["subtitles"]).text
    assert "will not be kept" in player.log()


def test_the_operators_key_is_made_once_and_kept_private(start_server):
    server = start_server(env={"SIDECUE_OPERATOR_KEY": ""})
    file = server.data / "operator.key"
    key = file.read_text().strip()
    assert (file.stat().st_mode & 0o077, str(file) in server.printed(), key in server.printed()) == (0, True, False)
    server.kill()
    assert server.start().request("POST", "/api/sessions", key).status_code == 201


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["serve", "--workers", 2], "--broker"),
        (["serve", "--public-url", "tv.example/quiz"], "expected a URL like"),
        (["serve", "--brand-colour", "reddish"], "reddish"),
        (["serve", "--broker", "mongodb://user:hunter2@127.0.0.1"], "redis://host:6379, got 'mongodb://127.0.0.1'"),
        (["play", VIDEO, "--cues", "missing.vtt"], "missing.vtt: cannot be read"),
        (["play", "missing.mp4"], "missing.mp4: cannot be read"),
        (["demo", "--clip", 9, 3], "--clip"),
    ],
)
def test_bad_settings_give_one_message(sidecue, words, cause):
    result = sidecue(*words, "--port", 0)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_a_key_that_can_be_guessed_is_refused(sidecue, monkeypatch):
    monkeypatch.setenv("SIDECUE_OPERATOR_KEY", "fifteen-letters")
    result = sidecue("serve", "--port", 0)
    assert (result.code, "SIDECUE_OPERATOR_KEY: expected a key of at least 16" in result.err) == (2, True)


def test_a_taken_port_and_an_absent_broker_are_named(sidecue):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in sidecue("serve", "--port", taken.getsockname()[1]).err
    for workers in 1, 2:
        result = sidecue("serve", "--port", 0, "--workers", workers, "--broker", f"redis://:pw@127.0.0.1:{free_port()}")
        assert (result.code, "the broker cannot be used" in result.err, "pw" in result.err) == (2, True, False)


def test_a_stock_redis_is_refused_with_the_flag_that_accepts_it(sidecue, tmp_path):
    with Valkey(program("valkey-server", "redis-server"), tmp_path) as stock:
        assert stock.command(b"CONFIG SET appendonly no") == b"+OK"
        result = sidecue("serve", "--port", 0, "--broker", stock.url)
    assert (result.code, "appendonly yes" in result.err, "--accept-data-loss" in result.err) == (2, True, True)


def test_data_in_use_or_from_a_newer_release_is_refused(sidecue, server, valkey):
    assert "another Sidecue server" in sidecue("serve", "--port", 0).err
    server.stop()
    with contextlib.closing(sqlite3.connect(server.data / "sessions.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    valkey.command(b"SET sidecue:version 99")
    for broker in [], ["--broker", valkey.url]:
        assert "written by a newer Sidecue" in sidecue("serve", "--port", 0, *broker).err


@pytest.mark.parametrize(
    ("interfaces", "chosen"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "192.168.9.1", "wlan0": "10.0.0.8"}, "10.0.0.8"),
        ({"eth0": "169.254.3.3", "eth1": "10.1.1.1", "en0": "192.168.1.20"}, "192.168.1.20"),
        ({"lo": "127.0.0.1", "eth0": ("fe80::1", 0, 0)}, None),
    ],
)
def test_lan_picks_the_address_that_phones_can_reach(monkeypatch, interfaces, chosen):
    adapters = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in interfaces.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert lan_address() == chosen
