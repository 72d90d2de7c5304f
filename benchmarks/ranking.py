"""Fits the ranking of the rules' questions to a judge's verdicts, and says how well it does on other programmes.

    python benchmarks/ranking.py [PROGRAMMES ...] [--sheet FILE] [--write]

Every draft that passes the checks of truth is an example, even one from a grim story. `--sheet` writes those that have
no verdict in `labels/drafts.tsv`, for the judge of `questions.py`. `--write` replaces the weights that Sidecue uses.
"""

import argparse
import csv
import hashlib
import json
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from cards import programmes
from generate import SHARED
from questions import BRIEF, LABELS, quiet

import sidecue
from sidecue.workspace import Workspace
from sidecue_generator.programme.checks import check_truth, ranking
from sidecue_generator.programme.draft import Rejected, Verified
from sidecue_generator.programme.facts import choose_facts
from sidecue_generator.programme.offers import offer
from sidecue_generator.programme.options import Options
from sidecue_generator.programme.rule_writer import SORTS, RuleWriter
from sidecue_generator.programme.script import Script
from sidecue_generator.programme.statements import statements
from sidecue_generator.reference import Reference
from sidecue_generator.show import Show

FOLDS, PENALTY, ROUNDS = 10, 1.5, 100
NEUTRAL = {"always", "country", "described", "news", "share", *SORTS}
MERITS = {"achievement", "general_truth", "milestone", "named_subject", "central", "self_contained", "specific"}
"""These may only raise a draft's chance. Any other sign that is not neutral is a fault, and may only lower it."""


class Example(NamedTuple):
    programme: int
    line: int
    signs: dict[str, float]
    entry: str


def examples(number, source, data):
    workspace = Workspace({"quick": True, "data": data, "games_over_tragedy": True}, quiet, None)
    document = sidecue.generate(source, warn=quiet, quick=True, data=data).document
    with closing(workspace.knowledge()) as knowledge:
        script = Script(Show(document, knowledge, workspace.settings(knowledge), quiet))
        facts, writer = choose_facts(script, statements(script)), RuleWriter(script)
        options = Options(script, Reference(script.show), facts, script.show.models)
        for draft in writer.propose(facts) if script.text.lexicon.has_tags else ():
            with suppress(Rejected):
                draft = check_truth(script, draft, writer.new_words)
                body, right = offer(script, options, Verified(draft, 1), writer.credit).body, draft.right(script)
                key = hashlib.sha256(json.dumps([body.question, right]).encode()).hexdigest()[:10]
                choice = " | ".join(getattr(body, "options", ["a slider"]))
                passage = script.said(*script.passage(*draft.fact.statement.range, before=4, after=2))
                entry = f"## {key}\n\n{body.question}\nOptions: {choice}\nAnswer: {right}\n\n> {passage}\n"
                yield key, Example(number, draft.fact.statement.begin, ranking.signs(script, draft), entry)


def chances(signs, weights):
    return 1 / (1 + np.exp(-signs @ weights))


def fit(names, signs, airable):
    """Coordinate descent on the penalised log loss, with each weight kept on its own side of zero."""
    weights = np.zeros(len(names))
    for _ in range(ROUNDS):
        for index, name in enumerate(names):
            column, penalty = signs[:, index], PENALTY * (name != "always")
            slope = column @ (chances(signs, weights) - airable) + penalty * weights[index]
            weight = weights[index] - slope / (column @ column / 4 + penalty)
            weights[index] = weight if name in NEUTRAL else max(weight, 0) if name in MERITS else min(weight, 0)
    return weights


def report(judged, held_out, airable):
    """A line of a programme gets only its likeliest question."""
    best = list({judged[index][:2]: index for index in np.argsort(held_out)}.values())
    print(f"{len(judged)} drafts of {len(best)} lines, {airable.sum():.0f} airable. With each programme held out:")
    for least in 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.8:
        kept = [index for index in best if held_out[index] >= least]
        print(f"from {least:.2f}{len(kept):>6} questions{airable[kept].sum():>6.0f} airable")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("programmes", type=Path, nargs="*", default=[SHARED / "programmes"])
    parser.add_argument("--sheet", type=Path, help="write the drafts that have no verdict here")
    parser.add_argument("--write", action="store_true", help="replace the weights")
    args = parser.parse_args()
    rows = csv.DictReader((LABELS / "drafts.tsv").read_text("utf-8").splitlines(), delimiter="\t")
    verdicts = {row["id"]: float(row["airable"]) for row in rows}
    with tempfile.TemporaryDirectory() as data:
        sources = enumerate(programmes(args.programmes).values())
        found = dict(one for number, source in sources for one in examples(number, source, Path(data)))
    if args.sheet:
        unjudged = [found[key].entry for key in sorted(found.keys() - verdicts)]
        args.sheet.write_text("\n".join([BRIEF, *unjudged]), encoding="utf-8")
    judged = [one for key, one in found.items() if key in verdicts]
    airable = np.array([verdicts[key] for key in found if key in verdicts])
    names = sorted({name for one in judged for name in one.signs})
    signs = np.array([[one.signs.get(name, 0) for name in names] for one in judged], dtype=float)
    folds, held_out = np.array([one.programme % FOLDS for one in judged]), np.zeros(len(judged))
    for inside in (folds == fold for fold in set(folds)):
        held_out[inside] = chances(signs[inside], fit(names, signs[~inside], airable[~inside]))
    report(judged, held_out, airable)
    if args.write:
        weights = sorted(zip(fit(names, signs, airable), names, strict=True))
        lines = [f"{name} = {weight:.2f}\n" for weight, name in weights if round(weight, 2)]
        ranking.WEIGHTS.write_text("".join(["# Written by benchmarks/ranking.py.\n", *lines]), encoding="utf-8")


if __name__ == "__main__":
    main()
