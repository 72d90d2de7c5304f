"""From a posted caption to its cue on a phone, through a real server. The baseline is a host's ready-made cue.

python -m benchmarks.live_captions [--cards 60] [--questions 5]
"""

import argparse
import json
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from babel import Locale
from websockets.sync.client import ClientConnection, connect

from tests.support.servers import Server, Started, until

CODES = """
NO PT JP PE CA AU AR MX ES FR SE PL GR TH VN MA GH CU IS NZ AT BE BG CL CO DK EC EE HU IE LV LT
MN NP PY RO SN SK SI TN UY UG ZM BO BW CM CR HR DZ AO BD KH ID IN JM KZ MG MY MZ NG PA PH TZ UZ
"""
FILLER = [
    "The pickers start early, while the hills are still cool.",
    "Each basket is weighed, washed and spread out to dry.",
    "After that the sacks are sewn shut and taken down to the port.",
    "It is slow work, and the growers are proud of it.",
]
COUNTRIES = [Locale("en").territories[code] for code in CODES.split()]


@contextmanager
def joined(server: Server, session: Started, **hello: str) -> Iterator[ClientConnection]:
    with connect(f"ws://127.0.0.1:{server.port}/ws/{session.code}", proxy=None, max_queue=None) as socket:
        socket.send(json.dumps({"type": "hello", **hello}))
        receive(socket, "welcome")
        yield socket


def receive(socket: ClientConnection, kind: str, seconds: float = 30) -> dict[str, Any]:
    while (message := json.loads(socket.recv(seconds)))["type"] != kind:
        pass
    return message


def post(server: Server, session: Started, body: object, method: str = "POST") -> dict[str, Any]:
    return server.request(method, f"/api/sessions/{session.code}/captions", json=body).raise_for_status().json()


def start_show(server: Server, want: list[str]) -> Started:
    """A session whose window is already full of speech that brings no cue."""
    session = server.start_session(approve=False)
    post(server, session, {"language": "en", "want": want}, "PUT")
    post(server, session, [{"text": text} for text in FILLER * 12])
    until(lambda: not post(server, session, [])["buffered"])
    return session


def measure(server: Server, want: list[str], countries: list[str], times: dict[str, list[float]]) -> None:
    session = start_show(server, want)
    with (
        joined(server, session, role="viewer") as phone,
        joined(server, session, role="console", key=session.key) as host,
    ):

        def arrival(start: float, row: str | None = None) -> None:
            cue = receive(phone, "cue")["cue"]
            times.setdefault(row or f"caption to {cue['kind']}", []).append(time.perf_counter() - start)
            host.send(json.dumps({"type": "retract", "cue": cue["id"]}))  # So that the phone is free for the next.
            receive(phone, "retract")

        for country in countries:
            start = time.perf_counter()
            post(server, session, {"text": f"From there the beans travel on to {country}."})
            arrival(start)
            start = time.perf_counter()
            host.send(json.dumps({"type": "cue", "cue": {"kind": "card", "title": country, "text": "Ready made."}}))
            arrival(start, "baseline: a host's card")
    server.request("DELETE", f"/api/sessions/{session.code}")


def ping(server: Server, times: list[float], stop: threading.Event) -> None:
    with joined(server, server.start_session(), role="viewer") as phone:
        while not stop.wait(0.1):
            start = time.perf_counter()
            phone.send(json.dumps({"type": "ping", "t0": 0}))
            receive(phone, "pong")
            times.append(time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cards", type=int, default=60, help=f"up to {len(COUNTRIES)}")
    parser.add_argument("--questions", type=int, default=5, help="each takes a session of its own")
    args = parser.parse_args()
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), Path(folder, "data")) as server:
        stop, pings = threading.Event(), []
        pinger = threading.Thread(target=ping, args=(server, pings, stop))
        pinger.start()
        try:
            measure(server, ["cards", "quiz"], COUNTRIES[: args.cards], times)
            for country in COUNTRIES[: args.questions]:
                measure(server, ["quiz"], [country], times)
        finally:
            stop.set()
            pinger.join()
    print(f"{'milliseconds (target: 500)':34} {'n':>4} {'median':>7} {'p95':>6} {'worst':>6}")
    for row, seconds in {**times, "a ping in another session": pings}.items():
        figures = statistics.median(seconds), sorted(seconds)[int(len(seconds) * 0.95)], max(seconds)
        print("{:34} {:4} {:7.1f} {:6.1f} {:6.1f}".format(row, len(seconds), *(1000 * one for one in figures)))


if __name__ == "__main__":
    main()
