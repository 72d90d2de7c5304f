"""Reads video and audio files: what they say about themselves, and their sound and pictures.

Times count from the first picture or sound, whatever the file's own clock reads then.
Decoding streams, so memory does not grow with length.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from sidecue_core.errors import SidecueError, Warn, locate

if TYPE_CHECKING:
    import numpy as np
    from av.container import InputContainer
    from numpy.typing import NDArray
    from PIL.Image import Image

    Samples = NDArray[np.float32]
    Pixels = NDArray[np.uint8]

RATE = 16_000
MAX_HOURS = 24
MAX_PIXELS = 8192 * 4352

_NOT_PROGRAMMES = ("tty", "image2", "hls", "dash", "concat")
_SHORTFALL = 1.5
"""A file that ends this many seconds before it said it would is cut short."""
_LONGEST_GAP = 600.0
"""A longer jump in a stream's clock is a splice, and not a silence."""


class Media(Struct, frozen=True):
    """`duration` is in seconds, if the container says. `size` is the picture's, or None for sound alone.

    `container`, `video`, `audio` and `subtitles` are FFmpeg's names for the format and the codecs. `origin` is what
    the file's clock reads at its start.
    """

    duration: float | None
    size: tuple[int, int] | None
    tags: dict[str, str]
    container: str = ""
    video: str | None = None
    pixels: str | None = None
    audio: str | None = None
    subtitles: tuple[str | None, ...] = ()
    origin: float = 0


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """The file as PyAV's container. What goes wrong in opening it raises SidecueError."""
    import av

    # A playlist names other files and hosts, and none of them is to be opened.
    options = {"protocol_whitelist": "none"}
    # Python 3.11 gets PyAV 18, which must be told to treat a tag that is not UTF-8 as later releases do.
    lenient: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
    try:
        with path.open("rb") as file:
            if not file.peek(1):
                raise SidecueError("cannot be read as video or audio: the file is empty", file=path)
            try:
                container = av.open(file, "r", options=options, **lenient)
            except (av.FFmpegError, OSError) as error:
                file.seek(4)
                cause = "it has no index, as when a copy is cut short" if file.read(4) == b"ftyp" else error.strerror
                raise SidecueError(f"cannot be read as video or audio: {cause}", file=path) from error
            with container:
                yield container
    except OSError as error:
        raise SidecueError(f"cannot be read: {error.strerror}", file=path) from error


def file_stamp(path: Path) -> tuple[str, int, int]:
    """What tells a file from every other, and from itself before a change, without reading it."""
    try:
        status = path.stat()
    except OSError as error:
        raise SidecueError(f"cannot be read: {error.strerror}", file=path) from error
    return str(path.resolve()), status.st_size, status.st_mtime_ns


def _tags(metadata: dict[str, str]) -> dict[str, str]:
    """Tags as text that can be stored, with U+FFFD for each byte that was not UTF-8."""
    return {name: value.encode(errors="surrogateescape").decode(errors="replace") for name, value in metadata.items()}


def picture_stream(container: InputContainer) -> Any:
    import av

    cover = av.stream.Disposition.attached_pic
    return next((stream for stream in container.streams.video if not stream.disposition & cover), None)


def _sound_stream(container: InputContainer) -> Any:
    return container.streams.best("audio") or next(iter(container.streams.audio), None)


def _codec(stream: Any) -> str | None:
    return None if stream is None else stream.codec_context.codec.canonical_name if stream.codec_context else "unknown"


def _duration(container: InputContainer) -> float:
    """Matroska and fragmented MP4 state the time at which they end, which is more if their clock starts late."""
    import av

    start, stated = ((time or 0) / av.time_base for time in (container.start_time, container.duration))
    if not 0 < start < stated:
        return stated
    if "matroska" in container.format.name:
        return stated - start
    streams = [*container.streams.video, *container.streams.audio]
    is_fragmented = "mp4" in container.format.name and not any(stream.frames for stream in streams)
    return stated - start if is_fragmented else stated


def probe(path: Path) -> Media:
    import av

    with open_media(path) as container:
        picture, sound, form = picture_stream(container), _sound_stream(container), container.format.name
        if not (picture or sound) or form in _NOT_PROGRAMMES or form.endswith("_pipe"):
            raise SidecueError("expected video or audio, but it holds neither", file=path)
        seen = picture and picture.codec_context
        return Media(
            _duration(container) or None,
            (seen.width, seen.height) if seen else (0, 0) if picture else None,
            _tags({**(sound.metadata if sound else {}), **container.metadata}),
            form,
            _codec(picture),
            seen.pix_fmt if seen else None,
            _codec(sound),
            tuple(map(_codec, container.streams.subtitles)),
            (container.start_time or 0) / av.time_base,
        )


def media_duration(path: Path) -> float | None:
    return probe(path).duration


def _decoded(container: InputContainer, stream: Any, path: Path, warn: Warn) -> Iterator[tuple[float, Any]]:
    """Each frame that can be decoded, and its time. What is damaged or missing is told at the end."""
    import av

    what = "sound" if stream.type == "audio" else "picture"
    if stream.codec_context is None:
        warn(locate(f"its {what} is in a form that cannot be decoded", file=path))
        return
    origin, promised = (container.start_time or 0) / av.time_base, _duration(container)
    reached = read = 0.0
    damaged = 0
    try:
        for packet in container.demux():
            if packet.pts is not None and packet.time_base:
                read = max(read, float((packet.pts + (packet.duration or 0)) * packet.time_base) - origin)
            if packet.stream is None or packet.stream.index != stream.index:
                continue
            try:
                frames: list[Any] = packet.decode()
            except av.FFmpegError:
                damaged += 1
                continue
            for frame in frames:
                time = reached if frame.time is None else frame.time - origin
                if reached and abs(time - reached) > _LONGEST_GAP:
                    origin, time = origin + time - reached, reached
                if max(time, promised) > MAX_HOURS * 3600:
                    raise SidecueError(f"longer than the limit of {MAX_HOURS} hours", file=path)
                reached = time
                yield time, frame
    except av.FFmpegError:
        damaged += 1
    if promised - read > _SHORTFALL:
        cause = f"it ends at {read:.0f} s of {promised:.0f} s, so it may be cut short. Using what is there"
        warn(locate(cause, file=path))
    elif damaged:
        warn(locate(f"its {what} is damaged in {damaged:,} places, which are left out", file=path))


def read_sound(path: Path, warn: Warn) -> Iterator[Samples]:
    """Mono samples at `RATE`, in small pieces. Gaps are filled with silence, so counting samples tells the time."""
    import numpy as np

    for piece in read_sound_bytes(path, warn):
        yield np.nan_to_num(np.frombuffer(piece, np.float32))


def read_sound_bytes(path: Path, warn: Warn) -> Iterator[bytes]:
    """The same without NumPy, as 32-bit floats in this machine's byte order."""
    import av

    def resampled() -> Iterator[bytes]:
        if held.samples and (frame := held.read()):
            frame.pts = None
            yield from (bytes(piece.planes[0])[: 4 * piece.samples] for piece in resampler.resample(frame))

    with open_media(path) as container:
        # Resampling has a cost for each call, so frames are gathered first.
        reached, form, held, resampler = 0.0, None, av.AudioFifo(), av.AudioResampler("flt", "mono", RATE)
        for time, frame in _decoded(container, _sound_stream(container), path, warn):
            now = (frame.format.name, frame.layout.name, frame.sample_rate)
            if now != form or time - reached > 0.1 or held.samples >= RATE:
                yield from resampled()
            if now != form:  # As after an advert break.
                form, held, resampler = now, av.AudioFifo(), av.AudioResampler("flt", "mono", RATE)
            while (gap := round((time - reached) * RATE)) > RATE // 10:
                reached += min(gap, RATE) / RATE
                yield bytes(4 * min(gap, RATE))
            frame.pts = None
            held.write(frame)
            reached += frame.samples / frame.sample_rate
        yield from resampled()


def read_pictures(path: Path, every: float, width: int, warn: Warn) -> Iterator[tuple[float, Pixels]]:
    """An upright RGB picture for each `every` seconds, all of one size and at most `width` wide."""
    import numpy as np
    from av.video.reformatter import VideoReformatter

    with open_media(path) as container:
        stream = picture_stream(container)
        if codec := stream.codec_context:
            if codec.width * codec.height > MAX_PIXELS:
                warn(locate(f"its picture is over the limit of {MAX_PIXELS:,} pixels, and is not read", file=path))
                return
            codec.thread_type = "AUTO"
            if (stream.average_rate or 0) * every >= 6:
                codec.skip_frame = "NONREF"
        due, size, scaler = 0.0, None, VideoReformatter()
        for time, frame in _decoded(container, stream, path, warn):
            if time >= due - 0.001:
                due = (round(time / every) + 1) * every
                if size is None:
                    wide = frame.width * float(stream.sample_aspect_ratio or 1)
                    scale = min(width / wide, width / frame.height, 1)
                    size = max(round(wide * scale), 2), max(round(frame.height * scale), 2)
                pixels: Any = scaler.reformat(frame, *size, "rgb24").to_ndarray()
                yield round(max(time, 0), 3), np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)))


def read_still(path: Path, size: int) -> Image | None:
    """An upright picture from a third of the way in, at most `size` pixels a side. None if there is none to show."""
    with open_media(path) as container:
        stream = picture_stream(container)
        if not stream or not (codec := stream.codec_context) or codec.width * codec.height > MAX_PIXELS:
            return None
        if container.duration:
            container.seek((container.start_time or 0) + container.duration // 3)
        for _, frame in _decoded(container, stream, path, lambda _: None):
            wide = frame.width * float(stream.sample_aspect_ratio or 1)
            scale = min(size / wide, size / frame.height, 1)
            picture: Image = frame.to_image(
                width=max(round(wide * scale), 2), height=max(round(frame.height * scale), 2)
            )
            return picture.rotate(frame.rotation, expand=True)
    return None
