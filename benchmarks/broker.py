"""What a viewer costs the broker and a node, on Valkey beside SQLite.

    python -m benchmarks.broker [--viewers 100000] [--phones 2000] [--valkey-only]

First `--viewers` join and answer through the broker alone. Then a real server gets `--phones` real WebSockets, once in
an empty session and once in that full one, to show whether its work depends on viewers who are elsewhere.
Needs `valkey-server` on PATH.
"""

import argparse
import asyncio
import contextlib
import json
import resource
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

from sidecue_server import open_broker
from sidecue_server.live import messages
from sidecue_server.live.broker import ANSWER_BATCH, Alike, NewViewer
from sidecue_server.live.hub import Hub, Lifetimes
from sidecue_server.live.records import Options, digest
from tests.support.brokers import stored_alike
from tests.support.peers import card, quiz
from tests.support.servers import Server
from tests.support.services import Valkey

WAVE = 10_000
CARDS, QUESTIONS = 20, 3

Figures = dict[str, float]


@contextlib.contextmanager
def cpu(figures: Figures, name: str, process: psutil.Process, count: int) -> Iterator[None]:
    before = sum(process.cpu_times()[:2])
    yield
    figures[name] = figures.get(name, 0) + (sum(process.cpu_times()[:2]) - before) / count * 1e6


def question(cue: str) -> dict:
    return {"id": cue, "duration": 3600, **quiz(cue, 0, 1).body}


async def in_waves(jobs: Iterator[asyncio.Future]) -> None:
    while wave := [job for _, job in zip(range(WAVE), jobs, strict=False)]:
        assert all(await asyncio.gather(*wave))


async def fill(location: Path | str, keeper: psutil.Process, count: int, figures: Figures) -> dict[str, str]:
    """Have a crowd play through the broker. Returns the host keys of its session and of an empty one."""
    hub = Hub(open_broker(location), Lifetimes(), "secret")
    await hub.start()
    broker, options = hub.broker, Options(speed_points=True)
    record, key = await hub.start_session(None, "full", options)
    viewers = [digest(str(number)) for number in range(count)]
    with cpu(figures, "broker: join, CPU µs", keeper, count):
        for start in range(0, count, WAVE):
            some = viewers[start : start + WAVE]
            await broker.add_viewers([NewViewer(record.uid, count, one, f"Nimble Otter {one[:9]}") for one in some])
    for turn in range(QUESTIONS):
        cue = f"crowd-{turn}"
        await (room := await hub.room("full")).command(messages.Cue(question(cue)))
        seq = room.session.seq
        # Half are right, each with one of the 51 amounts that speed can earn.
        marks = ((int(viewer[turn], 16) % 2, 500 + 10 * (int(viewer[-turn - 3 :], 16) % 51)) for viewer in viewers)
        piles = defaultdict(list)  # As a node piles up equal answers.
        for number, (viewer, (right, points)) in enumerate(zip(viewers, marks, strict=True)):
            piles[number // ANSWER_BATCH, right, right * points].append(viewer)
        with cpu(figures, "broker: answer, CPU µs", keeper, count * QUESTIONS):
            for _, wave in groupby(piles, lambda pile: pile[0]):
                await asyncio.gather(
                    *(stored_alike(broker, Alike(record.uid, cue, *one[1:], piles[one], seq)) for one in wave)
                )
        room = await hub.room("full")  # With nobody connected, it may have been unloaded meanwhile.
        with cpu(figures, "broker: close, CPU µs a viewer", keeper, count * QUESTIONS):
            await room.command(messages.Close(cue))
        assert room.session.questions[cue].outcome()["answered"] == count
    some = viewers[: 2 * WAVE]
    with cpu(figures, "broker: resume, CPU µs", keeper, len(some)):
        await in_waves(broker.find_viewer(record.uid, viewer) for viewer in some)
    keys = {"empty": (await hub.start_session(None, "empty", options))[1], "full": key}
    await hub.stop()
    return keys


async def play(server: Server, code: str, key: str, count: int, figures: Figures) -> None:
    node, gate = psutil.Process(server.process.pid), asyncio.Semaphore(200)

    async def join(**hello: str):
        async with gate:
            socket = await connect(f"ws://127.0.0.1:{server.port}/ws/{code}", proxy=None, open_timeout=60)
            await socket.send(json.dumps({"type": "hello", **hello}))
            assert '"welcome"' in await socket.recv()
        return socket

    async def everyone_gets(kind: str) -> None:
        for phone in phones:
            while not (await phone.recv()).startswith(f'{{"type":"{kind}"'):
                pass

    host = await join(role="host", key=key)
    with cpu(figures, f"node, {code} session: join, CPU µs", node, count):
        phones = await asyncio.gather(*(join(role="viewer") for _ in range(count)))
    with cpu(figures, f"node, {code} session: delivery, CPU µs", node, count * CARDS):
        for _ in range(CARDS):
            await host.send(json.dumps({"type": "cue", "cue": card("load", 0, 1, "x" * 500).body}))
            await everyone_gets("cue")
    for cue in (f"q{turn}" for turn in range(QUESTIONS)):
        await host.send(json.dumps({"type": "cue", "cue": question(cue)}))
        await everyone_gets("cue")
        with cpu(figures, f"node, {code} session: answer, CPU µs", node, count * QUESTIONS):
            for number, phone in enumerate(phones):
                await phone.send(json.dumps({"type": "answer", "cue": cue, "choice": number % 2}))
            await everyone_gets("ack")
        with cpu(figures, f"node, {code} session: reveal, CPU µs", node, count * QUESTIONS):
            await host.send(json.dumps({"type": "close", "cue": cue}))
            await everyone_gets("reveal")
    for socket in (*phones, host):
        socket.transport.abort()


def measure(folder: Path, valkey: Valkey | None, args: argparse.Namespace) -> Figures:
    figures: Figures = {}
    keeper = psutil.Process(valkey.process.pid if valkey else None)
    before, file = keeper.memory_info().rss, folder / "sessions.sqlite"
    keys = asyncio.run(fill(valkey.url if valkey else file, keeper, args.viewers, figures))
    size = keeper.memory_info().rss - before if valkey else file.stat().st_size
    figures[f"broker: bytes a viewer with {QUESTIONS} answers"] = size / args.viewers
    for code, key in keys.items():
        with Server(folder, folder, ["serve", *(["--broker", valkey.url] if valkey else [])]) as server:
            asyncio.run(play(server, code, key, args.phones, figures))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--viewers", type=int, default=100_000)
    parser.add_argument("--phones", type=int, default=2000)
    parser.add_argument("--valkey-only", action="store_true")
    args = parser.parse_args()
    program = shutil.which("valkey-server") or shutil.which("redis-server") or sys.exit("valkey-server is not on PATH")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as name, Valkey(program, Path(name, "valkey")) as valkey:
        columns = {"Valkey": measure(Path(name), valkey, args)}
        if not args.valkey_only:
            columns["SQLite"] = measure(Path(name), None, args)
    print(f"{args.viewers:,} viewers, {args.phones:,} phones, {time.monotonic() - started:.0f} s\n")
    print(" " * 45 + "".join(f"{name:>8}" for name in columns))
    for what in columns["Valkey"]:
        print(f"{what:45}" + "".join(f"{figures[what]:8.1f}" for figures in columns.values()))


if __name__ == "__main__":
    main()
