"""Time and memory of `sidecue generate` on an hour of subtitles, beside an earlier release.

    python benchmarks/generate.py [--baseline PATH/TO/sidecue] [--minutes 60] [--runs 5] [--subtitles FILE]

The subtitles are cut or repeated to that length. Each run is a new process, so its start-up counts. The two programs
take turns, each with its own data folder. Both keep their bytecode, as an installed program does.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from sidecue_analysis.subtitles import read_subtitles
from sidecue_core.track import check_track, format_time

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
DOCUMENTARY = SHARED / "subtitles/real/internets_own_boy.en.srt"


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def write_show(source: Path, minutes: float, target: Path) -> int:
    """Write a show of that length, and return its number of words."""
    captions = read_subtitles(source, lambda message: None)
    blocks, words = ["WEBVTT\n"], 0
    for lap in count():
        shift = lap * (captions[-1].end + 1)
        for caption in captions:
            if caption.end + shift > minutes * 60:
                target.write_text("\n".join(blocks), encoding="utf-8")
                return words
            text = caption.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            blocks.append(f"{format_time(caption.start + shift)} --> {format_time(caption.end + shift)}\n{text}\n")
            words += len(caption.text.split())
    raise AssertionError


def measure(program: list[str], folder: Path, *words: object) -> Cost:
    command = [*program, *map(str, words), "--data", str(folder / "data")]
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def report(title: str, programs: dict[str, list[str]], show: Path, runs: int) -> None:
    costs: dict[str, list[Cost]] = {name: [] for name in programs}
    for _ in range(runs):
        for name, program in programs.items():
            show.with_name(f"{name}.glossary.csv").unlink(missing_ok=True)
            costs[name].append(measure(program, show.parent / name, "generate", show, "-o", show.with_stem(name)))
    walls = {name: statistics.median(cost.wall for cost in costs[name]) for name in programs}
    for name, wall in walls.items():
        cpu, memory = statistics.median(cost.cpu for cost in costs[name]), max(cost.megabytes for cost in costs[name])
        cues = len(check_track(show.with_stem(name).read_bytes())[0])
        ratio = f"{wall / walls['baseline']:8.2f}" if "baseline" in walls else ""
        print(f"{title:<30}{name:<10}{wall:>8.2f}{cpu:>8.2f}{memory:>8.0f}{cues:>6}{ratio}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--baseline", type=Path, help="the `sidecue` command of another installation")
    parser.add_argument("--places-only", action="store_true", help="skip the runs with the shared knowledge files")
    default = DOCUMENTARY if DOCUMENTARY.exists() else ROOT / "sample_media/show.vtt"
    parser.add_argument("--subtitles", type=Path, default=default)
    args = parser.parse_args()
    programs = {"baseline": [str(args.baseline)]} if args.baseline else {}
    programs["this"] = [sys.executable, "-m", "sidecue_cli"]
    with tempfile.TemporaryDirectory() as folder:
        show = Path(folder) / "show.vtt"
        words = write_show(args.subtitles, args.minutes, show)
        print(f"{args.minutes:g} minutes of {args.subtitles.name}, {words:,} words; median of {args.runs}")
        print(f"{'':<40}{'wall s':>8}{'CPU s':>8}{'MB':>8}{'cues':>6}{'ratio':>8}")
        report("first run, builds the places", programs, show, 1)
        report("places only", programs, show, args.runs)
        if not args.places_only and (dumps := sorted(SHARED.glob("knowledge/*.gz"))):
            for name, program in programs.items():
                measure(program, show.parent / name, "knowledge", "import", *dumps)
            report("knowledge files imported", programs, show, args.runs)


if __name__ == "__main__":
    main()
