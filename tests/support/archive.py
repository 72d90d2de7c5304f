"""Small items, queues and analysers for the archive's tests."""

import os
import re
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import msgspec
import psutil

from sidecue_analysis.document import Document, Layer, Span, View
from sidecue_analysis.search import open_index
from sidecue_analysis.search.follower import Follower
from sidecue_analysis.store import Item, Queue, open_store
from sidecue_analysis.workers.worker import Worker, WorkerOptions

WORDS = Queue("words", "1", {"text": ["transcript"]})
COUNT = Queue("count", "1", {"text": ["words"]})
VERSIONS = {"words": "1", "count": "1"}


def transcript(text):
    return Layer("transcript", views=[View("transcript", text)])


def add_text(store, item, text="one two three", **metadata):
    return store.add(Item(item, "text", metadata), [transcript(text)])


def states(store, item):
    return {task.queue: task.state for task in store.tasks(item)}


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "the condition was never met"
        time.sleep(0.05)
    return found


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class ToyRunner:
    """Finds words, and counts them. An item's text can tell it to misbehave."""

    def __init__(self, warn):
        self.warn = warn

    def queues(self):
        return [WORDS, COUNT]

    def run(self, layer, encoded, glossary):
        document = msgspec.json.decode(encoded, type=Document)
        text = document.views["transcript"].text
        if layer == "count":
            return msgspec.json.encode(Layer(layer, data={"words": len(document.layers["words"].spans)}))
        order, _, argument = text.partition(" ")
        if order == "hang":
            re.match(r"(a+)+$", "a" * 99 + "b")
        elif order == "die":
            os._exit(7)
        elif order == "raise":
            raise ValueError(argument)
        elif order == "overrun":
            return msgspec.json.encode(Layer(layer, spans=[Span(0, 999)]))
        elif order == "await":
            self.warn("halfway")
            until(Path(argument).exists)
        return msgspec.json.encode(Layer(layer, spans=[Span(*word.span()) for word in re.finditer(r"\S+", text)]))


@contextmanager
def toy_worker(store, index_location, warn, **options):
    with closing(open_index(index_location)) as index:
        options = WorkerOptions(**options)
        yield Worker(store, Follower(store, index, "index", warn, options.lease_seconds), ToyRunner, options, warn)


@contextmanager
def running(worker):
    thread = threading.Thread(target=worker.run)
    thread.start()
    try:
        yield worker
    finally:
        worker.stop()
        thread.join()


def work_and_log(store_location, index_location, log):
    """A worker with short leases, which notes each result that the store accepted."""
    where = store_location if "://" in store_location else Path(store_location)
    with open_store(where) as store, Path(log).open("a", buffering=1) as lines:
        complete = store.queues.complete

        def logged(lease, layer):
            complete(lease, layer)
            if layer:
                lines.write(f"{lease.item} {lease.queue}\n")

        store.queues.complete = logged
        with toy_worker(store, Path(index_location), partial(print, file=sys.stderr), lease_seconds=2) as worker:
            worker.run()
