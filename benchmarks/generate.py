"""Time and memory of `sidecue generate` on an hour of subtitles, beside `sidecue transcript`, which only reads them.

    python benchmarks/generate.py [--minutes 60] [--runs 3] [--subtitles FILE]

The subtitles are cut or repeated to that length. Each run is a new process, so its start-up counts.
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


def measure(folder: Path, *words: object) -> Cost:
    command = [sys.executable, "-m", "sidecue_cli", *map(str, words), "--data", str(folder / "data")]
    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def report(name: str, costs: list[Cost], target: str = "", track: Path | None = None) -> None:
    wall, cpu = (statistics.median(getattr(cost, field) for cost in costs) for field in ("wall", "cpu"))
    cues = len(check_track(track.read_bytes())[0]) if track else ""
    print(f"{name:<42}{wall:>8.2f}{cpu:>8.2f}{max(cost.megabytes for cost in costs):>8.0f}{cues:>6}  {target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--runs", type=int, default=3)
    default = DOCUMENTARY if DOCUMENTARY.exists() else ROOT / "sample_media/show.vtt"
    parser.add_argument("--subtitles", type=Path, default=default)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        show, track = folder / "show.vtt", folder / "cues.vtt"
        words = write_show(args.subtitles, args.minutes, show)
        print(f"{args.minutes:g} minutes of {args.subtitles.name}, {words:,} words; median of {args.runs}")
        print(f"{'':<42}{'wall s':>8}{'CPU s':>8}{'MB':>8}{'cues':>6}  target for an hour")

        def runs(*command: object) -> list[Cost]:
            return [measure(folder, *command) for _ in range(args.runs)]

        generate = ("generate", show, "-o", track)
        report("transcript (baseline)", runs("transcript", show))
        report("generate, first run: builds the places", [measure(folder, *generate)], "20 s for the build", track)
        report("generate, places only", runs(*generate), "5 s, 500 MB", track)
        if dumps := sorted(SHARED.glob("knowledge/*.gz")):
            measure(folder, "knowledge", "import", *dumps)
            report("generate, both knowledge files imported", runs(*generate), "10 s", track)


if __name__ == "__main__":
    main()
