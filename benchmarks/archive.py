"""The cost of a claim and the time of a search, as the archive grows, each beside the bare database.

    python -m benchmarks.archive --sizes 10000,100000 --keep DIR

It starts its own MongoDB and Solr if they are on PATH. With --keep, a second run reuses the archives that it filled.
"""

import argparse
import contextlib
import itertools
import random
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
from pathlib import Path

import httpx
import pymongo
import wordfreq
from msgspec.structs import replace

from sidecue_analysis.document import Layer, Span, View
from sidecue_analysis.search import FACETS, Query, open_index
from sidecue_analysis.search.follower import Follower
from sidecue_analysis.store import Item, Queue, Store, open_store
from sidecue_analysis.store.mongodb import MongoBackend
from sidecue_analysis.store.results import Mentioned, Passage, Results
from sidecue_analysis.store.sqlite import SqliteBackend
from tests.support.services import MongoDB, Solr, make_solr_core

LAYERS = [f"layer{number:02}" for number in range(11)]
VERSIONS = dict.fromkeys(LAYERS, "1")
CLAIMS, QUERIES = 500, 300
WORDS = [word for word in wordfreq.top_n_list("en", 30_000) if word.isalpha()]
WEIGHTS = list(itertools.accumulate(wordfreq.word_frequency(word, "en") for word in WORDS))
ENTITIES = [Mentioned(f"Q{n}", f"Name{n}", ("person", "place", "organisation")[n % 3], 1) for n in range(20_000)]
POPULARITY = list(itertools.accumulate(1 / (rank + 1) for rank in range(len(ENTITIES))))


def timed(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return (time.perf_counter() - start) * 1000


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def add(store, item, text="Some words to analyse"):
    store.add(Item(item, "text", {"name": item}), [Layer("transcript", views=[View("transcript", text)])])


def fill_store(backend, size):
    """Nine items in ten are fully analysed, and the newest tenth is due: the worst order for a query that scans."""
    store = Store(backend)
    if store.size() >= size:
        return store
    chain = itertools.pairwise(["transcript", *LAYERS])
    store.queues.declare([Queue(name, "1", {"text": [need]}) for need, name in chain])
    add(store, "done0")
    while leases := store.queues.claim(VERSIONS, "fill"):
        store.queues.complete(leases[0], Layer(leases[0].queue))
    done = backend.read("done0")
    for number in range(1, size - size // 10):
        backend.swap(replace(done, item=replace(done.item, id=f"done{number}"), revision=1), None)
    for number in range(size // 10):
        add(store, f"due{number}")
    return store


def bare_claims(where):
    """One atomic update of one small row, with no rules at all."""
    if isinstance(where, Path):
        connection = sqlite3.connect(where.with_suffix(".bare"), isolation_level=None)
        connection.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; CREATE TABLE IF NOT EXISTS t AS SELECT 0 AS n"
        )
        return [timed(connection.execute, "UPDATE t SET n = n + 1") for _ in range(CLAIMS)]
    with pymongo.MongoClient(where, w="majority") as client:
        update = client.get_default_database().bare.find_one_and_update
        return [timed(update, {"_id": 1}, {"$inc": {"n": 1}}, upsert=True) for _ in range(CLAIMS)]


def measure_claims(name, where, size):
    with fill_store(SqliteBackend(where) if isinstance(where, Path) else MongoBackend(where), size) as store:
        queues, leases = store.queues, []
        count = min(CLAIMS, size // 10)
        claims = [timed(lambda: leases.extend(queues.claim(VERSIONS, "w", seconds=600))) for _ in range(count)]
        assert len(leases) == count
        empty = [timed(queues.claim, {LAYERS[5]: "1"}, "w") for _ in range(count)]
        results = [timed(queues.complete, lease, Layer(lease.queue, spans=[Span(0, 4)])) for lease in leases]
        for lease in leases:
            queues.again(lease.item, lease.queue)
        status = timed(queues.status)
    cells = [statistics.median(each) for each in (claims, empty, results, bare_claims(where))]
    rate = 1000 / statistics.fmean(claims)
    print(f"| {name} | {size:,} | {rate:,.0f} | " + " | ".join(f"{cell:.2f}" for cell in cells) + f" | {status:.0f} |")


def made_up(number):
    """200 words at their English frequencies, with eight entities. Every fourth item has four timed segments."""
    dice = random.Random(number)
    text = " ".join(dice.choices(WORDS, cum_weights=WEIGHTS, k=200))
    entities = list(dict.fromkeys(dice.choices(ENTITIES, cum_weights=POPULARITY, k=8)))
    mood = dice.choice(["positive", "neutral", "negative"])
    cuts = itertools.pairwise(len(text) * part // 4 for part in range(5))
    segments = [Passage(*cut, "", (n * 20, n * 20 + 20), entities[n::4], sentiment=mood) for n, cut in enumerate(cuts)]
    return Results(
        f"item{number}",
        " ".join(dice.choices(WORDS, cum_weights=WEIGHTS, k=6)),
        text,
        Passage(0, len(text), entities=entities, keyphrases=dice.sample(WORDS[:5000], 5), sentiment=mood),
        segments if number % 4 == 0 else [],
        date=f"{dice.randrange(2005, 2026)}-{dice.randrange(1, 13):02}-{dice.randrange(1, 29):02}",
        format="text" if number % 4 else "video",
        source=f"Source {dice.randrange(30)}",
        language="en",
        genres=[f"Genre {dice.randrange(12)}"],
    )


def queries(dice):
    """Words by frequency, leaving out the hundred commonest. A tenth are phrases and a fifth have a filter."""
    for number in range(QUERIES):
        words = []
        while len(words) < 1 + number % 3:
            words += [word for word in dice.choices(WORDS, cum_weights=WEIGHTS) if word not in WORDS[:100]]
        entity = dice.choices(ENTITIES, cum_weights=POPULARITY)[0]
        text = f'"{" ".join(words)}"' if number % 10 == 1 else " ".join(words)
        yield Query(text=text, filters=[("entity", entity.id)] * (number % 5 == 0), facets=FACETS[:7])


def bare_searches(where, texts):
    """The ten best rows for the same words, with no facets, highlights or segments."""
    if isinstance(where, Path):
        query = "SELECT rowid FROM items_words(?) ORDER BY rank LIMIT 10"
        connection = sqlite3.connect(where)
        return [timed(lambda text=text: connection.execute(query, (text,)).fetchall()) for text in texts]
    with httpx.Client(params={"df": "sidecue_text", "q.op": "AND", "fl": "id"}) as client:
        return [timed(client.get, f"{where}/select", params={"q": text}) for text in texts]


def lags(index, folder):
    """From storing an item to finding it, with a follower running."""

    def wait(word):
        while not index.search(Query(text=word)).total:
            time.sleep(0.02)

    with (
        tempfile.TemporaryDirectory(dir=folder) as small,
        open_store(Path(small) / "archive.sqlite") as store,
        Follower(store, index, "index", print).following(),
    ):
        words = [f"new{random.getrandbits(60)}" for _ in range(10)]
        return [timed(lambda word=word: (add(store, "fresh", word), wait(word))) for word in words]


def measure_searches(name, where, size, folder):
    with contextlib.closing(open_index(where)) as index:
        for start in range(index.search(Query(limit=0)).total // 1000 * 1000, size, 1000):
            index.update([made_up(number) for number in range(start, min(start + 1000, size))])
        for query in queries(random.Random(0)):  # Other queries than those that are timed, so that no reply is cached.
            index.search(query)
        asked = list(queries(random.Random(1)))
        items = [timed(index.search, query) for query in asked]
        segments = [timed(index.search, replace(query, segments=True)) for query in queries(random.Random(2))]
        worst = max(timed(index.search, Query(text=text, facets=FACETS[:7])) for text in ("", "the", "of the"))
        similar = [timed(index.similar, made_up(number).text, without=f"item{number}") for number in range(40)]
        bare = bare_searches(where, [query.text for query in asked])
        cells = [statistics.median(items), p95(items), p95(bare), p95(segments), worst, p95(similar)]
        cells.append(max(lags(index, folder)))
    print(f"| {name} | {size:,} | " + " | ".join(f"{cell:.0f}" for cell in cells) + " |")


def heading(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def service(kind, program, folder):
    if found := shutil.which(program):
        return contextlib.closing(_Running(kind(found, folder / program).start()))
    print(f"{program} is not on PATH", file=sys.stderr)
    return contextlib.nullcontext()


class _Running:
    """Stops in good order, so that what was filled can be used again."""

    def __init__(self, started):
        self.url, self.close = started.url, started.stop


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", default="1000,10000", help="items in the archive (default: %(default)s)")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep the filled archives here")
    parser.add_argument("--only", choices=("claims", "search"))
    args = parser.parse_args()
    sizes = [int(size) for size in args.sizes.split(",")]
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (args.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if args.only != "search":
            heading("Store", "Items", "Claims a second", "Claim", "Claim, none due", "Result", "Bare update", "Status")
            for size in sizes:
                measure_claims("SQLite", folder / f"archive{size}.sqlite", size)
            with service(MongoDB, "mongod", folder) as mongodb:
                for size in sizes if mongodb else ():
                    measure_claims("MongoDB", f"{mongodb.url}/archive{size}", size)
        if args.only != "claims":
            heading("Index", "Items", "Median", "p95", "Bare p95", "Segments p95", "Worst", "Similar p95", "Lag")
            for size in sizes:
                measure_searches("SQLite", folder / f"search{size}.sqlite", size, folder)
            with service(Solr, "solr", folder) as solr:
                for size in sizes if solr else ():
                    measure_searches("Solr", make_solr_core(solr.url, f"search{size}"), size, folder)
    print("\nTimes are milliseconds. Those of claims and results are medians.")


if __name__ == "__main__":
    main()
