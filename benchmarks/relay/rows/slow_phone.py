"""A phone stops reading, while large cues fill every buffer on the way to it."""

import json
import time
from collections.abc import Iterator

from benchmarks.relay import quiz
from benchmarks.relay.crowd import Crowd, LoadError
from benchmarks.relay.relays import apart, relay_of, resuming, sidecue_server
from benchmarks.relay.run import Figure, Run, p99

CUE_BYTES = 10_000
MAX_CUES = 3000
GAP_SECONDS = 0.004


def measure(run: Run) -> Iterator[Figure]:
    with sidecue_server(run) as server, apart(server.process.pid), Crowd(server.port) as crowd:
        session = server.start_session()
        relay = relay_of(server, session)
        host, stuck, *others = crowd.join([relay.host] + [relay.phone] * (1 + max(2, run.phones // 100)))

        def push(count: int) -> list[float]:
            waits = []
            for _ in range(count):
                waits.append(max(relay.push(crowd, host, others, CUE_BYTES)))
                crowd.idle(GAP_SECONDS)
            return waits

        quiz.ask(crowd, host, [stuck], "question")
        quiz.answer(crowd, [stuck], "question", [quiz.RIGHT], 0)
        quiz.reveal(crowd, host, [stuck], "question")
        name = f"Last of {len(others)} phones to get a {CUE_BYTES // 1000} KB cue"
        yield p99(f"{name}, all reading", push(run.scaled(100)))

        crowd.stop_reading(stuck)
        start, waits = time.monotonic(), []
        while not server.metric("sidecue_drops_total", reason="slow"):
            if len(waits) >= MAX_CUES:
                raise LoadError(f"the phone was not dropped after {len(waits)} cues")
            waits += push(25)
        yield p99(f"{name}, another not reading", waits, 150)
        note = f"after {len(waits) * CUE_BYTES / 1e6:.1f} MB"
        yield Figure("The phone that stopped reading is dropped after", time.monotonic() - start, "s", note=note)

        (back,) = crowd.join([resuming(session, stuck)])
        relay.push(crowd, host, [back])
        yield Figure("Its score when it has resumed", json.loads(back.welcome)["score"], at_least=1)
