"""CPU a delivery and a join, beside the other relays."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from benchmarks.relay.crowd import Crowd
from benchmarks.relay.relays import ON_VALKEY, each_relay
from benchmarks.relay.run import Figure, Run

OURS = ["Sidecue", ON_VALKEY]
TARGETS = {"C floor": 1.15, "Nchan": 0.9, "Socket.IO": 0.6, "Starlette loop": None}
TARGETS_FOR_A_TENTH = TARGETS | {"C floor": 1.2, "Nchan": 1.0}
DELIVERIES_A_JOIN = 25
WARMING_CUES = 2
GAP_SECONDS = 0.003


def measure(run: Run) -> Iterator[Figure]:
    cues = {max(1, run.phones // 10): run.scaled(50), run.phones: run.scaled(8)}
    costs: dict[int, dict[str, list[float]]] = {size: defaultdict(list) for size in cues}
    waits: dict[int, dict[str, list[float]]] = {size: defaultdict(list) for size in cues}
    joins: dict[str, list[float]] = defaultdict(list)
    names = run.relays
    for turn in range(run.runs):
        first = turn % len(names)
        for name, relay in each_relay(run, names[first:] + names[:first]):
            with Crowd(relay.port) as crowd:
                (host,), phones = crowd.join([relay.host]), []
                for size, count in cues.items():
                    doors, before = relay.phones(size - len(phones)), relay.cpu()
                    phones += crowd.join(doors)
                    if size == run.phones:
                        joins[name].append((relay.cpu() - before) / len(doors) * 1e6)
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
        targets = TARGETS if size == run.phones else TARGETS_FOR_A_TENTH
        yield from ratios(f"{size:,} phones", {name: median(each) for name, each in by_name.items()}, targets)
    for name, each in joins.items():
        ratio, target = median(each) / median(costs[run.phones][name]), DELIVERIES_A_JOIN if name in OURS else None
        yield Figure(f"CPU a join against a delivery: {name}", ratio, "×", target, note=f"{median(each):.0f} µs")


def ratios(setting: str, costs: dict[str, float], targets: dict[str, float | None]) -> Iterator[Figure]:
    for ours in filter(costs.get, OURS):
        for name in filter(costs.get, targets):
            yield Figure(f"{ours} against {name}, {setting}", costs[ours] / costs[name], "×", targets[name])
