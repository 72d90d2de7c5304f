"""Many small sessions in which nothing happens."""

import time
from collections.abc import Iterator
from itertools import cycle

from benchmarks.relay.crowd import Client, Crowd, message
from benchmarks.relay.relays import Relay, apart, host_door, phone_door, relay_of, sidecue_server
from benchmarks.relay.run import Figure, Run
from tests.support.peers import card

PHONES_A_SESSION = 5
PING_EVERY_SECONDS = 20  # As the pages do, once they know the server's clock.
REPORTS_A_SECOND = 4


def measure(run: Run) -> Iterator[Figure]:
    count = run.phones // PHONES_A_SESSION
    with sidecue_server(run) as server, apart(server.process.pid), Crowd(server.port) as crowd:
        show = server.add_show([card(f"card-{minute}", minute * 60, minute * 60 + 15) for minute in range(1, 60)])
        sessions = [server.start_session(show) for _ in range(count)]
        relay = relay_of(server, sessions[0])
        empty = relay.kib()
        hosts = crowd.join(map(host_door, sessions))
        phones = crowd.join(phone_door(session) for session in sessions for _ in range(PHONES_A_SESSION))
        pinging = cycle(hosts + phones)
        pings = len(hosts + phones) / PING_EVERY_SECONDS
        name = f"{count:,} sessions of {PHONES_A_SESSION} phones and a host"
        crowd.idle(1.5 * run.pace)
        yield Figure(f"{name}, idle: CPU", _paused(crowd, relay, pinging, pings, 10 * run.pace), "%", 10)
        started = time.monotonic()
        _playing(crowd, relay, hosts, started, pinging, pings, 1.5 * run.pace)
        yield Figure(f"{name}, playing: CPU", _playing(crowd, relay, hosts, started, pinging, pings, 4 * run.pace), "%")
        yield Figure(f"{name}: memory a connection", (relay.kib() - empty) / len(hosts + phones), "KiB", 30)


def _paused(crowd: Crowd, relay: Relay, pinging: Iterator[Client], pings: float, seconds: float) -> float:
    start, cpu = time.monotonic(), relay.cpu()
    for _ in _evenly(crowd, pings, seconds):
        next(pinging).send(message("ping", t0=1))
    return (relay.cpu() - cpu) / (time.monotonic() - start) * 100


def _playing(
    crowd: Crowd,
    relay: Relay,
    hosts: list[Client],
    zero: float,
    pinging: Iterator[Client],
    pings: float,
    seconds: float,
) -> float:
    start, cpu, reports, owed = time.monotonic(), relay.cpu(), len(hosts) * REPORTS_A_SECOND, 0.0
    for host, _ in zip(cycle(hosts), _evenly(crowd, reports, seconds)):
        host.send(message("timeline", position=time.monotonic() - zero, rate=1, at=time.time() * 1000))
        owed += pings / reports
        if owed >= 1:
            owed -= 1
            next(pinging).send(message("ping", t0=1))
    return (relay.cpu() - cpu) / (time.monotonic() - start) * 100


def _evenly(crowd: Crowd, rate: float, seconds: float) -> Iterator[float]:
    return crowd.pace(max(2, round(rate * seconds)), seconds)
