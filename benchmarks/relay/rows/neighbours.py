"""A live session, while the same server analyses a show, takes cue tracks and serves a video."""

import contextlib
import multiprocessing
import time
from collections.abc import Callable, Iterator
from multiprocessing.sharedctypes import Synchronized

import httpx

from benchmarks.relay import quiz
from benchmarks.relay.crowd import Client, Crowd, LoadError
from benchmarks.relay.relays import Relay, longest_stall, relay_of, sidecue_server
from benchmarks.relay.run import Figure, Run, p99
from sidecue_core.track import write_track
from tests.support.peers import card
from tests.support.servers import Server
from tests.support.studio import SAMPLE, Operator, edit, subtitles

SECONDS = 5
DOWNLOADS = 8
VIDEO_BYTES = 64 << 20
TRACK_CUES = 2000
PLACES = "Kenya", "Paris", "Peru", "Turin", "Finland", "Cairo", "Brazil"

Chore = Callable[[], object]


def measure(run: Run) -> Iterator[Figure]:
    """Nothing is pinned here: the server, its helpers and the load share the cores as they would on a small host."""
    with sidecue_server(run, watched=True) as server, Crowd(server.port) as crowd:
        chores = _chores(server)
        relay = relay_of(server, server.start_session())
        host, *phones = crowd.join([relay.host] + [relay.phone] * max(2, run.phones // 10))
        for name, each in chores.items():
            with _repeating(each) as done:
                start = time.monotonic()
                end = start + SECONDS * run.pace
                waits = _play(crowd, relay, host, phones, lambda end=end, each=each: _over(end, done, len(each)))
                stall, note = longest_stall(server, start, time.monotonic()), f"{done.value} finished" if each else ""
            yield p99(f"Cues and acks, {len(phones):,} phones, {name}", waits, 250)
            yield Figure(f"Longest event-loop stall, {name}", stall, "ms", 150, note=note)


def _over(end: float, done: Synchronized, chores: int) -> bool:
    if done.value < 0:
        raise LoadError("the work beside the session failed")
    return time.monotonic() > end and done.value >= chores


def _play(crowd: Crowd, relay: Relay, host: Client, phones: list[Client], over: Callable[[], bool]) -> list[float]:
    waits: list[float] = []
    while not (waits and over()):
        cue = f"question-{time.monotonic_ns()}"
        waits += relay.push(crowd, host, phones)
        quiz.ask(crowd, host, phones, cue)
        waits += quiz.answer(crowd, phones, cue, [quiz.RIGHT] * len(phones), 0.3)
        quiz.reveal(crowd, host, phones, cue)
    return waits


def _chores(server: Server) -> dict[str, list[Chore]]:
    operator = Operator(server)
    lines = [f"On day {day} we reach {PLACES[day % len(PLACES)]}, and the road is long." for day in range(1500)]
    # A `free` box makes the sample a long download, and leaves it a valid video.
    video = (SAMPLE / "show.mp4").read_bytes() + VIDEO_BYTES.to_bytes(4) + b"free" + bytes(VIDEO_BYTES - 8)
    filmed = operator.add_show(video=video, subtitles=subtitles(lines[0]))
    operator.change(filmed, {"cue:card": edit(10, 20)})
    operator.publish(filmed)
    code = operator.start_session(filmed, 1)
    media = server.request("GET", f"/api/sessions/{code}").json()["show"]["media"]
    track = write_track([card(f"card-{n}", n * 4, n * 4 + 3, "word " * 100) for n in range(TRACK_CUES)])

    def download() -> None:
        with httpx.stream("GET", httpx.URL(server.url).join(media), trust_env=False, timeout=60) as reply:
            if sum(map(len, reply.raise_for_status().iter_raw())) != len(video):
                raise LoadError("the video came short")

    def generate() -> None:
        own = Operator(server)
        if (job := own.job(own.add_show(subtitles=subtitles(*lines, every=5))))["state"] != "idle":
            raise LoadError(f"generating failed: {job}")

    def post(path: str, **body: object) -> Chore:
        headers = {"Authorization": f"Bearer {server.operator_key}"}
        return lambda: httpx.post(
            server.url + path, headers=headers, trust_env=False, timeout=60, **body
        ).raise_for_status()

    return {
        "alone": [],
        "during analysis": [generate, post("/api/annotate", json={"text": " ".join(lines[:200])})],
        f"during {DOWNLOADS} downloads": [download] * DOWNLOADS,
        "during track uploads": [post("/api/shows", content=track)],
    }


@contextlib.contextmanager
def _repeating(chores: list[Chore]) -> Iterator[Synchronized]:
    """Do each chore again and again, in a process of its own. Counts those done, and is negative after a failure."""
    context = multiprocessing.get_context("fork")
    done = context.Value("i", 0)

    def repeat(chore: Chore) -> None:
        try:
            while True:
                chore()
                with done.get_lock():
                    done.value += 1
        finally:
            done.value = -(1 << 30)

    processes = [context.Process(target=repeat, args=[chore], daemon=True) for chore in chores]
    for process in processes:
        process.start()
    try:
        yield done
    finally:
        for process in processes:
            process.kill()
            process.join()
