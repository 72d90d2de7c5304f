import random
import signal
import subprocess
import sys
from collections import Counter
from contextlib import closing

import psutil
import pytest

from sidecue_analysis.search import Query, open_index
from sidecue_analysis.store import open_store
from tests.support.archive import VERSIONS, WORDS, add_text, alive, running, states, toy_worker, until
from tests.support.needs import ROOT, program
from tests.support.services import MongoDB


def task(store, item):
    return next((task for task in store.tasks(item) if task.queue == "words"), None)


def test_bad_analysers_fail_with_their_reason_and_the_other_items_are_done(sqlite_store, tmp_path):
    reasons = {
        "hang": "killed at the time limit of 3 s",
        "die": "its process ended with code 7",
        "raise": "ValueError: now",
        "overrun": "span 0 is 0:999",
    }
    for order in [*reasons, "fine"]:
        add_text(sqlite_store, order, f"{order} now")
    with toy_worker(sqlite_store, tmp_path / "search", print, time_limit=3) as worker, running(worker):
        until(lambda: states(sqlite_store, "fine").get("count") == "done")
    assert sqlite_store.document("fine").layers["count"].data == {"words": 2}
    for order, reason in reasons.items():
        assert (task(sqlite_store, order).state, task(sqlite_store, order).reason[: len(reason)]) == ("pending", reason)


def test_a_long_task_keeps_its_lease_and_shows_its_progress(sqlite_store, tmp_path):
    add_text(sqlite_store, "a", f"await {tmp_path / 'go'}")
    with toy_worker(sqlite_store, tmp_path / "search", print, lease_seconds=1) as worker, running(worker):
        first = until(lambda: (found := task(sqlite_store, "a")) and found.progress == "halfway" and found)
        until(lambda: task(sqlite_store, "a").due > first.due + 1)
        assert task(sqlite_store, "a").token == first.token
        (tmp_path / "go").touch()
        until(lambda: states(sqlite_store, "a")["count"] == "done")


def test_work_on_a_replaced_text_is_dropped_and_stopping_hands_the_task_back(sqlite_store, tmp_path):
    add_text(sqlite_store, "a", "hang")
    with toy_worker(sqlite_store, tmp_path / "search", print, lease_seconds=1) as worker, running(worker):
        until(lambda: states(sqlite_store, "a").get("words") == "running")
        add_text(sqlite_store, "a", f"await {tmp_path / 'never'}")
        until(lambda: task(sqlite_store, "a").progress == "halfway")
    assert (task(sqlite_store, "a").state, task(sqlite_store, "a").attempts) == ("pending", 0)


def test_until_idle_waits_for_the_lease_of_a_dead_worker(sqlite_store, tmp_path):
    sqlite_store.queues.declare([WORDS])
    add_text(sqlite_store, "a")
    assert sqlite_store.queues.claim(VERSIONS, "dead", seconds=1.5)
    with toy_worker(sqlite_store, tmp_path / "search", print, until_idle=True) as worker:
        worker.run()
    assert states(sqlite_store, "a") == {"words": "done", "count": "done", "index": "done"}


def test_a_worker_outlasts_a_crash_of_mongodb(tmp_path):
    warnings = []
    with (
        MongoDB(program("mongod"), tmp_path / "mongodb") as mongodb,
        open_store(f"{mongodb.url}/a?serverSelectionTimeoutMS=1000") as store,
        toy_worker(store, tmp_path / "search", warnings.append) as worker,
        running(worker),
    ):
        add_text(store, "before")
        until(lambda: states(store, "before").get("count") == "done")
        mongodb.stop(kill=True)
        until(lambda: any("Trying again" in warning for warning in warnings))
        mongodb.start()
        with open_store(f"{mongodb.url}/a") as fresh:
            add_text(fresh, "after")
            until(lambda: states(fresh, "after").get("count") == "done")
            assert states(fresh, "before")["count"] == "done"


@pytest.mark.timeout(600)
def test_killing_workers_at_random_through_1000_items_loses_and_doubles_nothing(store_location, tmp_path):
    dice, log, index = random.Random(6), tmp_path / "accepted.log", tmp_path / "search.sqlite"
    script = "import sys; from tests.support.archive import work_and_log; work_and_log(*sys.argv[1:])"
    log.touch()

    def start():
        return subprocess.Popen([sys.executable, "-c", script, str(store_location), index, log], cwd=ROOT)

    def accepted():
        return log.read_text().splitlines()

    with open_store(store_location) as store:
        for number in range(1000):
            add_text(store, f"item{number}", "word " * (number % 17 + 1))
        workers, orphans, moments = [start() for _ in range(3)], [], sorted(dice.sample(range(50, 1850), 12))
        try:
            for moment in moments:
                until(lambda moment=moment: len(accepted()) >= moment)
                victim = workers.pop(dice.randrange(len(workers)))
                orphans += psutil.Process(victim.pid).children()
                victim.send_signal(signal.SIGKILL)
                victim.wait()
                workers.append(start())
            versions = {name: queue.version for name, queue in store.queues.declared().items()}
            until(lambda: not store.queues.busy(versions, 3600), 400)
            assert [queue.counts["done"] for queue in store.queues.status()] == [1000] * 3
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
        for number in range(1000):
            layers = store.document(f"item{number}").layers
            assert len(layers["words"].spans) == layers["count"].data["words"] == number % 17 + 1
    # A worker can be killed between storing a result and noting it.
    assert set(Counter(accepted()).values()) == {1}
    assert len(accepted()) >= 2000 - len(moments)
    with closing(open_index(index)) as opened:
        assert opened.search(Query(text="word")).total == 1000
    until(lambda: not any(map(alive, orphans)))
