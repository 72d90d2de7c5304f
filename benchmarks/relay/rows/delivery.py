"""CPU a delivery, beside the other relays."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.relay.crowd import Crowd
from benchmarks.relay.relays import RELAYS, each_relay
from benchmarks.relay.run import Figure, Run

TARGETS = {"C floor": 1.4, "Nchan": 1.0, "Socket.IO": 0.6, "Starlette loop": None}
WARMING_CUES = 2
GAP_SECONDS = 0.003


def measure(run: Run) -> Iterator[Figure]:
    cues = {max(1, run.phones // 10): run.scaled(50), run.phones: run.scaled(8)}
    costs: dict[int, dict[str, list[float]]] = {size: defaultdict(list) for size in cues}
    waits: dict[int, dict[str, list[float]]] = {size: defaultdict(list) for size in cues}
    names = list(RELAYS)
    for turn in range(run.runs):
        first = turn % len(names)
        for name, relay in each_relay(run, names[first:] + names[:first]):
            with Crowd(relay.port) as crowd:
                (host,), phones = crowd.join([relay.host]), []
                for size, count in cues.items():
                    phones += crowd.join([relay.phone] * (size - len(phones)))
                    crowd.idle(0.1)
                    for _ in range(WARMING_CUES):
                        relay.push(crowd, host, phones)
                    before = relay.cpu()
                    for _ in range(count):
                        waits[size][name].append(max(relay.push(crowd, host, phones)))
                        crowd.idle(GAP_SECONDS)
                    costs[size][name].append((relay.cpu() - before) / (size * count) * 1e6)
    for size, by_name in costs.items():
        for name, each in by_name.items():
            run.keep("delivery", f"{name}|{size}", each)
            note = f"{min(each):.2f} to {max(each):.2f}; last receipt p50 {median(waits[size][name]):.0f} ms"
            yield Figure(f"CPU a delivery, {size:,} phones: {name}", median(each), "µs", note=note)
        yield from ratios(f"{size:,} phones", {name: median(each) for name, each in by_name.items()}, TARGETS)


def ratios(setting: str, costs: dict[str, float], targets: dict[str, float | None]) -> Iterator[Figure]:
    for name, target in targets.items():
        if costs.get(name):
            yield Figure(f"Sidecue against {name}, {setting}", costs["Sidecue"] / costs[name], "×", target)
