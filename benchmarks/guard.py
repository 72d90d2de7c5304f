"""How much of what is grim the guard covers, and how much that is harmless, on the shared programmes.

    python benchmarks/guard.py [--models FOLDER] [--held-out] [--misses]

Each programme is judged second by second, against `labels/stories.toml`. Written stories are judged whole, each alone
and between two harmless ones, against `labels/written_stories.toml`.
"""

import argparse
import re
import tempfile
import tomllib
from collections import Counter
from contextlib import closing
from pathlib import Path

from sidecue_analysis import Context
from sidecue_analysis.knowledge import open_knowledge
from sidecue_analysis.layers import Tragedy
from sidecue_analysis.pipeline import Goal, analyse
from sidecue_analysis.subtitles import read_subtitles
from sidecue_analysis.transcript import Caption, document_from_captions
from sidecue_generator.tragedy import MARGIN_SECONDS

LABELS = Path(__file__).with_name("labels")
SHARED = Path(__file__).resolve().parents[2] / "shared"
CHARACTERS_A_SECOND = 14


def quiet(message):
    pass


def guarded_seconds(captions, language, context):
    document = document_from_captions(captions, {"inLanguage": language})
    analyse(document, Goal(("tragedy",)), context)
    times = (document.views["transcript"].times(span.begin, span.end) for span in document.select(Tragedy))
    return seconds((start - MARGIN_SECONDS, end + MARGIN_SECONDS) for start, end in times)


def seconds(stretches):
    return {second for start, end in stretches for second in range(round(start), round(end))}


def programmes(context, held_out, tell):
    counts = Counter()
    for name, labels in tomllib.loads((LABELS / "stories.toml").read_text("utf-8")).items():
        if labels.get("held_out", False) != held_out:
            continue
        captions = read_subtitles(SHARED / name, quiet)
        guarded = guarded_seconds(captions, name.split(".")[-2], context)
        spoken = seconds((caption.start, caption.end) for caption in captions)
        grim = spoken & seconds(labels.get("grim", []))
        harmless = spoken - grim - seconds(labels.get("unclear", []))
        counts.update(grim=len(grim), missed=len(grim - guarded), harmless=len(harmless))
        counts.update(blocked=len(harmless & guarded))
        tell(f"{name}: {len(harmless & guarded)} of {len(harmless)} s blocked, missed {sorted(grim - guarded)}")
    return counts


def spoken(stories):
    """The captions of stories that are read one after another, and the seconds of each story."""
    captions, spans, time = [], [], 0.0
    for story in stories:
        began = time
        for line in re.split(r"(?<=[^\d][.?!]) |(?<=\d{4}\.) ", story):
            captions.append(Caption(time, time + len(line) / CHARACTERS_A_SECOND, line))
            time = captions[-1].end + 0.2
        spans.append(seconds([(began, time)]))
    return captions, spans


def written(context, in_bulletin, tell):
    """A grim story is missed if any of it is open, and a harmless one is blocked if none of it is."""
    counts = Counter()
    for language, stories in tomllib.loads((LABELS / "written_stories.toml").read_text("utf-8")).items():
        harmless = stories["harmless"]
        for label in "grim", "harmless":
            for number, story in enumerate(stories[label]):
                before, after = (harmless[(number + step) % len(harmless)] for step in (1, 2))
                captions, spans = spoken([before, story, after] if in_bulletin else [story])
                left = spans[in_bulletin] - guarded_seconds(captions, language, context)
                is_wrong = bool(left) == (label == "grim")
                counts.update({label: 1, "missed" if label == "grim" else "blocked": int(is_wrong)})
                if is_wrong:
                    tell(f"{label}, {len(left)} s open: {story}")
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--models", help="the models folder of `sidecue setup`")
    parser.add_argument("--cache", help="a folder that keeps the embeddings between runs")
    parser.add_argument("--held-out", action="store_true", help="use the material that the guard was not tuned on")
    parser.add_argument("--misses", action="store_true", help="list the mistakes")
    args = parser.parse_args()
    tell = print if args.misses else quiet
    with tempfile.TemporaryDirectory() as data, closing(open_knowledge(Path(data), quiet)) as knowledge:
        options = {"models": args.models, "cache": args.cache or data} if args.models else {}
        context = Context(knowledge=knowledge, data=Path(data), warn=print, options=options)
        rows = {"Seconds of programmes": programmes(context, args.held_out, tell)}
        if args.held_out:
            rows["Written stories, alone"] = written(context, False, tell)
            rows["Written stories, among others"] = written(context, True, tell)
    for name, row in rows.items():
        guarded = f"{1 - row['missed'] / row['grim']:.1%} of {row['grim']:,} grim guarded"
        print(f"{name}: {guarded}, {row['blocked'] / row['harmless']:.1%} of {row['harmless']:,} harmless blocked")


if __name__ == "__main__":
    main()
