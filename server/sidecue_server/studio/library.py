"""The studio's shows, with their files and published versions. Every method blocks, and threads may share them."""

import secrets
import shutil
import sqlite3
import time
from pathlib import Path

import msgspec
from msgspec.json import decode
from msgspec.structs import astuple

from sidecue_core.cues import Cue
from sidecue_core.database import Database, Schema
from sidecue_core.errors import SidecueError
from sidecue_server.live.records import RefusedError
from sidecue_server.studio.drafts import Drafts, as_json
from sidecue_server.studio.jobs import Jobs
from sidecue_server.studio.records import NAME, Attachment, Correction, Details, Job, Role, Show, Version

UPLOAD = "upload-"
ABANDONED_SECONDS = 3600

_SCHEMA = """
CREATE TABLE IF NOT EXISTS shows (
    id TEXT PRIMARY KEY, created INTEGER NOT NULL, details TEXT NOT NULL, files TEXT NOT NULL DEFAULT '{}',
    state TEXT NOT NULL DEFAULT 'idle', share REAL NOT NULL DEFAULT 0, note TEXT NOT NULL DEFAULT '',
    revision INTEGER NOT NULL DEFAULT 0, revised INTEGER NOT NULL DEFAULT 0, analysed INTEGER NOT NULL DEFAULT 0,
    lease TEXT, due REAL NOT NULL DEFAULT 0, attempts INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS entries (
    show TEXT NOT NULL, key TEXT NOT NULL, changed INTEGER NOT NULL, stamp INTEGER NOT NULL DEFAULT 0,
    spare INTEGER NOT NULL DEFAULT 0, made TEXT, edit TEXT,
    state TEXT AS (CASE WHEN edit NOT NULL THEN json_extract(edit, '$.verdict') WHEN made IS NULL THEN NULL
                        WHEN spare THEN 'spare' ELSE 'open' END) STORED,
    PRIMARY KEY (show, key)
);
CREATE INDEX IF NOT EXISTS entries_by_change ON entries (show, changed);
CREATE INDEX IF NOT EXISTS entries_by_state ON entries (show, state);
CREATE TABLE IF NOT EXISTS analyses (show TEXT PRIMARY KEY, findings TEXT NOT NULL, lines TEXT NOT NULL,
    captions TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS versions (
    show TEXT NOT NULL, number INTEGER NOT NULL, live TEXT NOT NULL, created INTEGER NOT NULL,
    revision INTEGER NOT NULL, cues INTEGER NOT NULL, video TEXT, PRIMARY KEY (show, number)
);
CREATE TABLE IF NOT EXISTS corrections (key TEXT PRIMARY KEY, edit TEXT NOT NULL)
"""
_SHOWS = "SELECT id, created, details, files, state, share, note, revision, revised, analysed FROM shows"
_VERSIONS = "SELECT number, live, created, revision, cues, video FROM versions WHERE show = ? ORDER BY number DESC"


class Library:
    """Any number of processes may open one data folder's library."""

    def __init__(self, data: Path) -> None:
        self._folder = data / "studio"
        try:
            self._folder.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise SidecueError(f"cannot hold the studio's shows: {error.strerror}", file=self._folder) from error
        self._database = Database(self._folder / "studio.sqlite", Schema([_SCHEMA]))
        self.drafts = Drafts(self._database)
        self.jobs = Jobs(self._database)

    def close(self) -> None:
        self._database.close()

    def shows(self) -> list[Show]:
        """The newest first."""
        with self._database.transaction() as db:
            return [_show(row) for row in db.execute(f"{_SHOWS} ORDER BY rowid DESC")]

    def get(self, show: str) -> Show:
        with self._database.transaction() as db:
            return _get(db, show)

    def add_cue(self, show: str, cue: Cue) -> None:
        """Add a cue, timed as in the video, to a draft, where it awaits review. An id in use there is refused."""
        self.drafts.add(show, cue)

    def create(self, details: Details) -> str:
        show = secrets.token_hex(6)
        with self._database.transaction(write=True) as db:
            db.execute("INSERT INTO shows (id, created, details) VALUES (?, ?, ?)", (show, _now(), as_json(details)))
            # No edit that is made later has this stamp, and 0 would say that there is no edit.
            kept = "SELECT ?, key, 0, -1, edit FROM corrections"
            db.execute(f"INSERT INTO entries (show, key, changed, stamp, edit) {kept}", (show,))
        return show

    def revise(self, show: str, details: Details, revised: int) -> None:
        with self._database.transaction(write=True) as db:
            if (found := _get(db, show)).details == details:
                return
            if found.revised != revised:
                raise RefusedError("taken", "the settings were changed in another tab; reload to see them")
            db.execute(
                "UPDATE shows SET details = ?, revised = revised + 1, revision = revision + 1 WHERE id = ?",
                (as_json(details), show),
            )

    def delete(self, show: str) -> None:
        with self._database.transaction(write=True) as db:
            _get(db, show)
            db.execute("DELETE FROM shows WHERE id = ?", (show,))
            for table in ("entries", "analyses", "versions"):
                db.execute(f"DELETE FROM {table} WHERE show = ?", (show,))
        shutil.rmtree(self._folder / show, ignore_errors=True)

    def path(self, show: Show, role: Role) -> Path | None:
        return self._folder / show.id / show.files[role].file if role in show.files else None

    def upload_path(self, show: Show, suffix: str) -> Path:
        (self._folder / show.id).mkdir(exist_ok=True)
        return self._folder / show.id / f"{UPLOAD}{secrets.token_hex(6)}{suffix}"

    def attach(self, show: str, role: Role, upload: Attachment | None) -> None:
        """Make an upload the show's video, subtitles or glossary. None removes the one that it has."""
        with self._database.transaction(write=True) as db:
            files = {other: kept for other, kept in _get(db, show).files.items() if other != role}
            if upload:
                files[role] = msgspec.structs.replace(upload, file=upload.file.removeprefix(UPLOAD))
                (self._folder / show / upload.file).rename(self._folder / show / files[role].file)
            db.execute("UPDATE shows SET files = ?, revision = revision + 1 WHERE id = ?", (as_json(files), show))
        self._tidy(show)

    def versions(self, show: str) -> list[Version]:
        """The newest first."""
        with self._database.transaction() as db:
            return [Version(*row) for row in db.execute(_VERSIONS, (show,))]

    def add_version(self, show: Show, live: str, cues: int) -> None:
        with self._database.transaction(write=True) as db:
            if _get(db, show.id).revision != show.revision:
                raise RefusedError("taken", "the show has just been changed elsewhere; look at it and publish again")
            (last,) = db.execute("SELECT max(number) FROM versions WHERE show = ?", (show.id,)).fetchone()
            video = show.files["video"].file if "video" in show.files else None
            version = Version((last or 0) + 1, live, _now(), show.revision, cues, video)
            db.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", (show.id, *astuple(version)))

    def kept_corrections(self) -> dict[str, Correction]:
        with self._database.transaction() as db:
            rows = db.execute("SELECT key, edit FROM corrections ORDER BY rowid DESC")
            return {key.removeprefix(NAME): decode(edit, type=Correction) for key, edit in rows}

    def forget_correction(self, entity: str) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("DELETE FROM corrections WHERE key = ?", (NAME + entity,))

    def _tidy(self, show: str) -> None:
        """Delete the files that neither the draft nor a version uses, and uploads that a crash left behind."""
        with self._database.transaction(write=True) as db:
            used = {kept.file for kept in _get(db, show).files.values()}
            used |= {Version(*row).video or "" for row in db.execute(_VERSIONS, (show,))}
            unused = [path for path in (self._folder / show).glob("*") if path.name not in used]
        for path in unused:
            if not path.name.startswith(UPLOAD) or _idle_seconds(path) > ABANDONED_SECONDS:
                path.unlink(missing_ok=True)


def _get(db: sqlite3.Connection, show: str) -> Show:
    if row := db.execute(f"{_SHOWS} WHERE id = ?", (show,)).fetchone():
        return _show(row)
    raise RefusedError("unknown_show", "there is no such show; it may have been deleted")


def _show(row: sqlite3.Row) -> Show:
    id, created, details, files, state, share, note, *counts = row
    attached = decode(files, type=dict[Role, Attachment])
    return Show(id, created, decode(details, type=Details), attached, Job(state, share, note), *counts)


def _idle_seconds(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return 0


def _now() -> int:
    return round(time.time() * 1000)
