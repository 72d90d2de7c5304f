"""What a video or audio file says about itself."""

from pathlib import Path

from sidecue_core.errors import SidecueError


def media_duration(path: Path) -> float | None:
    """Its length in seconds, or None if its container does not say."""
    import av

    try:
        with path.open("rb") as file, av.open(file, "r") as container:
            if not (container.streams.video or container.streams.audio):
                raise SidecueError("expected video or audio, but it holds neither", file=path)
            return container.duration / av.time_base if container.duration else None
    except av.FFmpegError as error:
        raise SidecueError(f"cannot be read as video or audio: {error.strerror}", file=path) from error
    except OSError as error:
        raise SidecueError(f"cannot be read: {error.strerror}", file=path) from error
