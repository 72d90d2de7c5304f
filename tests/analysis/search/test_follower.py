import socket
import threading
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

from sidecue_analysis.document import Layer, Span
from sidecue_analysis.search import Query, open_index
from sidecue_analysis.search.follower import Follower
from sidecue_analysis.store import Queue, open_store
from sidecue_core.errors import SidecueError
from tests.support.archive import add_text, running, states, toy_worker, until
from tests.support.needs import free_port


def found(index, text="", **options):
    return sorted(hit.id for hit in index.search(Query(text=text, **options)).hits)


def test_the_index_follows_items_partial_results_and_removals(store, index):
    store.queues.declare([Queue(name, "1", {"text": ["transcript"]}) for name in ("entities", "slow")])
    with Follower(store, index, "index", print).following():
        add_text(store, "a", "Lima is dry")
        until(lambda: found(index, "dry") == ["a"])
        linked = Layer("entities", spans=[Span(0, 4, {"id": "Q2868", "name": "Lima"})])
        store.queues.complete(store.queues.claim({"entities": "1"}, "w")[0], linked)
        until(lambda: found(index, filters=[("entity", "Lima")]) == ["a"])
        store.remove("a")
        until(lambda: found(index) == [])


def test_an_item_is_found_by_its_authors_and_keywords(sqlite_store, index):
    add_text(sqlite_store, "a", author=["Fiona Maxwell", {"name": "Daniel Okafor"}], keywords=["rowing"])
    add_text(sqlite_store, "b")
    Follower(sqlite_store, index, "index", print).drain(threading.Event())
    assert [found(index, text) for text in ("maxwell", '"Daniel Okafor"', "rowing")] == [["a"]] * 3


def test_an_emptied_index_and_a_second_one_fill_by_themselves(sqlite_store, index, tmp_path):
    for number in range(60):
        add_text(sqlite_store, f"item{number}")
    follower = Follower(sqlite_store, index, "index", print)
    assert [follower.step() for _ in range(3)] == [50, 10, 0]
    index.reset()
    assert follower.drain(threading.Event())
    assert index.search(Query(text="three")).total == 60
    with closing(open_index(tmp_path / "second.sqlite")) as second:
        Follower(sqlite_store, second, "index-2", print).drain(threading.Event())
        assert second.search(Query(text="three")).total == 60
    assert follower.step() == 0


class Interrupted:
    """A real index, and something that happens just before it is next written."""

    def __init__(self, index, event):
        self.index, self.event, self.identity = index, event, index.identity

    def update(self, results, removed):
        self.event(results)
        self.index.update(results, removed)


def test_a_follower_that_stalled_does_not_leave_old_text_in_the_index(store_clock, tmp_path):
    with open_store(tmp_path / "a", store_clock) as store, closing(open_index(tmp_path / "b")) as index:
        quick = Follower(store, index, "index", print)

        def stall(_):
            add_text(store, "a", "new")
            assert quick.step() == 0
            store_clock.now += 60
            assert quick.step() == 1

        add_text(store, "a", "old")
        Follower(store, Interrupted(index, stall), "index", print).step()
        quick.step()
        assert (found(index, "old"), found(index, "new")) == ([], ["a"])


def test_a_stalled_follower_does_not_take_the_lease_from_its_successor(store_clock, tmp_path):
    with open_store(tmp_path / "a", store_clock) as store, closing(open_index(tmp_path / "b")) as index:
        successor = []

        def stall(_):
            store_clock.now += 60
            successor.extend(store.queues.claim({"index": index.identity()}, "successor"))

        add_text(store, "a")
        Follower(store, Interrupted(index, stall), "index", print).step()
        store.queues.complete(*successor, None)
        assert states(store, "a") == {"index": "pending"}


def test_long_items_go_in_smaller_batches(sqlite_store, tmp_path):
    for item in "abc":
        add_text(sqlite_store, item, "word " * 250_000)
    with closing(open_index(tmp_path / "search.sqlite")) as index:
        follower = Follower(sqlite_store, index, "index", print)
        assert [follower.step() for _ in range(3)] == [2, 1, 0]


def test_one_refused_item_does_not_hold_up_its_batch(sqlite_store, tmp_path):
    def refuse(results):
        if any(each.id == "b" for each in results):
            raise SidecueError("too odd")

    for item in "abc":
        add_text(sqlite_store, item)
    with closing(open_index(tmp_path / "search.sqlite")) as index:
        Follower(sqlite_store, Interrupted(index, refuse), "index", print).step()
        assert (found(index), sqlite_store.tasks("b")[0].reason) == (["a", "c"], "too odd")


@contextmanager
def forwarding(port, target):
    """While this lasts, `port` leads to `target`. Before and after, nothing listens there."""
    sockets = [socket.create_server(("127.0.0.1", port))]

    def copy(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                pair = sockets[0].accept()[0], socket.create_connection(("127.0.0.1", target))
                sockets.extend(pair)
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    try:
        yield
    finally:
        for each in sockets:
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)


def test_with_solr_down_analysis_goes_on_and_the_index_catches_up(sqlite_store, solr_url):
    port, solr, warnings = free_port(), urlsplit(solr_url), []
    through = f"http://127.0.0.1:{port}{solr.path}"
    with (
        closing(open_index(solr_url)) as index,
        toy_worker(sqlite_store, through, warnings.append) as worker,
        running(worker),
    ):
        for outage, item in enumerate("ab", 1):
            add_text(sqlite_store, item)
            until(lambda item=item: states(sqlite_store, item).get("count") == "done")
            until(lambda outage=outage: len(warnings) >= outage)
            assert item not in found(index)
            with forwarding(port, solr.port):
                until(lambda item=item: states(sqlite_store, item).get("index") == "done")
            assert item in found(index)
    assert "Solr cannot be reached" in warnings[0]
