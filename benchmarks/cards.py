"""How true and how airable the cards, quotes and chapter titles of real programmes are.

    python benchmarks/cards.py [PROGRAMMES ...] [--data FOLDER] [--sheet FOLDER] [--verdicts FILE] [--labels FILE]

PROGRAMMES are subtitle files or folders of them, by default the shared ones. Cues are looked up in the labels by a
hash, so that the labels quote no programme. `--sheet` writes those that have no label yet, shuffled and with no hint of
what made them, with the judge's instructions and the transcripts. `--verdicts` takes the judge's file in.
"""

import argparse
import hashlib
import json
import textwrap
from collections import Counter
from pathlib import Path

import sidecue
from sidecue_analysis.lang import fold
from sidecue_analysis.layers import Story, Tragedy

LABELS = Path(__file__).with_name("labels") / "cards.json"
SHARED = Path(__file__).resolve().parents[2] / "shared"
SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".ttml", ".dfxp", ".sbv", ".scc", ".stl")
VERDICTS = {"card": ("air", "true", "false"), "quote": ("air", "true", "false"), "chapter": ("names", "no")}
LULL_SECONDS = 180
INSTRUCTIONS = """\
These cards, quotes and chapter titles are shown on viewers' phones during TV programmes. Each comes with its passage.
Judge each as the programme's editor, and write one line of `ID VERDICT`, with a few words of reason if it fails.

A card is `false` if it says something that is untrue, or that the programme does not support for that person or thing.
It is `air` if it is true and you would air it unchanged. It is `true` if you would change or drop it all the same.
A quote is judged as a card is, and is `false` if that person did not say those words.
A chapter title is `names` if it tells a viewer what that stretch is about, and otherwise `no`.

For each transcript, also write a line of `person PROGRAMME Full Name` for everyone whom it introduces by name together
with a role, title or occupation. Leave out victims, the accused, and people who have only a first name. PROGRAMME
is the name of the transcript's file, without `.txt`.

"""


def digest(*parts):
    return hashlib.sha256("\x1f".join(map(str, parts)).encode()).hexdigest()[:8]


def person_key(programme, name):
    return digest(programme, fold(name).removesuffix(" jr.").split()[-1])


def heading(cue):
    return cue.body.get("title") or cue.body["speaker"]


def cue_key(programme, cue):
    if cue.kind == "chapter":
        return digest(programme, cue.body["title"], round(cue.body["evidence"]["start"]))
    return digest(programme, heading(cue), cue.body["text"])


def said(made, start, end):
    lines = (one for one in made.captions if one.end > start and one.start < end)
    return " ".join(f"[{one.speaker}] {one.text}" if one.speaker and one.turn else one.text for one in lines)


def clock(seconds):
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def sheet_entry(programme, made, cue):
    body, evidence = cue.body, cue.body["evidence"]
    if cue.kind != "chapter":
        facts = "".join(f" | {fact['label']}: {fact['value']}" for fact in body.get("facts", ()))
        extras = " | with a map" * ("map" in body)
        context = said(made, evidence["start"] - 20, evidence["end"] + 15)
        shown = f"{heading(cue)} | {body['text']}{facts}{extras}"
        return f"{cue.kind.upper()} in {programme} at {clock(cue.start)}: {shown}\n  {context}"
    times = (
        made.document.views["transcript"].times(one.begin, one.end) for one in made.document.layers["stories"].spans
    )
    later = (one.body["evidence"]["start"] for one in made.cues if one.kind == "chapter")
    ends = (end for end in (*(stop for _, stop in times), *later) if end > evidence["start"] + 1)
    end = min(ends, default=evidence["end"])
    words = said(made, evidence["start"], end).split()
    middle = len(words) // 2
    shown = words if len(words) <= 330 else [*words[:170], "[…]", *words[max(middle, 170) :][:100], "[…]", *words[-60:]]
    return f"CHAPTER in {programme}, {clock(cue.start)} to {clock(end)}: {body['title']}\n  {' '.join(shown)}"


def grim_times(made):
    view = made.document.views["transcript"]
    return [view.times(one.begin, one.end) for one in made.document.select(Tragedy) if one.grim]


def lulls(made, cues):
    """The stretches of over three minutes in which none of these cues starts, not counting the time of grim stories."""
    busy = sorted([*((cue.start, cue.start) for cue in cues), *grim_times(made)])
    reached, found = made.captions[0].start, []
    for start, end in [*busy, (made.captions[-1].end,) * 2]:
        found += [round(start - reached)] * (start - reached > LULL_SECONDS)
        reached = max(reached, end)
    return found


def chaptered(made):
    """The seconds outside grim stories, and those of them that follow a chapter cue in the same story."""
    starts, grim = [cue.body["evidence"]["start"] for cue in made.cues if cue.kind == "chapter"], grim_times(made)

    def clear(start, end):
        return end - start - sum(max(min(end, stop) - max(start, first), 0) for first, stop in grim)

    counts = Counter()
    for story in made.document.select(Story):
        start, end = made.document.views["transcript"].times(story.begin, story.end)
        counts["seconds"] += clear(start, end)
        counts["titled"] += clear(next((at for at in starts if start - 1 <= at < end - 1), end), end)
    return counts


def count(programme, made, labels):
    judged = (cue for cue in made.cues if cue.kind in VERDICTS)
    verdicts = {cue.id: (cue.kind, labels["verdicts"].get(cue_key(programme, cue), "unjudged")) for cue in judged}
    counts = Counter(verdicts.values()) + chaptered(made)
    cards = (cue.body for cue in made.cues if cue.kind == "card")
    carded = {person_key(programme, one["title"]) for one in cards if one.get("entity", {}).get("type") == "person"}
    introduced = set(labels["people"].get(programme, ()))
    counts.update(introduced=len(introduced), carded=len(introduced & carded))
    failed = {id for id, (_, verdict) in verdicts.items() if verdict in ("true", "false", "no")}
    gaps, worthless = lulls(made, made.cues), lulls(made, [cue for cue in made.cues if cue.id not in failed])
    counts.update(programmes=1, lulls=len(gaps), steady=not gaps, worthless=len(worthless))
    print(f"{programme}: {len(introduced & carded)} of {len(introduced)} people, lulls of {gaps} s", flush=True)
    return counts


def report(name, counts):
    def share(part, whole):
        return f"{part} of {whole} ({part / max(whole, 1):.0%})"

    cards, quotes, chapters = (sum(counts[kind, one] for one in verdicts) for kind, verdicts in VERDICTS.items())
    print(f"{name}:")
    print(f"  People with a role who get a card: {share(counts['carded'], counts['introduced'])}")
    print(f"  Cards that are true: {share(cards - counts['card', 'false'], cards)}")
    print(f"  Cards that would air unchanged: {share(counts['card', 'air'], cards)}")
    print(f"  Quotes that would air unchanged: {share(counts['quote', 'air'], quotes)}")
    print(f"  Chapter titles that name their story: {share(counts['chapter', 'names'], chapters)}")
    print(f"  Time outside grim stories that has a chapter: {counts['titled'] / max(counts['seconds'], 1):.0%}")
    print(f"  Programmes with a cue at least every three minutes: {share(counts['steady'], counts['programmes'])}")
    print(f"  Longer gaps: {counts['lulls']}, or {counts['worthless']} without the cues that failed")
    print(f"  Not judged: {sum(counts[kind, 'unjudged'] for kind in VERDICTS)}")


def take_verdicts(path, labels):
    people = {}
    for words in map(str.split, path.read_text("utf-8").splitlines()):
        if words[:1] == ["person"]:
            people.setdefault(words[1], set()).add(person_key(words[1], " ".join(words[2:])))
        elif len(words) > 1 and any(words[1] in verdicts for verdicts in VERDICTS.values()):
            labels["verdicts"][words[0]] = words[1]
    labels["people"] |= {programme: sorted(keys) for programme, keys in people.items()}


def programmes(paths):
    """Each file, under a name of one word that no other has."""
    found = {}
    for path in paths:
        for file in sorted(one for one in path.iterdir() if one.suffix in SUFFIXES) if path.is_dir() else [path]:
            name = file.name.split(".")[0]
            found["_".join((file.name if name in found else name).split())] = file
    return found


def arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programmes", type=Path, nargs="*", default=[SHARED / "programmes", SHARED / "subtitles/real"])
    parser.add_argument("--data", type=Path, help="a data folder in which `sidecue setup --models` has run")
    parser.add_argument("--sheet", type=Path)
    parser.add_argument("--verdicts", type=Path)
    parser.add_argument("--labels", type=Path, default=LABELS, help="where verdicts are kept; it need not exist")
    return parser.parse_args()


def main():
    args = arguments()
    labels = json.loads(args.labels.read_text()) if args.labels.exists() else {"people": {}, "verdicts": {}}
    if args.verdicts:
        take_verdicts(args.verdicts, labels)
        args.labels.write_text(json.dumps(labels, indent=0, sort_keys=True) + "\n")
    ways, unjudged, texts = {"No model": {"quick": True}}, {}, {}
    if args.data:
        # Questions fill gaps too, but would take the models minutes, so this way has more gaps than a real show.
        ways["With the models"] = {"models": True, "online": False, "data": args.data, "want": "cards,chapters,quotes"}
    for way, options in ways.items():
        counts = Counter()
        for programme, path in programmes(args.programmes).items():
            made = sidecue.generate(path, warn=lambda message: None, **options)
            counts += count(programme, made, labels)
            for cue in made.cues:
                if cue.kind in VERDICTS and (key := cue_key(programme, cue)) not in labels["verdicts"]:
                    unjudged[key] = sheet_entry(programme, made, cue)
            if programme not in labels["people"]:
                texts[programme] = textwrap.fill(said(made, 0, made.captions[-1].end), 400) + "\n"
        report(way, counts)
    if args.sheet:
        args.sheet.mkdir(parents=True, exist_ok=True)
        texts["sheet"] = INSTRUCTIONS + "".join(f"{key} {unjudged[key]}\n\n" for key in sorted(unjudged))
        for name, text in texts.items():
            (args.sheet / f"{name}.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
