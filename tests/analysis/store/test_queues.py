"""The store's contract for queues. Every test runs on SQLite and on MongoDB."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from sidecue_analysis.document import Anchor, Layer, Span, View
from sidecue_analysis.store import BadLayer, Item, LeaseLost, Queue, open_store
from sidecue_core.errors import SidecueError
from tests.support.archive import COUNT, VERSIONS, WORDS, add_text, states, transcript


@pytest.fixture
def queues(store):
    store.queues.declare([WORDS, COUNT])
    add_text(store, "a")
    return store.queues


def claim(queues, versions=VERSIONS):
    (lease,) = queues.claim(versions, "worker", count=5, seconds=10)
    return lease


def finish(queues, versions=VERSIONS, **data):
    lease = claim(queues, versions)
    queues.complete(lease, Layer(lease.queue, data=data))
    return lease.queue


def test_a_task_is_due_once_its_prerequisites_are_stored(store, queues):
    assert states(store, "a") == {"words": "pending", "count": "waiting"}
    lease = claim(queues)
    assert queues.claim(VERSIONS, "other") == []
    queues.complete(lease, Layer("words"))
    lease = claim(queues)
    assert (lease.queue, lease.needs) == ("count", ("transcript", "words"))
    queues.complete(lease, Layer("count"))
    assert states(store, "a") == {"words": "done", "count": "done"}
    assert not queues.busy(VERSIONS, 1e6)


def test_items_that_came_before_their_queue_are_found_oldest_first(store, store_clock):
    for item in "cab":
        add_text(store, item)
        store_clock.now += 1
    store.add(Item("urgent", "text"), [transcript("now")], urgent=True)
    store.add(Item("video", "media"))
    store.queues.declare([WORDS])
    assert [lease.item for lease in store.queues.claim(VERSIONS, "w", count=9)] == ["urgent", "c", "a", "b"]


def test_a_renewed_lease_lasts_and_a_lapsed_one_cannot_overwrite(store, queues, store_clock):
    slow = claim(queues)
    store_clock.now += 9
    queues.renew(slow, 10, "halfway")
    store_clock.now += 9
    assert queues.claim(VERSIONS, "other") == []
    assert store.tasks("a")[0].progress == "halfway"
    store_clock.now += 2
    finish(queues, by="quick")
    for late in (
        lambda: queues.complete(slow, Layer("words", data={"by": "slow"})),
        lambda: queues.renew(slow),
        lambda: queues.fail(slow, "late"),
    ):
        with pytest.raises(LeaseLost):
            late()
    assert store.document("a").layers["words"].data == {"by": "quick"}


def test_a_repeated_result_changes_nothing(store, queues):
    lease = claim(queues)
    queues.complete(lease, Layer("words", data={"take": 1}))
    queues.complete(lease, Layer("words", data={"take": 2}))
    assert store.document("a").layers["words"].data == {"take": 1}


def test_a_result_made_from_an_old_input_is_refused(store, queues):
    lease = claim(queues)
    add_text(store, "a", "another text")
    with pytest.raises(LeaseLost):
        queues.complete(lease, Layer("words"))
    assert claim(queues).attempt == 1


def test_failures_back_off_then_rest_with_their_reason(store, queues, store_clock):
    for wait in (2, 8, 32, 128):
        queues.fail(claim(queues), "no model")
        store_clock.now += wait - 0.5
        assert queues.claim(VERSIONS, "w") == []
        store_clock.now += 0.5
    queues.fail(claim(queues), "still no model")
    store_clock.now += 1e6
    assert queues.claim(VERSIONS, "w") == []
    words, count = queues.status()
    assert (words.counts["failed"], count.counts["waiting"]) == (1, 1)
    assert [(each.item, each.attempts, each.reason) for each in words.failures] == [("a", 5, "still no model")]
    assert queues.retry("words") == 1
    assert claim(queues).attempt == 1


def test_an_item_that_kills_every_worker_rests_too(store, queues, store_clock):
    for _ in range(5):
        claim(queues)
        store_clock.now += 11
    assert queues.claim(VERSIONS, "w") == []
    assert (store.tasks("a")[0].state, store.tasks("a")[0].reason) == ("failed", "the worker worker stopped answering")


def test_a_released_task_costs_no_attempt(queues):
    queues.release(claim(queues))
    assert claim(queues).attempt == 1


@pytest.mark.parametrize(("result", "count"), [({"same": False}, "pending"), ({}, "done")])
def test_a_new_version_runs_again_and_so_do_dependants_if_its_result_differs(store, queues, result, count):
    assert [finish(queues), finish(queues)] == ["words", "count"]
    queues.declare([replace(WORDS, version="2")])
    assert queues.claim(VERSIONS, "old worker") == []
    assert list(store.document("a").layers) == ["transcript", "words", "count"]
    finish(queues, {"words": "2", "count": "1"}, **result)
    assert states(store, "a") == {"words": "done", "count": count}
    assert ("count" in store.document("a").layers) == (count == "done")


def test_new_metadata_and_redo_queue_an_item_again(store, queues):
    finish(queues), finish(queues)
    queues.redo("count")
    assert finish(queues) == "count"
    add_text(store, "a", inLanguage="de")
    assert states(store, "a") == {"words": "pending", "count": "waiting"}


def test_a_dropped_queue_leaves_its_layers(store, queues):
    finish(queues)
    queues.drop("words")
    assert states(store, "a") == {"count": "pending"}
    assert "words" in store.document("a").layers


def test_bad_declarations_change_nothing(queues):
    queues.declare([Queue("x", "1", {"*": ["y"]}, outside=True)])
    with pytest.raises(SidecueError, match="would need each other"):
        queues.declare([Queue("y", "1", {"*": ["x"]}, outside=True)])
    with pytest.raises(SidecueError, match="own workers"):
        queues.declare([Queue("words", "9", outside=True)])
    assert {name: queue.version for name, queue in queues.declared().items()} == {"words": "1", "count": "1", "x": "1"}


def test_bad_layers_are_refused_with_the_reason_and_the_lease_stays(store, queues):
    lease, deep = claim(queues), {}
    for _ in range(40):
        deep = {"in": deep}
    for fields, reason in [
        ({"spans": [Span(0, 3), Span(4, 14)]}, "span 1 is 4:14, and expected 0 <= begin <= end <= 13"),
        ({"spans": [Span(-1, 2)]}, "span 0 is -1:2"),
        ({"spans": [Span(3, 2)]}, "span 0 is 3:2"),
        ({"spans": [Span(4, 7), Span(0, 3)]}, "order spans by begin"),
        ({"spans": [Span(0, 1)], "view": "screen"}, "not in 'screen'"),
        ({"views": [View("transcript", "mine")]}, "views never change"),
        ({"views": [View("screen", "ab", [Anchor(0, 3, 0, 1)])]}, "anchor 0"),
        ({"views": [View("screen", "ab", [Anchor(0, 2, 5, 1)])]}, "from 5 s to 1 s"),
        ({"data": deep}, "nested more than 32"),
    ]:
        with pytest.raises(BadLayer, match=reason):
            queues.complete(lease, Layer("words", **fields))
    queues.complete(lease, Layer("words", "screen", [Span(0, 2)], views=[View("screen", "ab")]))
    assert store.document("a").views["screen"].text == "ab"


def test_concurrent_analysers_share_out_the_tasks_and_keep_every_layer(store, store_location, store_clock):
    versions = {f"layer{number}": "1" for number in range(6)}
    store.queues.declare([Queue(name, "1", {"text": ["transcript"]}) for name in versions])
    for number in range(15):
        add_text(store, f"item{number}")

    def work(worker):
        done = []
        with open_store(store_location, store_clock) as own:
            while leases := own.queues.claim(versions, worker):
                own.queues.complete(leases[0], Layer(leases[0].queue, data={"by": worker}))
                done.append((leases[0].item, leases[0].queue, worker))
        return done

    with ThreadPoolExecutor(6) as threads:
        done = [each for some in threads.map(work, "uvwxyz") for each in some]
    stored = [(item, name, store.document(item).layers[name].data["by"]) for item in store.ids() for name in versions]
    assert sorted(done) == sorted(stored)
