"""What a video or audio file says about itself."""

from dataclasses import dataclass
from pathlib import Path

from sidecue_core.errors import SidecueError

_NOT_PROGRAMMES = ("tty", "image2", "hls", "dash", "concat")


@dataclass(frozen=True)
class Media:
    """`duration` is in seconds, if the container says. `size` is the picture's, or None for sound alone."""

    duration: float | None
    size: tuple[int, int] | None
    tags: dict[str, str]


def probe(path: Path) -> Media:
    import av

    # A playlist names other files and hosts, and none of them is to be opened.
    options = {"protocol_whitelist": "none"}
    try:
        with path.open("rb") as file, av.open(file, "r", metadata_errors="replace", options=options) as container:
            cover = av.stream.Disposition.attached_pic
            pictures = [stream for stream in container.streams.video if not stream.disposition & cover]
            sounds, form = container.streams.audio, container.format.name
            if not (pictures or sounds) or form in _NOT_PROGRAMMES or form.endswith("_pipe"):
                raise SidecueError("expected video or audio, but it holds neither", file=path)
            sizes = [(stream.width, stream.height) if stream.codec_context else (0, 0) for stream in pictures]
            return Media(
                container.duration / av.time_base if container.duration else None,
                sizes[0] if sizes else None,
                {**(sounds[0].metadata if sounds else {}), **container.metadata},
            )
    except av.FFmpegError as error:
        raise SidecueError(f"cannot be read as video or audio: {error.strerror}", file=path) from error
    except OSError as error:
        raise SidecueError(f"cannot be read: {error.strerror}", file=path) from error


def media_duration(path: Path) -> float | None:
    return probe(path).duration
