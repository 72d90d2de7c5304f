"""Memory, while phones come and go and a game goes on."""

import random
from collections.abc import Iterator
from statistics import median

from benchmarks.relay import quiz
from benchmarks.relay.crowd import Crowd
from benchmarks.relay.relays import apart, relay_of, resuming, sidecue_server
from benchmarks.relay.run import Figure, Run

ROUNDS = 120
TURNOVER = 0.05
ROUNDS_A_QUESTION = 6


def measure(run: Run) -> Iterator[Figure]:
    """In each round a twentieth of the phones vanish. Half of them resume, and new viewers replace the others."""
    chance, rounds, leaving = random.Random(0), run.scaled(ROUNDS), max(2, round(run.phones * TURNOVER))
    with sidecue_server(run) as server, apart(server.process.pid), Crowd(server.port) as crowd:
        session = server.start_session(speed_points=True)
        relay = relay_of(server, session)
        (host,), empty, sizes = crowd.join([relay.host]), relay.kib(), []
        phones = crowd.join([relay.phone] * run.phones)
        for number, _ in enumerate(crowd.pace(rounds, run.churn_seconds)):
            chance.shuffle(phones)
            gone, phones = phones[:leaving], phones[leaving:]
            crowd.leave(gone)
            phones += crowd.join(resuming(session, one) if n % 2 else relay.phone for n, one in enumerate(gone))
            relay.push(crowd, host, phones)
            if number % ROUNDS_A_QUESTION == 0:
                cue = f"question-{number}"
                quiz.ask(crowd, host, phones, cue)
                quiz.answer(crowd, phones, cue, chance.choices(range(len(quiz.OPTIONS)), k=len(phones)), 2 * run.pace)
                quiz.reveal(crowd, host, phones, cue)
            sizes.append(relay.kib())
    run.keep("churn", f"{run.churn_seconds:g}", [size / 1024 for size in sizes])
    fifth = max(1, rounds // 5)
    early, late = median(sizes[fifth : 2 * fifth]), median(sizes[-fifth:])
    note = f"{rounds * leaving:,} phones replaced in {run.churn_seconds:g} s"
    yield Figure(
        "Memory a connection under churn, at its peak", (max(sizes) - empty) / run.phones, "KiB", 30, note=note
    )
    note = f"{early / 1024:.1f} to {late / 1024:.1f} MiB"
    yield Figure("Growth from the second fifth of the churn to the last", (late / early - 1) * 100, "%", 5, note=note)
