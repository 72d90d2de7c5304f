"""How true and how airable the cards and chapter titles are, on the shared programmes.

    python benchmarks/cards.py [--data FOLDER] [--held-out] [--sheet FOLDER] [--verdicts FILE]

Cues are looked up in `labels/cards.json` by a hash, so that the labels quote no programme. `--sheet` writes those that
have no label yet, shuffled and with no hint of what made them, with the judge's instructions and the transcripts.
`--verdicts` takes the judge's file in.
"""

import argparse
import hashlib
import json
import textwrap
import tomllib
from collections import Counter
from pathlib import Path

import sidecue
from sidecue_analysis.lang import fold
from sidecue_analysis.layers import Story, Tragedy

LABELS = Path(__file__).with_name("labels")
SHARED = Path(__file__).resolve().parents[2] / "shared"
VERDICTS = {"card": ("air", "true", "false"), "chapter": ("names", "no")}
LULL_SECONDS = 180
INSTRUCTIONS = """\
These cards and chapter titles are shown on viewers' phones during TV programmes. Each comes with the passage around it.
Judge each as the programme's editor, and write one line of `ID VERDICT`, with a few words of reason if it fails.

A card is `false` if it says something that is untrue, or that the programme does not support for that person or thing.
It is `air` if it is true and you would air it unchanged. It is `true` if you would change or drop it all the same.
A chapter title is `names` if it tells a viewer what that stretch is about, and otherwise `no`.

For each transcript, also write a line of `person PROGRAMME Full Name` for everyone whom it introduces by name together
with a role, title or occupation. Leave out victims, the accused, and people who have only a first name.

"""


def digest(*parts):
    return hashlib.sha256("\x1f".join(map(str, parts)).encode()).hexdigest()[:8]


def person_key(programme, name):
    return digest(programme, fold(name).removesuffix(" jr.").split()[-1])


def cue_key(programme, cue):
    if cue.kind == "chapter":
        return digest(programme, cue.body["title"], round(cue.body["evidence"]["start"]))
    return digest(programme, cue.body["title"], cue.body["text"])


def said(made, start, end):
    lines = (one for one in made.captions if one.end > start and one.start < end)
    return " ".join(f"[{one.speaker}] {one.text}" if one.speaker and one.turn else one.text for one in lines)


def clock(seconds):
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def sheet_entry(programme, made, cue):
    body, evidence = cue.body, cue.body["evidence"]
    if cue.kind == "card":
        facts = "".join(f" | {fact['label']}: {fact['value']}" for fact in body.get("facts", ()))
        extras = " | with a map" * ("map" in body)
        context = said(made, evidence["start"] - 20, evidence["end"] + 15)
        return (
            f"CARD in {programme} at {clock(cue.start)}: {body['title']} | {body['text']}{facts}{extras}\n  {context}"
        )
    times = (
        made.document.views["transcript"].times(one.begin, one.end) for one in made.document.layers["stories"].spans
    )
    end = next((stop for _, stop in times if stop > evidence["start"] + 1), evidence["end"])
    words = said(made, evidence["start"], end).split()
    middle = len(words) // 2
    shown = words if len(words) <= 330 else [*words[:170], "[…]", *words[max(middle, 170) :][:100], "[…]", *words[-60:]]
    return f"CHAPTER in {programme}, {clock(cue.start)} to {clock(end)}: {body['title']}\n  {' '.join(shown)}"


def lulls(made):
    """The stretches of over three minutes with no new cue, not counting the time of grim stories."""
    view = made.document.views["transcript"]
    grim = [view.times(one.begin, one.end) for one in made.document.select(Tragedy) if one.grim]
    busy = sorted([*((cue.start, cue.end) for cue in made.cues), *grim])
    reached, found = made.captions[0].start, []
    for start, end in [*busy, (made.captions[-1].end,) * 2]:
        found += [start - reached] * (start - reached > LULL_SECONDS)
        reached = max(reached, end)
    return found


def count(counts, programme, made, labels):
    for cue in made.cues:
        if cue.kind in VERDICTS:
            counts[cue.kind, labels["verdicts"].get(cue_key(programme, cue), "unjudged")] += 1
    people = (
        cue.body for cue in made.cues if cue.body.get("entity", {}).get("type") == "person" and cue.kind == "card"
    )
    introduced = set(labels["people"].get(programme, ()))
    counts["introduced"] += len(introduced)
    counts["carded"] += len(introduced & {person_key(programme, body["title"]) for body in people})
    starts = [cue.body["evidence"]["start"] for cue in made.cues if cue.kind == "chapter"]
    grim = [one for one in made.document.select(Tragedy) if one.grim]
    for story in made.document.select(Story):
        if (
            2 * sum(max(min(one.end, story.end) - max(one.begin, story.begin), 0) for one in grim)
            < story.end - story.begin
        ):
            start, end = made.document.views["transcript"].times(story.begin, story.end)
            counts["seconds"] += end - start
            counts["titled"] += (end - start) * any(start - 1 <= at < end - 1 for at in starts)
    counts["quotes"] += sum(cue.kind == "quote" for cue in made.cues)


def report(name, counts):
    def share(part, whole):
        return f"{part} of {whole} ({part / max(whole, 1):.0%})"

    cards, chapters = (sum(counts[kind, verdict] for verdict in verdicts) for kind, verdicts in VERDICTS.items())
    print(f"{name}:")
    print(f"  People with a role who get a card: {share(counts['carded'], counts['introduced'])}")
    print(f"  Cards that are true: {share(cards - counts['card', 'false'], cards)}")
    print(f"  Cards that would air unchanged: {share(counts['card', 'air'], cards)}")
    print(f"  Chapter titles that name their story: {share(counts['chapter', 'names'], chapters)}")
    print(f"  Time outside grim stories that has a chapter: {counts['titled'] / counts['seconds']:.0%}")
    print(f"  Quotes: {counts['quotes']}. Not judged: {counts['card', 'unjudged'] + counts['chapter', 'unjudged']}")


def take_verdicts(path, labels):
    people = {}
    for words in map(str.split, path.read_text("utf-8").splitlines()):
        if words[:1] == ["person"]:
            people.setdefault(words[1], set()).add(person_key(words[1], " ".join(words[2:])))
        elif len(words) > 1 and any(words[1] in verdicts for verdicts in VERDICTS.values()):
            labels["verdicts"][words[0]] = words[1]
    labels["people"] |= {programme: sorted(keys) for programme, keys in people.items()}
    (LABELS / "cards.json").write_text(json.dumps(labels, indent=0, sort_keys=True) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a data folder in which `sidecue setup --models` has run")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--sheet", type=Path)
    parser.add_argument("--verdicts", type=Path)
    args = parser.parse_args()
    if args.sheet:
        args.sheet.mkdir(parents=True, exist_ok=True)
    labels = json.loads((LABELS / "cards.json").read_text())
    if args.verdicts:
        take_verdicts(args.verdicts, labels)
    listed = tomllib.loads((LABELS / "stories.toml").read_text("utf-8"))
    paths = [SHARED / name for name, one in listed.items() if one.get("held_out", False) == args.held_out]
    ways = {"No model": {"quick": True}}
    unjudged = {}
    if args.data:
        ways["With the models"] = {"models": True, "online": False, "data": args.data, "want": "cards,chapters,quotes"}
    for way, options in ways.items():
        counts = Counter()
        for path in paths:
            programme = path.name.split(".")[0]
            made = sidecue.generate(path, warn=lambda message: None, **options)
            count(counts, programme, made, labels)
            for cue in made.cues:
                if cue.kind in VERDICTS and (key := cue_key(programme, cue)) not in labels["verdicts"]:
                    unjudged[key] = sheet_entry(programme, made, cue)
            if "want" not in options:
                print(f"{programme}: lulls of {[round(seconds) for seconds in lulls(made)]} s", flush=True)
            if args.sheet and programme not in labels["people"]:
                transcript = textwrap.fill(said(made, 0, made.captions[-1].end), 400)
                (args.sheet / f"{programme}.txt").write_text(transcript + "\n", "utf-8")
        report(way, counts)
    if args.sheet:
        entries = "".join(f"{key} {unjudged[key]}\n\n" for key in sorted(unjudged))
        (args.sheet / "sheet.txt").write_text(INSTRUCTIONS + entries, "utf-8")


if __name__ == "__main__":
    main()
