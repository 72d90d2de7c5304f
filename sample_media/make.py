# /// script
# requires-python = ">=3.11"
# dependencies = ["av", "huggingface-hub", "numpy", "pillow", "piper-tts"]
# ///
"""Makes show.mp4 and show.vtt from script.toml. Run it with `uv run sample_media/make.py`.

The first run downloads two Piper voices.
"""

import re
import textwrap
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy
from huggingface_hub import hf_hub_download
from pictures import HEIGHT, PICTURES, WIDTH
from PIL import Image, ImageDraw, ImageFont
from piper import PiperVoice, SynthesisConfig

HERE = Path(__file__).parent
RATE, FPS = 22_050, 15
NAME_CAPTION_SECONDS = 6


@dataclass
class Shot:
    scene: dict
    start: float
    end: float
    role: str | None  # Set where the speaker's name is shown.


@cache
def voice(name):
    hf_hub_download("rhasspy/piper-voices", f"{name}.onnx.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", f"{name}.onnx"))


def narrate(script):
    """The sound, the subtitles and the shots."""
    sounds, cues, shots = [], [], []

    def now():
        return sum(map(len, sounds)) / RATE

    def pause(seconds):
        sounds.append(numpy.zeros(round(seconds * RATE), numpy.float32))

    for scene in script["scene"]:
        person, start = script["people"][scene["speaker"]], now()
        pause(1)
        for line in scene["lines"]:
            begin = now()
            spoken = re.sub(r"\b(1[89])(\d\d)\b", r"\1 \2", line).replace(" 0", " oh ")  # Years, as people say them.
            for index, chunk in enumerate(voice(person["voice"]).synthesize(spoken, SynthesisConfig(length_scale=1.1))):
                pause(0.3 if index else 0)
                sounds.append(0.8 * chunk.audio_float_array)
            cues.append(f"{stamp(begin)} --> {stamp(now())}\n<v {scene['speaker']}>{textwrap.fill(line, 44)}")
            pause(0.15 if line.endswith(",") else 0.8)
        pause(1.5)
        is_new = not shots or shots[-1].scene["speaker"] != scene["speaker"]
        shots.append(Shot(scene, start, now(), person["role"] if is_new else None))
    return numpy.concatenate(sounds), cues, shots


def stamp(seconds):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}"


def frames(shot):
    background, foreground, speed = PICTURES[shot.scene["picture"]]()
    background, foreground = background.finish(), foreground.finish()
    ImageDraw.Draw(background).text((64, 52), shot.scene["title"], "white", ImageFont.load_default(52))
    for number in range(round(shot.start * FPS), round(shot.end * FPS)):
        elapsed = number / FPS - shot.start
        frame = background.copy()
        drift = (1, 0, -speed * elapsed, 0, 1, 0)
        frame.alpha_composite(
            foreground.transform(frame.size, Image.Transform.AFFINE, drift, Image.Resampling.BILINEAR)
        )
        if shot.role and 1 <= elapsed < 1 + NAME_CAPTION_SECONDS:
            draw = ImageDraw.Draw(frame)
            draw.rectangle((64, 500, 430, 604), "white")
            draw.rectangle((64, 500, 74, 604), "#e4572e")
            draw.text((96, 510), shot.scene["speaker"], "#14161c", ImageFont.load_default(44))
            draw.text((96, 564), shot.role, "#4a4f5c", ImageFont.load_default(26))
        yield av.VideoFrame.from_image(frame.convert("RGB"))


def main():
    sound, cues, shots = narrate(tomllib.loads((HERE / "script.toml").read_text(encoding="utf-8")))
    (HERE / "show.vtt").write_text("\n\n".join(["WEBVTT", *cues]) + "\n", encoding="utf-8")
    with av.open(HERE / "show.mp4", "w", options={"movflags": "faststart"}) as file:
        file.metadata["title"] = shots[0].scene["title"]
        video = file.add_stream("libx264", FPS, {"crf": "27", "tune": "animation", "g": str(3 * FPS)})
        video.width, video.height, video.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio = file.add_stream("aac", RATE, layout="mono", bit_rate=56_000)
        for shot in shots:
            first, last = round(shot.start * RATE), round(shot.end * RATE)
            samples = av.AudioFrame.from_ndarray(sound[None, first:last], "fltp", "mono")
            samples.sample_rate, samples.pts = RATE, first
            file.mux(audio.encode(samples))
            for frame in frames(shot):
                file.mux(video.encode(frame))
        file.mux(audio.encode())
        file.mux(video.encode())


if __name__ == "__main__":
    main()
