"""Time and memory of building, importing and searching the knowledge, each beside a baseline.

    python benchmarks/knowledge.py [--items 100000]

Each step runs in a process of its own. `--items` is the size of a made-up dump, which is imported at half and at full
size to show how time and memory grow.
"""

import argparse
import gzip
import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
WIKIDATA = SHARED / "knowledge/wikidata-slice.json.gz"
DBPEDIA = SHARED / "knowledge/dbpedia-abstracts.nt.gz"
SUBTITLES = SHARED / "subtitles/real/internets_own_boy.en.srt"


def quiet(message):
    pass


def build(data):
    from sidecue_analysis.knowledge import open_knowledge

    open_knowledge(Path(data), quiet).get("iso3166:KE")


def load_places():
    from sidecue_analysis.knowledge.places.sources import Sources

    Sources()


def import_files(data, *files):
    from sidecue_analysis.knowledge.dumps import import_dumps
    from sidecue_analysis.knowledge.library import open_database

    database = open_database(Path(data), quiet)
    import_dumps(database, [Path(file) for file in files], quiet, quiet)
    database.close()


def load_files():
    import rdflib

    with gzip.open(WIKIDATA) as items, gzip.open(DBPEDIA) as triples:
        return json.load(items), rdflib.Graph().parse(triples, format="nt")


def scan(data):
    from sidecue_analysis.knowledge import open_knowledge

    return open_knowledge(Path(data), quiet).scan(SUBTITLES.read_text("utf-8"))


def scan_in_memory(data):
    """Load every name into a set, and try every run of words."""
    import sqlite3

    from sidecue_analysis.knowledge.names import MAX_NAME_WORDS, words

    names = {}
    for key, *rest in sqlite3.connect(Path(data) / "knowledge.sqlite").execute("SELECT * FROM names"):
        names.setdefault(key, []).append(rest)
    keys = [key for _, _, key in words(SUBTITLES.read_text("utf-8"))]
    runs = (" ".join(keys[at : at + size]) for at in range(len(keys)) for size in range(1, MAX_NAME_WORDS + 1))
    return [names[run] for run in runs if run in names]


def write_dump(path, count):
    with gzip.open(path, "wt", compresslevel=1) as out:
        for number in range(1, count + 1):
            values = {"P31": "Q5", "P19": f"Q{number * 7 % count + 1}", "P106": f"Q{number % 500 + 1}"}
            item = {
                "id": f"Q{number}",
                "labels": {"en": {"value": f"Person {number * 2654435761 % 2**32:x}"}},
                "sitelinks": {"enwiki": {"title": f"Person {number}"}},
                "claims": {name: [{"mainsnak": {"datavalue": {"value": {"id": id}}}}] for name, id in values.items()},
            }
            out.write(json.dumps(item) + "\n")


def measure(title, step, *arguments):
    began = time.monotonic()
    command = [sys.executable, __file__, "--step", step.__name__, *map(str, arguments)]
    cpu, megabytes = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.split()
    print(f"{title:<58}{time.monotonic() - began:>8.1f}{float(cpu):>8.1f}{float(megabytes):>8.0f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--step", nargs="+", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.step:
        globals()[args.step[0]](*args.step[1:])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(time.process_time(), peak / (1e6 if sys.platform == "darwin" else 1e3))
        return
    print(f"{'':<58}{'wall s':>8}{'CPU s':>8}{'MB':>8}")
    with tempfile.TemporaryDirectory() as scratch:
        places, full = Path(scratch, "places"), Path(scratch, "full")
        measure("First build of the places", build, places)
        measure("Opening them later", build, places)
        measure("  baseline: reading their sources into memory", load_places)
        if WIKIDATA.exists():
            shutil.copytree(places, full)
            measure("Import of both shared files", import_files, full, WIKIDATA, DBPEDIA)
            measure("  baseline: json and rdflib, parsing only", load_files)
            measure("Opening, and finding every name in a documentary", scan, full)
            measure("  baseline: a dictionary of all names in memory", scan_in_memory, full)
        for count in (args.items // 2, args.items):
            dump, data = Path(scratch, f"{count}.json.gz"), shutil.copytree(places, Path(scratch, str(count)))
            write_dump(dump, count)
            measure(f"Import of {count:,} made-up items", import_files, data, dump)


if __name__ == "__main__":
    main()
