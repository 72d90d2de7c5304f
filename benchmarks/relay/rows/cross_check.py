"""CPU a delivery again, by a load generator in C that shares no code with ours."""

import json
import subprocess
from collections.abc import Iterator

from benchmarks.relay.crowd import LoadError, message
from benchmarks.relay.relays import RELAYS, compiled, each_relay
from benchmarks.relay.rows.delivery import TARGETS, ratios
from benchmarks.relay.run import Figure, Run

CARD = {"v": 1, "id": "c{seq}", "kind": "card", "title": "Load", "text": "{pad}"}


def measure(run: Run) -> Iterator[Figure]:
    loadgen, costs, cues = compiled(run, "loadgen"), {}, run.scaled(12)
    for name, relay in each_relay(run, list(RELAYS)):
        options = {
            "port": relay.port,
            "pid": relay.pid,
            "n": run.phones,
            "cues": cues,
            "path": relay.phone.path,
            "hello": relay.phone.hello,
            "pub-path": relay.host.path,
            "pub-hello": relay.host.hello,
            "ready-frames": relay.phone.greetings,
            "cue": relay.envelope.format(message("cue", cue=CARD, duration=1)),
            "match": '"card"',
        }
        words = [f"--{option}={value}" for option, value in options.items() if value is not None]
        done = subprocess.run([loadgen, "--eio", *words], capture_output=True, text=True)
        found = {} if done.returncode else json.loads(done.stdout)
        if found.get("cues_completed") != cues or found["subs_with_wrong_count"] or found["dropped"]:
            raise LoadError(f"loadgen failed on {name}: {done.stderr or done.stdout}")
        costs[name] = found["cpu_us_per_msg"]
        note = f"{found['idle_kib_per_conn']} KiB a connection, {found['connects_per_s']:,} joins a second"
        yield Figure(f"CPU a delivery by loadgen.c, {run.phones:,} phones: {name}", costs[name], "µs", note=note)
    yield from ratios("by loadgen.c", costs, dict.fromkeys(TARGETS))
