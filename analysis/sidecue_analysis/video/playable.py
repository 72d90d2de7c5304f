"""Whether browsers can play a file as it is."""

import shlex
from pathlib import Path

from sidecue_analysis.media import Media

_CONTAINERS = {"mp4", "webm", "ogg", "mp3", "wav", "flac", "aac"}
_VIDEO = {"h264", "vp8", "vp9", "av1"}
_AUDIO = {"aac", "mp3", "opus", "vorbis", "flac"}
_WAVE = {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le"}


def playing_advice(path: Path, media: Media) -> str | None:
    """What stands in a browser's way, and the command that converts no more than it must."""
    forms = set(media.container.split(","))
    is_webm = media.video in (None, "vp8", "vp9", "av1") and media.audio in (None, "opus", "vorbis")
    plain_pixels = media.video != "h264" or media.pixels in (None, "yuv420p", "yuvj420p")
    video = media.video is None or (media.video in _VIDEO and plain_pixels)
    audio = media.audio is None or media.audio in _AUDIO or ("wav" in forms and media.audio in _WAVE)
    container = bool(forms & _CONTAINERS) and ("webm" not in forms or is_webm)
    faults = [f"{media.video} video{'' if plain_pixels else f' in {media.pixels}'}"] * (not video)
    faults += [f"{media.audio} sound"] * (not audio)
    faults += [f"the {media.container.partition(',')[0]} container"] * (not container)
    if not faults:
        return None
    words = ["ffmpeg", "-i", str(path.absolute())]
    if media.video:
        words += ["-c:v", "copy"] if video and media.video == "h264" else ["-c:v", "libx264", "-pix_fmt", "yuv420p"]
    if media.audio:
        words += ["-c:a", "copy" if media.audio == "aac" else "aac"]
    words += ["-c:s", "mov_text"] * bool(media.tracks)
    words += ["-movflags", "+faststart", str(path.absolute().with_suffix(".web.mp4"))]
    return f"many browsers cannot play {' or '.join(faults)}. Convert it with: {shlex.join(words)}"
