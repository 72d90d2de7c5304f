"""Speech, names, speakers and speed on a bare video, beside faster-whisper alone.

    python -m benchmarks.video [--minutes 10] [--only wer,names,places,strangers,speakers,speed] [--speech-model M]

The models are those of the data folder, unless they are named. `names`, `places` and `strangers` need
`pip install piper-tts`, to speak their sentences. `speed` needs ffmpeg; it repeats the sample show, or `--video`,
to that length.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import wave
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

from sidecue_analysis.analyser import MEDIA, Context
from sidecue_analysis.document import Document
from sidecue_analysis.knowledge import Knowledge, name_key
from sidecue_analysis.knowledge.library import open_knowledge
from sidecue_analysis.knowledge.store import in_memory
from sidecue_analysis.pipeline import Goal, plan, run
from sidecue_analysis.video import speech_models, voice_models
from sidecue_analysis.video.respelling import Respeller
from sidecue_cli.settings import data_folder

ROOT = Path(__file__).resolve().parents[1]
CLIPS = ROOT.parent / "shared/media"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
NAMES = [
    *("Ottoline Brackwater", "Tiberius Okonkwo", "Marguerite Szabo", "Fenwick Adeyemi", "Ludmila Quarrington"),
    *("Anselm Thackeray", "Priyanka Voss", "Casimir Delacroix", "Isolde Farthingale", "Bartholomew Nakagawa"),
    *("Zenobia Pellworth", "Leopold Vantongeren", "Rosalind Etcheverry", "Ignatius Molyneux", "Henrietta Zielinski"),
    "Evander Kowalczyk",
]
"""Made up, and written down before any was tried."""
FRAMES = ["Our next guest is {}.", "The bridge was designed by {}.", "We asked {} about it.", "Then {} won the race."]
PLACES = [
    "Abuja", "Adelaide", "Almaty", "Asmara", "Bamako", "Bologna", "Bordeaux", "Bratislava", "Cartagena",
    "Chittagong", "Dortmund", "Fukuoka", "Gothenburg", "Guayaquil", "Harare", "Isfahan", "Jaipur", "Kaunas",
    "Kinshasa", "Luanda", "Malaga", "Maputo", "Mosul", "Nagoya", "Peshawar", "Rosario", "Rotterdam", "Sapporo",
    "Stuttgart", "Tashkent", "Tijuana", "Trieste", "Vilnius", "Windhoek", "Yerevan", "Zaragoza",
]  # fmt: skip
"""Written down after the second hearing was tuned, on other places."""
JOURNEYS = ["The flight to {} was late.", "In {}, it rained all week.", "She grew up near {}.", "{} lies far away."]
STRANGERS = [
    "Kyota", "Lisbet", "Monako", "Kinshaw", "Dakarai", "Tirrana", "Kanadi", "Panamo", "Brasel", "Malawe", "Ugando",
    "Tunes", "Kairo", "Nepaul", "Jamaika", "Zambo", "Rwando", "Bolivio", "Omani", "Sudani", "Havano", "Bogata",
    "Manelo", "Madrigo", "Torrento", "Milane", "Verrona", "Osaki",
]  # fmt: skip
MEETINGS = [
    "The goal was scored by {}.", "{} told us she was leaving.", "We asked {} about it.",
    "Our neighbour, {}, keeps bees.", "Thank you, {}.",
]  # fmt: skip
TOWNS = [
    "Sidlaw", "Tirano", "Kampen", "Cremorne", "Palmero", "Varena", "Mantova", "Sevilleja", "Bolonia", "Lucena",
    "Molina", "Medinah", "Karachev", "Tripolis", "Granadilla", "Maroua", "Kigoma", "Dakoro", "Kumbo", "Lusanga",
    "Bamenda", "Kitui", "Manilva", "Ancora", "Tarento", "Torrente", "Marbeck", "Brisben",
]  # fmt: skip
"""People and small or made-up towns, most of them chosen to sound like better-known places."""
ALONE = """
import os, sys
from faster_whisper import WhisperModel
threads = int(os.environ.get("OMP_NUM_THREADS") or min(len(os.sched_getaffinity(0)), 8))
model = WhisperModel(sys.argv[1], "cpu", compute_type="int8", cpu_threads=threads)
phrases, _ = model.transcribe(sys.argv[2], vad_filter=True, word_timestamps=True, condition_on_previous_text=False)
print(sum(len(one.words) for one in phrases))
"""
"""The same model, cores and decoding as ours, so that it does no work that we spare ourselves."""


def word_errors(said: str, heard: str) -> tuple[int, int]:
    """The edits between two texts and the length of the first, in words. "Mr" is spelt out, as LibriVox has it."""
    right, found = (re.sub(r"\bmr\b", "mister", name_key(text)).split() for text in (said, heard))
    row = list(range(len(found) + 1))
    for down, word in enumerate(right, 1):
        before, row = row, [down]
        for across, other in enumerate(found):
            row.append(min(before[across] + (word != other), before[across + 1] + 1, row[-1] + 1))
    return row[-1], len(right)


def right_speaker(turns: list, rttm: Path) -> float:
    """The share of the time with speech that goes to someone who speaks then, under the best pairing of voices."""
    truth: dict[int, set[str]] = {}
    for fields in map(str.split, rttm.read_text().splitlines()):
        start = float(fields[3])
        for tick in range(round(start * 100), round((start + float(fields[4])) * 100)):
            truth.setdefault(tick, set()).add(fields[7])
    found = {tick: voice for start, end, voice in turns for tick in range(round(start * 100), round(end * 100))}
    people = sorted(set().union(*truth.values()))
    pairings = itertools.permutations([*set(found.values()), *[-1] * len(people)], len(people))
    return max(
        sum(any(found.get(tick) == voices[people.index(one)] for one in who) for tick, who in truth.items())
        for voices in pairings
    ) / len(truth)


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch = args, scratch
        self.model = speech_models.prepared(args.speech_model, data_folder(args), print)
        self.voices = args.voice_model or voice_models.standing_model(data_folder(args))

    def analysed(self, path: Path, layer: str, knowledge: Knowledge | None = None, **metadata: object) -> Document:
        document = Document(metadata={MEDIA: str(path), **metadata})
        options = {"speech_model": str(self.model), "voice_model": str(self.voices)}
        with closing(knowledge or in_memory([])) as known, tempfile.TemporaryDirectory() as data:
            context = Context(knowledge=known, data=Path(data), warn=print, options=options)
            run(plan(document, Goal((layer,)), context), document, context)
        return document

    def heard(self, path: Path, knowledge: Knowledge | None = None, **metadata: object) -> str:
        return self.analysed(path, "transcript", knowledge, **metadata).views["transcript"].text

    def wer(self) -> None:
        clips = sorted((CLIPS / "librivox").glob("*.wav"))
        counts = [word_errors(clip.with_suffix(".txt").read_text(), self.heard(clip)) for clip in clips]
        errors, words = map(sum, zip(*counts, strict=True))
        print(f"Word error rate on LibriVox: {errors / words:.1%} ({errors} of {words} words; target 10%)")

    def names(self) -> None:
        self.compare("Names", NAMES, FRAMES, {"without vocabulary": {}, "with vocabulary": {"keywords": sorted(NAMES)}})

    def places(self) -> None:
        known = {"knowledge": open_knowledge(data_folder(self.args), print)}
        self.compare("Places", PLACES, JOURNEYS, {"heard once": {}, "with the second hearing": known})

    def strangers(self) -> None:
        """Changes are counted as they are made, since Whisper's own second tries differ from run to run."""
        respelt, changed = Respeller.respelt, []

        def counted(respeller: Respeller, words: list, *rest: object) -> list:
            after = respelt(respeller, words, *rest)
            changed.extend(word.text.strip() for word in after if word not in words)
            return after

        for title, names, frames in (("People", STRANGERS, MEETINGS), ("Towns", TOWNS, JOURNEYS)):
            if spoken := self.spoken(title, names, frames):
                changed.clear()
                with patch.object(Respeller, "respelt", counted):
                    self.heard(spoken[1], open_knowledge(data_folder(self.args), print))
                print(f"{title} changed by the second hearing: {len(changed)} of {len(names)}", *changed)

    def spoken(self, title: str, names: list[str], frames: list[str]) -> tuple[str, Path] | None:
        if not find_spec("piper"):
            print(f"{title}: not measured. Run: pip install piper-tts")
            return None
        from huggingface_hub import hf_hub_download
        from piper import PiperVoice, SynthesisConfig

        hf_hub_download("rhasspy/piper-voices", f"{VOICE}.onnx.json")
        voice = PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{VOICE}.onnx"))
        script = " ".join(frame.format(name) for frame, name in zip(itertools.cycle(frames), names))
        with wave.open(str(path := self.scratch / f"{title}.wav"), "wb") as file:
            voice.synthesize_wav(script, file, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        return script, path

    def compare(self, title: str, names: list[str], frames: list[str], ways: dict[str, dict]) -> None:
        if not (spoken := self.spoken(title, names, frames)):
            return
        script, path = spoken
        for label, given in ways.items():
            heard = self.heard(path, **given)
            right = sum(name_key(name) in name_key(heard) for name in names)
            errors, words = word_errors(script, heard)
            print(f"{title} {label}: {right} of {len(names)} right; word error rate {errors / words:.1%}")

    def speakers(self) -> None:
        folder = CLIPS / "two-speakers"
        turns = self.analysed(folder / "sample.wav", "voices").layers["voices"].data["turns"]
        share, one = (right_speaker(each, folder / "sample.rttm") for each in (turns, [(0, 3600, 0)]))
        print(f"Speech time given to the right speaker: {share:.1%} (target 80%; all to one speaker: {one:.1%})")

    def speed(self) -> None:
        seconds, video = self.args.minutes * 60, self.scratch / "long.mp4"
        looped = ["-stream_loop", "-1", "-i", self.args.video, "-t", str(seconds), "-sn", "-c", "copy", video]
        subprocess.run(["ffmpeg", "-v", "error", *looped], check=True)
        sidecue = ["-m", "sidecue_cli", "transcript", "--data", self.scratch / "data"]
        measured([*sidecue, ROOT / "sample_media/show.vtt", "--speakers"])  # Builds the knowledge, as any first run.
        sidecue += [video, "--json", "--speech-model", self.model]
        alone = measured(["-c", ALONE, self.model, video])
        ours = measured([*sidecue, "--no-speakers"])
        rows = {"faster-whisper alone": alone, "speech and on-screen text": ours}
        rows["the same again"] = measured([*sidecue, "--no-speakers"])
        if (Path(self.voices) / voice_models.WEIGHTS).is_file():
            rows["adding voices and faces"] = measured([*sidecue, "--voice-model", self.voices])
        print(f"{self.args.minutes:g} min of {self.args.video.name}, on {len(os.sched_getaffinity(0))} cores:")
        for name, (wall, cpu, megabytes, _) in rows.items():
            print(
                f"  {name:26} {wall:6.1f} s = {wall / seconds:.3f}× its length  {cpu:6.1f} s CPU  {megabytes:5.0f} MB"
            )
        words = sum(len(caption["text"].split()) for caption in json.loads(ours[3]))
        print(f"  {ours[0] / alone[0]:.2f}× faster-whisper alone, {ours[1] / alone[1]:.2f}× in CPU time")
        print(f"  {words} words, to its {int(alone[3])}. Targets: 0.35× its length, 1.5× alone, under 2,000 MB")


def measured(arguments: list) -> tuple[float, float, float, bytes]:
    """The wall time, CPU time, peak megabytes and output of a new Python process."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=3, help="the length of the video (default: 3)")
    parser.add_argument("--video", type=Path, default=ROOT / "sample_media/show.mp4")
    parser.add_argument("--only", default="wer,names,places,strangers,speakers,speed")
    for flag in ("--speech-model", "--voice-model", "--data"):
        parser.add_argument(flag)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        for measure in args.only.split(","):
            getattr(bench, measure)()


if __name__ == "__main__":
    main()
