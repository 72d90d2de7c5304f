"""Uploads on their way into a show. Each has a folder of its own until a save takes it.

Whoever receives an upload holds its lock. The system drops the lock of a process that is killed, so any other process
can tell what was left behind from what is still arriving.
"""

import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.json import decode, encode

from sidecue_core.files import write_atomically
from sidecue_server.live import RefusedError
from sidecue_server.studio.records import Attachment, FileKind
from sidecue_server.studio.strings import _

WAITING_SECONDS = 24 * 3600
"""For how long a whole upload waits for the save that uses it."""

_READY = "ready.json"


class Staged(Struct):
    """A whole upload that was found to be usable."""

    kind: FileKind
    attachment: Attachment


class Upload:
    """`path` is where its bytes go. Unless it is made `ready`, closing it deletes them."""

    def __init__(self, folder: Path, suffix: str) -> None:
        self.id = secrets.token_hex(8)
        self.path = folder / self.id / f"{self.id}{suffix}"
        folder.mkdir(exist_ok=True)
        self._lock = FileLock(folder / f"{self.id}.lock", thread_local=False)
        self._lock.acquire()
        self.path.parent.mkdir()

    def ready(self, staged: Staged) -> None:
        write_atomically(self.path.with_name(_READY), encode(staged))

    def close(self) -> None:
        if not self.path.with_name(_READY).exists():
            shutil.rmtree(self.path.parent, ignore_errors=True)
        _drop(self._lock)


class Staging:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def begin(self, suffix: str) -> Upload:
        return Upload(self._folder, suffix)

    def get(self, id: str, kind: FileKind) -> tuple[Attachment, Path]:
        with suppress(FileNotFoundError):
            if re.fullmatch("[0-9a-f]{16}", id):
                staged = decode((self._folder / id / _READY).read_bytes(), type=Staged)
                if staged.kind == kind and (path := self._folder / id / staged.attachment.file).exists():
                    return staged.attachment, path
        raise RefusedError("unknown_upload", _("a file is no longer on the server; choose it again"))

    def discard(self, id: str) -> None:
        if re.fullmatch("[0-9a-f]{16}", id):
            shutil.rmtree(self._folder / id, ignore_errors=True)

    def sweep(self) -> None:
        """Delete what a killed process was receiving, and what no save has asked for."""
        for id in {path.stem for path in self._folder.glob("*")}:
            lock = FileLock(self._folder / f"{id}.lock")
            with suppress(Timeout, OSError):
                lock.acquire(blocking=False)
                try:
                    ready = self._folder / id / _READY
                    if not ready.exists() or time.time() - ready.stat().st_mtime > WAITING_SECONDS:
                        self.discard(id)
                finally:
                    _drop(lock)


def _drop(lock: FileLock) -> None:
    lock.release()
    with suppress(OSError):
        Path(lock.lock_file).unlink()
