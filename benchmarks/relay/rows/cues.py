"""How far from its time a scripted cue appears on simulated phones, beside a push by the other relays."""

import json
import random
import subprocess
from collections.abc import Iterator

from benchmarks.relay.crowd import PATIENCE, Crowd, LoadError
from benchmarks.relay.relays import CUE_BYTES, PROGRAMS, apart, each_relay, node, sidecue_server
from benchmarks.relay.run import Figure, Run, p99
from tests.support.peers import card

FIRST_CUE_SECONDS = 12
CUE_EVERY_SECONDS = 2
DELAY_MS = 20, 150  # As in programs/network.js.


def measure(run: Run) -> Iterator[Figure]:
    errors, fired = _scripted(run)
    run.keep("cues", "Sidecue, sent ahead", errors)
    yield p99(f"A scripted cue on {run.phones:,} simulated phones", errors, 40)
    yield p99("The same, with the wait for the one core that they share", fired, 40)
    chance = random.Random(0)
    for name, relay in each_relay(run, ["Nchan", "Socket.IO", "Starlette loop"]):
        with Crowd(relay.port) as crowd:
            host, *phones = crowd.join([relay.host] + [relay.phone] * run.phones)
            crowd.idle(0.1)
            relay.push(crowd, host, phones)
            waits = [wait for _ in range(run.scaled(3)) for wait in relay.push(crowd, host, phones)]
        late = [wait + chance.uniform(*DELAY_MS) for wait in waits]
        run.keep("cues", f"{name}, pushed", late)
        yield p99(f"The same cue pushed by {name}", late)


def _scripted(run: Run) -> tuple[list[float], list[float]]:
    starts = [run.pace * (FIRST_CUE_SECONDS + CUE_EVERY_SECONDS * number) for number in range(run.scaled(10))]
    cues = [card(f"card-{n}", start, start + 2, "x" * (CUE_BYTES - 100)) for n, start in enumerate(starts)]
    program = node("ws")
    with sidecue_server(run) as server, apart(server.process.pid):
        session = server.start_session(server.add_show(cues))
        job = {"port": server.port, "session": session.code, "key": session.key, "phones": run.phones}
        job["seconds"] = starts[-1] + 1
        # A large young generation keeps the collector, which no real phone shares with 10,000 others, from pausing.
        words = [program, "--min-semi-space-size=256", "--max-semi-space-size=256", PROGRAMS / "phones.js"]
        done = subprocess.run([*words, json.dumps(job)], capture_output=True, timeout=job["seconds"] + PATIENCE)
    if done.returncode:
        raise LoadError(f"the simulated phones failed: {done.stderr.decode()}")
    found = json.loads(done.stdout)
    if found["drops"] or len(found["errors"]) != len(cues) * run.phones:
        shown = f"{len(found['errors']):,} and {found['drops']} dropped connections"
        raise LoadError(f"expected {len(cues) * run.phones:,} cues to appear, got {shown}")
    return list(map(abs, found["errors"])), list(map(abs, found["fired"]))
