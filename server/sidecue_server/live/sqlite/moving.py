"""Shows name their video by its full path, which changes when a data folder is restored somewhere else."""

from contextlib import closing
from pathlib import Path

from msgspec.json import decode, encode

from sidecue_core.database import Database
from sidecue_server.live.sqlite.schema import SCHEMA


def move_videos(sessions: Path, old: str, new: Path) -> None:
    """Make every show whose video was under the folder `old`, perhaps on another system, look under `new`."""
    prefix = old.replace("\\", "/").rstrip("/") + "/"
    with closing(Database(sessions, SCHEMA)) as database, database.transaction(write=True) as db:
        for id, stored in db.execute("SELECT id, record FROM shows").fetchall():
            record = decode(stored)
            if (video := (record.get("media_file") or "").replace("\\", "/")).startswith(prefix):
                record["media_file"] = str(new / video.removeprefix(prefix))
                db.execute("UPDATE shows SET record = ? WHERE id = ?", (encode(record), id))
