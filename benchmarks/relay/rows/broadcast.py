"""A scheduled episode, on each broker: all arrive in a minute, each with a lag, and answer at once. Then a crash."""

import contextlib
import dataclasses
import http.client
import re
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from statistics import median
from urllib.parse import urljoin

from benchmarks.relay import quiz
from benchmarks.relay.crowd import PATIENCE, Client, Crowd, Door, LoadError, message
from benchmarks.relay.relays import MAX_LAG, ON_VALKEY, Relay, apart, relay_of, sidecue_server, valkey
from benchmarks.relay.rows.game import Game
from benchmarks.relay.run import Figure, Run, p99
from sidecue_core.cues import Cue
from tests.support.services import Valkey

SERIES = "TONIGHT"
ARRIVING_SECONDS = 60
LOADING_AT_ONCE = 32
PINGS = 16  # With which a page sets its clock.
PHONES_BETWEEN_PINGS = 50
FAN_OUTS_A_BURST = 2.5


def measure(run: Run) -> Iterator[Figure]:
    for name in filter(run.relays.__contains__, ["Sidecue", ON_VALKEY]):
        with valkey(run) if name == ON_VALKEY else contextlib.nullcontext() as broker:
            for figure in _episode(run, broker):
                yield dataclasses.replace(figure, name=f"{'Valkey' if broker else 'SQLite'}: {figure.name}")


def _episode(run: Run, broker: Valkey | None) -> Iterator[Figure]:
    with sidecue_server(run, broker, watched=True) as server:
        server.request("POST", "/api/series", json={"series": SERIES}).raise_for_status()
        show = server.add_show([Cue(f"question-{number}", 0, 3600, quiz.QUESTION) for number in range(run.runs)])
        # The questions open as it starts, and have reached the greatest lag when the last phone has come.
        starts, max_lag = time.time() + (ARRIVING_SECONDS - MAX_LAG) * run.pace, MAX_LAG * run.pace
        game = Game(run, server, server.start_session(show, series=SERIES, starts_at=starts * 1000, max_lag=max_lag))
        with apart(server.process.pid), Crowd(server.port) as crowd:
            relay = relay_of(server, game.session, broker, max_lag)
            yield _load_pages(relay, run.scaled(30))
            with game.phase("arrivals"):
                yield from _arrive(game, crowd, dataclasses.replace(relay, phone=Door(f"/ws/{SERIES}")))
            crowd.idle(max(0, starts + max_lag + 0.1 - time.time()))
            yield from _answer(game, crowd, relay)
            server.kill()
        server.start()
        with apart(server.process.pid), Crowd(server.port) as crowd:
            yield from game.recover(crowd, relay_of(server, game.session, broker))
        yield game.stalls()


def _load_pages(relay: Relay, count: int) -> Figure:
    """What a proxy's cache spares the server. The first load, which compresses the files, is not counted."""
    page, cpu = f"/join/{SERIES}", []
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", relay.port)) as browser:
        files = re.findall(r'(?:href|src)="([^"]+\.(?:js|css|svg))"', _get(browser, page).decode())
        for _ in range(count + 1):
            for path in files:
                _get(browser, urljoin(page, path), "gzip")
            cpu.append(relay.cpu())
    return Figure(
        "CPU for the files of one phone's page", (cpu[-1] - cpu[0]) / count * 1000, "ms", note=f"{len(files)} files"
    )


def _get(browser: http.client.HTTPConnection, path: str, encoding: str = "identity") -> bytes:
    browser.request("GET", path, headers={"Accept-Encoding": encoding})
    if (reply := browser.getresponse()).status != 200:
        raise LoadError(f"expected {path}, got status {reply.status}")
    return reply.read()


def _open_page(port: int) -> None:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as browser:
        _get(browser, f"/join/{SERIES}", "gzip")
        _get(browser, "/theme.css", "gzip")
        _get(browser, f"/api/join/{SERIES}")


def _arrive(game: Game, crowd: Crowd, relay: Relay) -> Iterator[Figure]:
    """Each phone loads what a proxy does not cache, asks what the code leads to, joins, and sets its clock."""
    phones: list[Client] = game.phones
    doors, seconds, due = relay.phones(game.run.phones), ARRIVING_SECONDS * game.run.pace, []
    cpu, start, ping = relay.cpu(), time.monotonic(), message("ping", t0=0)
    loading: deque[tuple[Future[None], Door, float]] = deque()

    def join_loaded() -> None:
        while loading and loading[0][0].done():
            loaded, door, then = loading.popleft()
            loaded.result()
            for earlier in phones[-PHONES_BETWEEN_PINGS::-PHONES_BETWEEN_PINGS][:PINGS]:
                if earlier.joined:
                    earlier.send(ping)
            phones.append(crowd.arrive(door))
            due.append(then)

    with ThreadPoolExecutor(LOADING_AT_ONCE) as browsers:
        for door, then in zip(doors, crowd.pace(len(doors), seconds), strict=True):
            loading.append((browsers.submit(_open_page, relay.port), door, then))
            join_loaded()
        crowd.wait(lambda: join_loaded() or not loading, "a page")
    crowd.join([])
    share = (relay.cpu() - cpu) / (time.monotonic() - start)
    waits = [(phone.joined - then) * 1000 for phone, then in zip(phones, due, strict=True)]
    yield p99(f"{len(phones):,} arrive in {seconds:g} s: welcome", waits, 250)
    yield Figure("CPU meanwhile, of one core", share * 100, "%")


def _answer(game: Game, crowd: Crowd, relay: Relay) -> Iterator[Figure]:
    (host,), count = crowd.join([relay.host]), len(game.phones)
    bursts, costs, plains = [], [], []
    for _ in range(game.run.runs):
        plains.append(max(relay.push(crowd, host, game.phones)))
        acks, cost = game.answer(crowd, relay, 0)
        bursts.append(max(acks))
        costs.append(cost / count * 1e6)
    note = f"{median(bursts):.0f} and {median(plains):.0f} ms; {median(costs):.0f} µs of CPU each"
    ratio = median(bursts) / median(plains)
    yield Figure("All answer at once: last ack against a fan-out", ratio, "×", FAN_OUTS_A_BURST, note=note)
