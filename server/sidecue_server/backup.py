"""A data folder in one ZIP file: made while the folder is in use, and unpacked whole or not at all."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePosixPath

import msgspec

from sidecue_core.errors import SidecueError, Unavailable, check_format
from sidecue_core.files import MIB, replacing
from sidecue_server.live.sqlite import move_videos

FORMAT = 1
MAX_FILES = 1_000_000

_MANIFEST = "sidecue-backup.json"
_PASSING = ("-wal", "-shm", "-journal", ".lock", ".partial")
_DERIVED = ("cache", "closures", "layers", "models")
"""Folders whose files no database names, so that one may go while it is being copied."""
_REFERRING = ("studio.sqlite", "search.sqlite")
"""Their rows name rows that were written earlier to other databases, so their snapshots must be the oldest."""
_ATTEMPTS = 3


class _Manifest(msgspec.Struct):
    format: int
    folder: str = ""
    """Where the data folder was."""


class _Changed(Exception):
    """A file that the snapshots may name has been deleted."""


def back_up(data: Path, target: Path) -> int:
    """Copy the folder as it was at one moment, without holding up its writers. Returns the number of files."""
    if target.resolve().is_relative_to(data):
        raise SidecueError("a backup inside the data folder would be lost with it: choose another place", file=target)
    if target.is_file() and target.stat().st_size and not _is_backup(target):
        raise SidecueError("the backup would replace a file that is not a backup: choose another name", file=target)
    for _ in range(_ATTEMPTS):
        try:
            with replacing(target) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
                written = Path(file.name)
                if written.is_file():
                    written.chmod(0o600)
                return _copy(data, archive, written.parent if written.is_file() else None)
        except _Changed:
            continue
    raise Unavailable("files were deleted each time that it was being copied. Try again", file=data)


def _copy(data: Path, archive: zipfile.ZipFile, scratch: Path | None) -> int:
    paths = set(_kept(data))
    databases = sorted((path for path in paths if path.suffix == ".sqlite"), key=lambda p: p.name not in _REFERRING)
    if not any(path.is_file() for path in paths):
        raise SidecueError("there is nothing to back up. Is this the right data folder?", file=data)
    archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(FORMAT, str(data))))
    with ExitStack() as stack:
        copies = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=".sidecue-", dir=scratch)))
        snapshots = [stack.enter_context(_snapshot(path)) for path in databases]
        paths |= {path for path in _kept(data) if path.suffix != ".sqlite"}
        for path, snapshot in zip(databases, snapshots, strict=True):
            with _reading(path), closing(sqlite3.connect(copies / "copy")) as copy:
                snapshot.backup(copy)
            snapshot.close()
            shutil.copymode(path, copies / "copy")
            archive.write(copies / "copy", path.relative_to(data), zipfile.ZIP_DEFLATED, 1)
            (copies / "copy").unlink()
    for path in sorted(paths.difference(databases)):
        name = path.relative_to(data)
        try:
            archive.write(path, name)
        except FileNotFoundError:
            if name.parts[0] not in _DERIVED and name.parts[:2] != ("studio", "uploads"):
                raise _Changed from None
        except PermissionError as error:
            raise SidecueError(f"cannot be read: {error.strerror}", file=path) from error
    return sum(not member.is_dir() for member in archive.infolist()) - 1


def _kept(data: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            raise SidecueError(f"cannot be read: {error.strerror}", file=error.filename) from error

    for folder, folders, files in os.walk(data, onerror=refuse, followlinks=True):
        folders[:] = [name for name in folders if name != "lost+found"]
        paths = (Path(folder, name) for name in (*folders, *files) if not name.endswith(_PASSING))
        yield from (path for path in paths if path.is_file() or path.is_dir())


@contextmanager
def _snapshot(path: Path) -> Iterator[sqlite3.Connection]:
    """A read transaction, which goes on seeing this moment whatever is written later."""
    with _reading(path):
        connection = sqlite3.connect(f"{path.as_uri()}?mode=rw", uri=True, timeout=30, isolation_level=None)
    with closing(connection):
        with _reading(path):
            connection.execute("BEGIN")
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield connection


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise SidecueError(f"cannot be copied: {error}", file=path) from error


def _is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def restore(source: Path, data: Path) -> int:
    """Fill an empty data folder. Returns the number of files."""
    if any(path.name != "lost+found" for path in data.iterdir()):
        raise SidecueError("the data folder is not empty. Move it aside, or choose another", file=data)
    try:
        with zipfile.ZipFile(source) as archive, tempfile.TemporaryDirectory(prefix=".restore-", dir=data) as name:
            manifest, unpacked = _manifest(archive, source), Path(name)
            members = [member for member in archive.infolist() if member.filename != _MANIFEST]
            _check(members, source, shutil.disk_usage(data).free)
            for member in members:
                path = Path(archive.extract(member, unpacked))
                path.chmod((member.external_attr >> 16 & 0o755) | (0o700 if member.is_dir() else 0o600))
            if (unpacked / "sessions.sqlite").exists() and manifest.folder:
                move_videos(unpacked / "sessions.sqlite", manifest.folder, data)
            for path in unpacked.iterdir():
                path.rename(data / path.name)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, msgspec.DecodeError) as error:
        raise SidecueError(f"damaged, or not a Sidecue backup: {error}", file=source) from error
    except OSError as error:
        raise SidecueError(f"cannot be restored: {error.strerror}", file=source) from error
    return sum(not member.is_dir() for member in members)


def _manifest(archive: zipfile.ZipFile, source: Path) -> _Manifest:
    if _MANIFEST not in archive.namelist():
        raise SidecueError(f"not a Sidecue backup: it has no {_MANIFEST}", file=source)
    with archive.open(_MANIFEST) as file:
        manifest = msgspec.json.decode(file.read(MIB), type=_Manifest)
    check_format(manifest.format, FORMAT, source)
    return manifest


def _check(members: list[zipfile.ZipInfo], source: Path, free: int) -> None:
    if len(members) > MAX_FILES:
        raise SidecueError(f"has more than the limit of {MAX_FILES:,} files", file=source)
    for member in members:
        name = PurePosixPath(member.filename)
        if name.is_absolute() or ".." in name.parts:
            raise SidecueError(f"not a Sidecue backup: {member.filename!r} is outside the data folder", file=source)
    if (needed := sum(member.file_size for member in members)) > free:
        raise SidecueError(f"needs {needed // MIB:,} MiB, and the disk has {free // MIB:,} MiB free", file=source)
