"""Serving a video or sound file."""

import mimetypes
from pathlib import Path

from starlette.responses import FileResponse


class MediaResponse(FileResponse):
    """It honours `Range`. Whatever the file is called, it is never served as a page or a script."""

    chunk_size = 256 * 1024

    def __init__(self, path: str | Path) -> None:
        kind = mimetypes.guess_type(path)[0] or ""
        kind = kind if kind.startswith(("video/", "audio/")) else "application/octet-stream"
        super().__init__(path, media_type=kind, headers={"Cache-Control": "private, no-cache"})
