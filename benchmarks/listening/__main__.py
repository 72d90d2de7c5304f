"""How soon and how well a phone finds its place by listening, beside a simpler method.

    python -m benchmarks.listening [--tries 1000] [--seed 1] [--music DIR] [--no-baseline]

It needs Node, espeak-ng, FFmpeg, SciPy, three MP3 files of music (Debian's asc-music) and the recordings in ../shared.
"""

import argparse
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.listening.listeners import Baseline, Change, Phone
from benchmarks.listening.scenes import Material, Room, cut
from sidecue_analysis.fingerprint import fingerprint_pieces
from sidecue_analysis.media import RATE

WRONG_SECONDS = 0.25
CONTENT = ["lecture", "studio speech", "music", "speech over music", "synthetic speech"]


@dataclass
class Try:
    """`start` is the place in the show at which the recording begins, or None if it is not of the show."""

    group: str
    content: str
    start: float | None
    sound: np.ndarray

    def errors(self, changes: list[Change]) -> list[float]:
        locks = [change for change in changes if change.state == "following"]
        return [np.inf if self.start is None else abs(one.position - one.time - self.start) for one in locks]


def tries(material: Material, room: Room, count: int) -> Iterator[Try]:
    """A fifth each at 5 dB, at 0 dB and of repeats, three tenths of other programmes, and a tenth of silence."""
    random = room.random
    for number in range(count // 5):
        content = CONTENT[number % len(CONTENT)]
        for group, seconds, decibels in ("5 dB", 6, 5), ("0 dB", 10, 0):
            start = place(material, room, content, seconds)
            yield Try(group, content, start, room.hear(cut(material.show, start, seconds), decibels))
        start = random.choice(material.parts["repeat"])
        start = random.uniform(max(start[0] - 1, 0), max(start[1] - 10, start[0] + 1))
        yield Try("repeats", "", start, room.hear(cut(material.show, start, 10), random.uniform(0, 30)))
    for number in range(count * 3 // 10):
        other = material.others[number % len(material.others)]
        sound = cut(other, random.uniform(0, len(other) / RATE - 10), 10)
        yield Try("other programmes", str(number % len(material.others)), None, room.hear(sound, random.uniform(0, 30)))
    for number in range(count // 10):
        silence = np.zeros(10 * RATE, np.float32)
        yield Try("silence", "", None, room.hear(silence, random.uniform(0, 60)) if number % 10 else silence)


def place(material: Material, room: Room, content: str, seconds: float) -> float:
    first, last = room.random.choice(material.parts[content])
    return room.random.uniform(first, last - seconds)


def report_locks(name: str, results: list[tuple[Try, list[Change]]]) -> None:
    print(f"\n{name}")
    errors = []
    for group, words in ("5 dB", "within 6 s at 5 dB"), ("0 dB", "within 10 s at 0 dB"):
        found = [(one, changes) for one, changes in results if one.group == group]
        right = [(one, changes) for one, changes in found if changes and one.errors(changes)[0] < WRONG_SECONDS]
        errors += [one.errors(changes)[0] for one, changes in right]
        missed = Counter(one.content for one, _ in found) - Counter(one.content for one, _ in right)
        median = np.median([changes[0].time for _, changes in right])
        print(f"  Locked {words:<22}{len(right) / len(found):7.1%}   median {median:.1f} s; missed {dict(missed)}")
    print(f"  Error of position, p95{np.percentile(errors, 95) * 1000:11.0f} ms")
    wrong = Counter(one.group for one, changes in results if max(one.errors(changes), default=0) >= WRONG_SECONDS)
    print(f"  Wrong locks in {len(results):,} tries{wrong.total():10}   {dict(wrong)}")


def report_following(material: Material, room: Room, phone: Phone, count: int) -> None:
    """Twelve seconds of the show, an interruption, and twenty more seconds, all at 5 dB."""
    advert = material.others[0]
    gaps: dict[str, Callable[[], np.ndarray]] = {
        "a pause": lambda: np.zeros(round(room.random.uniform(6, 12) * RATE), np.float32),
        "a skip": lambda: np.zeros(0, np.float32),
        "a break with the show's ident": lambda: np.concatenate(
            [material.ident, cut(advert, room.random.uniform(0, 300), 10), material.ident]
        ),
        "nothing": lambda: np.zeros(0, np.float32),
    }
    print(f"\nFollowing at 5 dB, {count} times each")
    for name, make_gap in gaps.items():
        stops, finds, wrong, cpu = [], [], 0, []
        for number in range(count):
            content, gap = CONTENT[number % len(CONTENT)], make_gap()
            start = place(material, room, content, 32)
            resume = place(material, room, CONTENT[(number + 1) % len(CONTENT)], 20) if name == "a skip" else start + 12
            back = 12 + len(gap) / RATE
            sound = room.hear(np.concatenate([cut(material.show, start, 12), gap, cut(material.show, resume, 20)]), 5)
            changes = phone.listen(sound)
            cpu.append(phone.cpu / (len(sound) / RATE))
            later = [change for change in changes if change.time > 12 or name == "nothing"]
            locks = [change for change in later if change.state == "following"]
            right = [one for one in locks if abs(one.position - (one.time - back) - resume) < WRONG_SECONDS]
            wrong += len(locks) - len(right)
            stops += [change.time - 12 for change in later if change.state == "lost"][:1]
            finds += [change.time - back for change in right][:1]
        figures = f"stopped {len(stops)}"
        if name != "nothing":
            figures += f" after {np.median(stops):.1f} s, found again {len(finds)} after {np.median(finds):.1f} s"
        print(f"  {name:<32}{figures}, wrong {wrong}; {np.mean(cpu):.1%} of a core")


def make_fingerprint(material: Material, folder: Path) -> Path:
    """From the show as a broadcaster would have it: in stereo AAC at 48 kHz."""
    show, fingerprint = folder / "show.m4a", folder / "show.fingerprint"
    if not show.exists():
        words = f"-v error -f f32le -ar {RATE} -ac 1 -i - -ar 48000 -ac 2 -c:a aac -aac_coder fast -b:a 128k"
        subprocess.run(["ffmpeg", *words.split(), show], input=material.show.tobytes(), check=True)
    wall, cpu = time.perf_counter(), time.process_time()
    fingerprint.write_bytes(b"".join(fingerprint_pieces(show, print)))
    took = f"{time.perf_counter() - wall:.1f} s ({time.process_time() - cpu:.1f} s of CPU)"
    print(f"The fingerprint of half an hour has {fingerprint.stat().st_size / 1000:.0f} KB, and took {took}.")
    return fingerprint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tries", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--music", type=Path, default=Path("/usr/share/games/asc/music"))
    parser.add_argument("--keep", type=Path, help="a folder that keeps the show for later runs")
    parser.add_argument("--no-baseline", action="store_true")
    args = parser.parse_args()
    if len(list(args.music.glob("*.mp3"))) < 3:
        parser.error(f"expected three MP3 files in {args.music}: install asc-music, or give --music")
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.keep or Path(temporary)
        material = Material.make(args.music, folder)
        room, phone = Room(material.voices, args.seed), Phone(make_fingerprint(material, folder))
        listeners: dict[str, Phone | Baseline] = {"Sidecue": phone}
        if not args.no_baseline:
            baseline = Baseline(material.show)
            listeners[f"Baseline ({baseline.size / 1000:.0f} KB)"] = baseline
        results: dict[str, list[tuple[Try, list[Change]]]] = {name: [] for name in listeners}
        for one in tries(material, room, args.tries):
            for name, listener in listeners.items():
                results[name].append((one, listener.listen(one.sound)))
            one.sound = one.sound[:0].copy()
        for name in listeners:
            report_locks(name, results[name])
        report_following(material, room, phone, args.tries // 40)
        phone.close()


if __name__ == "__main__":
    main()
