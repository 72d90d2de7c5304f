"""Whether browsers can play a file as it is, and a copy for those whose clock they would get wrong."""

import hashlib
import shlex
from fractions import Fraction
from pathlib import Path
from typing import Any

from sidecue_analysis.media import Media, file_stamp, open_media, probe
from sidecue_analysis.subtitles import TEXT_CODECS
from sidecue_core.errors import SidecueError

_CONTAINERS = {"mp4", "webm", "ogg", "mp3", "wav", "flac", "aac"}
_VIDEO = {"h264", "vp8", "vp9", "av1"}
_AUDIO = {"aac", "mp3", "opus", "vorbis", "flac"}
_WAVE = {"pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_f32le"}
_UNNOTICED_SECONDS = 0.2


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
    words += ["-c:s", "mov_text"] * any(codec in TEXT_CODECS for codec in media.subtitles)
    words += ["-movflags", "+faststart", str(path.absolute().with_suffix(".web.mp4"))]
    return f"many browsers cannot play {' or '.join(faults)}. Convert it with: {shlex.join(words)}"


def from_zero(path: Path, folder: Path) -> Path:
    """The file itself, or a copy of its picture and sound in `folder` if its clock does not start at zero.

    Chromium counts a video's time by that clock, and gets its length wrong. Nothing is encoded again.
    """
    import av

    media = probe(path)
    forms = set(media.container.split(","))
    if media.origin < _UNNOTICED_SECONDS or not forms & {"mp4", "webm", "ogg"}:
        return path
    form = "mp4" if "mp4" in forms else "ogg" if "ogg" in forms else "matroska" if path.suffix == ".mkv" else "webm"
    target = folder / f"from-zero-{hashlib.sha256(ascii(file_stamp(path)).encode()).hexdigest()[:16]}{path.suffix}"
    if not target.exists():
        partial = target.with_name(f"{target.name}.partial")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            _copy_streams(path, partial, form)
            partial.replace(target)
        except (av.FFmpegError, OSError, ValueError) as error:
            cause = f"its clock starts at {media.origin:g} s, and a copy that starts at zero cannot be made: {error}"
            raise SidecueError(cause, file=path) from error
        finally:
            partial.unlink(missing_ok=True)
    return target


def _copy_streams(source: Path, target: Path, form: str) -> None:
    import av

    options = {"movflags": "+faststart"} if form == "mp4" else {}
    with open_media(source) as container, av.open(f"file:{target}", "w", form, options=options) as output:
        origin = Fraction(container.start_time or 0, av.time_base)
        streams: list[Any] = [*container.streams.video, *container.streams.audio]
        copies = {stream.index: output.add_stream_from_template(stream, opaque=True) for stream in streams}
        for packet in container.demux(streams):
            if packet.pts is not None and packet.time_base and packet.stream is not None:
                shift = round(origin / packet.time_base)
                packet.pts, packet.dts = packet.pts - shift, None if packet.dts is None else packet.dts - shift
                packet.stream = copies[packet.stream.index]
                output.mux(packet)
