"""CPU a delivery again, by a load generator in C that shares no code with ours."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.relay.crowd import LoadError, message
from benchmarks.relay.relays import Relay, compiled, each_relay
from benchmarks.relay.rows.delivery import TARGETS, ratios
from benchmarks.relay.run import Figure, Run

CARD = {"v": 1, "id": "c{seq}", "kind": "card", "title": "Load", "text": "{pad}"}
GAP_MS = 30


def measure(run: Run) -> Iterator[Figure]:
    costs, phones = defaultdict(list), run.phones // 10
    for _ in range(run.runs):
        for name, relay in each_relay(run, run.relays):
            costs[name].append(_cost(run, name, relay, phones))
    for name, each in costs.items():
        note = f"{min(each):.2f} to {max(each):.2f}"
        yield Figure(f"CPU a delivery by loadgen.c, {phones:,} phones: {name}", median(each), "µs", note=note)
    medians = {name: median(each) for name, each in costs.items()}
    yield from ratios("by loadgen.c", medians, dict.fromkeys(TARGETS) | {"C floor": 1.3})


def _cost(run: Run, name: str, relay: Relay, phones: int) -> float:
    """It reads the CPU time of one process, so a broker's is left out."""
    cues = run.scaled(100)
    options = {
        "port": relay.port,
        "pid": relay.pid,
        "n": phones,
        "cues": cues,
        "gap-ms": GAP_MS,
        "path": relay.phone.path,
        "hello": relay.phone.hello,
        "pub-path": relay.host.path,
        "pub-hello": relay.host.hello,
        "ready-frames": relay.phone.greetings,
        "cue": relay.envelope.format(message("cue", cue=CARD)),
        "match": '"card"',
    }
    words = [f"--{option}={value}" for option, value in options.items() if value is not None]
    done = subprocess.run([compiled(run, "loadgen"), "--eio", *words], capture_output=True, text=True)
    found = {} if done.returncode else json.loads(done.stdout)
    if found.get("cues_completed") != cues or found["subs_with_wrong_count"] or found["dropped"]:
        raise LoadError(f"loadgen failed on {name}: {done.stderr or done.stdout}")
    return found["cpu_us_per_msg"]
