"""How well names are linked on the wiki-fair articles, beside a dictionary match, and how fast.

    python -m benchmarks.linking [--ner-model MODEL] [--articles N]

Both shared knowledge files are imported into a fresh data folder, unless --data names one that has them.
"""

import argparse
import gzip
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from sidecue_analysis.analyser import Context
from sidecue_analysis.knowledge import open_knowledge
from sidecue_analysis.pipeline import Goal, analyse
from sidecue_analysis.subtitles import read_subtitles
from sidecue_analysis.transcript import document_from_captions, document_from_text

SHARED = Path(__file__).resolve().parents[2] / "shared"
SLICE = SHARED / "knowledge/wikidata-slice.json.gz"
ENTITIES = Goal(("entities",))


def read_slice():
    with gzip.open(SLICE, "rt", encoding="utf-8") as lines:
        return [json.loads(line.strip().rstrip(",")) for line in lines if line.startswith("{")]


def dictionary_of(items):
    """The baseline's table: each capitalised label or alias, and the item with the lowest number that bears it."""
    table = {}
    for item in sorted(items, key=lambda item: int(item["id"][1:])):
        for name in [*item["labels"].values(), *item["aliases"].get("en", [])]:
            if name["value"][:1].isupper():
                table.setdefault(name["value"], item["id"])
    return table


def match_dictionary(table, text):
    words, found, first = list(re.finditer(r"\w+", text)), [], 0
    while first < len(words):
        spans = [(words[first].start(), word.end()) for word in words[first : first + 8]]
        length = max((count for count, (begin, end) in enumerate(spans, 1) if text[begin:end] in table), default=0)
        if length:
            begin, end = spans[length - 1]
            found.append((begin, end, table[text[begin:end]]))
        first += length or 1
    return found


def link(context, text):
    document = document_from_text(text)
    analyse(document, ENTITIES, context)
    return [(span.begin, span.end, span.features["id"]) for span in document.layers["entities"].spans]


def capitals(text):
    return "".join(upper if len(upper := character.upper()) == 1 else character for character in text)


def overlaps(one, other):
    return one[0] < other[1] and other[0] < one[1] and one[2] == other[2]


def score(linker, articles, known, change, show):
    counts = Counter()
    for article in articles:
        text, (begin, end) = article["text"], article["evaluation_span"]
        labels = [(*label["span"], label["entity_id"]) for label in article["labels"]]
        top = [one for one, label in zip(labels, article["labels"], strict=True) if "parent" not in label]
        linkable = {label for label in top if re.fullmatch(r"Q\d+", label[2])}
        due = [label for label in top if label[2] in known and text[label[0]].isupper()]
        found = [mention for mention in linker(change(text)) if begin <= mention[0] and mention[1] <= end]
        wrong = [mention for mention in found if not any(overlaps(mention, label) for label in labels)]
        missed = [label for label in due if not any(overlaps(mention, label) for mention in found)]
        counts.update(found=len(found), wrong=len(wrong), due=len(due), missed=len(missed), linkable=len(linkable))
        counts.update(exact=len(linkable.intersection(found)), foreign=sum(one[2][0] != "Q" for one in wrong))
        for verdict, cases in (("wrong", wrong), ("missed", missed)) if show else ():
            for left, right, id in cases:
                around = f"{text[max(left - 40, 0) : left]}[{text[left:right]}]{text[right : right + 30]}"
                print(verdict, id, " ".join(around.split()), file=sys.stderr)
    right = counts["found"] - counts["wrong"]
    return (
        right / max(counts["found"], 1),
        right / max(counts["found"] - counts["foreign"], 1),
        1 - counts["missed"] / max(counts["due"], 1),
        2 * counts["exact"] / max(counts["found"] + counts["linkable"], 1),
    )


def measure_speed(context):
    """An hour of the documentary, in a process that has loaded no word list yet, and then windows of live captions."""
    captions = read_subtitles(SHARED / "subtitles/real/internets_own_boy.en.srt", context.warn)
    hour = [caption for caption in captions if caption.start < 3600]

    def seconds(part):
        start = time.process_time()
        analyse(document_from_captions(part), ENTITIES, context)
        return time.process_time() - start

    print(f"An hour of subtitles: {seconds(hour):.2f} CPU s at first, {seconds(hour):.2f} s again")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    windows = [1000 * seconds(captions[first : first + 8]) for first in range(len(hour), len(captions), 8)]
    print(f"A window of 8 new captions: median {statistics.median(windows):.0f} ms, worst {max(windows):.0f} ms\n")


def measure_quality(context, args):
    lines = (SHARED / "evaluation/wiki-fair.jsonl").read_text("utf-8").splitlines()
    articles = [json.loads(line) for line in lines[args.half == "held-out" :: 2]][: args.articles]
    items = read_slice()
    known = {item["id"] for item in items}
    linkers = {"dictionary": partial(match_dictionary, dictionary_of(items)), "base": partial(link, context)}
    if args.ner_model:
        modelled = Context(**vars(context) | {"options": {"ner_model": args.ner_model}})
        linkers["with the model"] = partial(link, modelled)
    print(f"{len(articles)} {args.half} articles")
    print(f"{'':16}{'text':12}{'precision':>10}{'of Q ids':>10}{'recall':>8}{'exact F1':>10}{'CPU s':>7}")
    for name, linker in linkers.items():
        for case, change in (("as written", str), ("capitals", capitals)):
            start = time.process_time()
            show = args.errors and name == list(linkers)[-1] and change is str
            figures = score(linker, articles, known, change, show)
            row = "{:10.3f}{:10.3f}{:8.3f}{:10.3f}".format(*figures)
            print(f"{name:16}{case:12}{row}{time.process_time() - start:7.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=60)
    parser.add_argument("--half", choices=("held-out", "development"), default="held-out")
    parser.add_argument("--ner-model", help="also score this model: a folder, or a name on the hub")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--errors", action="store_true", help="list wrong and missed links (development half only)")
    args = parser.parse_args()
    if args.errors and args.half != "development":
        parser.error("reading the errors of the held-out half would spoil it")
    with tempfile.TemporaryDirectory() as scratch:
        data = args.data or Path(scratch)
        if not args.data:
            files = sorted(SLICE.parent.glob("*.gz"))
            command = [sys.executable, "-m", "sidecue_cli", "knowledge", "import", "--data", data, *files]
            subprocess.run(command, check=True, capture_output=True)
        warn = partial(print, file=sys.stderr)
        with closing(open_knowledge(data, warn)) as knowledge:
            context = Context(knowledge=knowledge, data=data, warn=warn, options={"ner_model": "none"})
            measure_speed(context)
            measure_quality(context, args)


if __name__ == "__main__":
    main()
