"""How long planning takes: among many descriptions, and for a warm and a cold `generate`.

The baseline picks the cheapest way to each input on its own, which is quick but blind to shared steps.

    python -m benchmarks.planner [--descriptions 500] [--worlds 10]
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sidecue_analysis.planner import Composition, Library, compose, search

HEADER = """
@prefix b: <urn:benchmark:> .
@prefix plan: <urn:sidecue:plan:> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
LEVELS = 10
SHOWS = 3

# Run in a new process. The second argument says whether importing the analysers' code is timed too.
GENERATE = """
import sys, time
from pathlib import Path
from sidecue_analysis import Context
from sidecue_analysis.transcript import Caption, document_from_captions
import sidecue_core
document = document_from_captions([Caption(0, 2, "Good evening.")], {"inLanguage": "en"})
if sys.argv[2] == "False":
    import importlib, pkgutil
    from sidecue_analysis import analysers
    for module in pkgutil.iter_modules(analysers.__path__):
        importlib.import_module(f"{analysers.__name__}.{module.name}")
start = time.perf_counter()
from sidecue_analysis.pipeline import Goal, plan
plan(document, Goal(), Context(knowledge=None, data=Path(sys.argv[1]), warn=print))
print(time.perf_counter() - start)
"""


def world(size: int, seed: int) -> tuple[str, dict[str, str], str]:
    """An ontology, descriptions and a goal. Every kind of stream has two or three makers, found only by inference."""
    draw = random.Random(seed)
    width = max(size * 2 // (5 * LEVELS), 1)
    kinds = [[f"b:K{level}_{number}" for number in range(width)] for level in range(LEVELS + 1)]
    axioms = "".join(f"{kind}Sub rdfs:subClassOf {kind} .\n" for row in kinds for kind in row)
    texts = {}
    for show in range(SHOWS):
        where = f"new:x a {', '.join(kinds[0])} ; b:about b:show{show}"
        texts[f"show{show}"] = f'[] plan:cost 0 ; plan:output [ plan:carries "new:x" ; plan:where "{where}" ] .'
    for number in range(size - SHOWS):
        level = 1 + number % LEVELS
        needs = [draw.choice(kinds[level - 1])]
        needs += [draw.choice(kinds[draw.randrange(level)]) for _ in range(draw.randrange(3))]
        inputs = "".join(
            f'plan:input [ plan:carries "?x{slot}" ; plan:where "?x{slot} a {kind} ; b:of ?show" ] ; '
            for slot, kind in enumerate(needs)
        )
        where = f"new:x a {kinds[level][number // LEVELS % width]}Sub ; b:about ?show"
        output = f'plan:output [ plan:carries "new:x" ; plan:where "{where}" ]'
        texts[f"a{number}"] = f"[] plan:cost {draw.randint(1, 20)} ; {inputs}{output} ."
    goal = f"PRODUCE ?x WHERE ?x a {draw.choice(kinds[LEVELS])} ; b:of b:show0"
    return f"{HEADER}{axioms}b:about rdfs:subPropertyOf b:of .", texts, goal


def plan(folder: Path, ontology: str, texts: dict[str, str], goal: str) -> tuple[float, Composition]:
    start = time.perf_counter()
    library = Library(ontology, folder)
    descriptions = [library.describe(name, HEADER + text) for name, text in texts.items()]
    found = compose(descriptions, [library.goal(goal)], library.ontology)
    assert found
    return time.perf_counter() - start, found


def generate(data: Path, *, imports: bool = True) -> float:
    """Modules are compiled ahead, as `pip install` leaves them."""
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(data.with_name("compiled"))}
    return float(subprocess.check_output([sys.executable, "-c", GENERATE, data, str(imports)], env=settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--descriptions", type=int, default=500)
    parser.add_argument("--worlds", type=int, default=10)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(f"Among {args.descriptions} descriptions (target: warm under 1 s)")
        print("world  cold s  warm s  steps  cost  proven | baseline s  cost")
        limit = search.MAX_VISITS
        for seed in range(args.worlds):
            case = (Path(scratch), *world(args.descriptions, seed))
            (cold, _), (warm, found) = plan(*case), plan(*case)
            search.MAX_VISITS = 0
            quick, blind = plan(*case)
            search.MAX_VISITS = limit
            ours = f"{seed:5}  {cold:6.2f}  {warm:6.2f}  {len(found.nodes):5}  {found.cost:4}  {found.proven!s:>6}"
            print(f"{ours} | {quick:10.2f}  {blind.cost:4}")
        cold = statistics.median(generate(Path(scratch, f"data{run}")) for run in range(3))
        warm = statistics.median(generate(Path(scratch, "data0")) for _ in range(9))
        alone = statistics.median(generate(Path(scratch, "data0"), imports=False) for _ in range(9))
        print(f"\nPlanning in a warm `generate`: {alone * 1000:.0f} ms (target: under 100 ms)")
        print(f"With the import of every analyser's code: warm {warm * 1000:.0f} ms, cold {cold * 1000:.0f} ms")


if __name__ == "__main__":
    main()
