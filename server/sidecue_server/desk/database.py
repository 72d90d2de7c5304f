"""The desk's file. Version 1 has the drafts, and version 2 adds what was put into the archive from the desk."""

from pathlib import Path

from sidecue_core.database import Database, Schema

_DRAFTS = """
CREATE TABLE IF NOT EXISTS drafts (
    id TEXT PRIMARY KEY, revision INTEGER NOT NULL, saved INTEGER NOT NULL, title TEXT NOT NULL, text TEXT NOT NULL,
    citations TEXT NOT NULL
)
"""
_ADDITIONS = "CREATE TABLE additions (item TEXT PRIMARY KEY, added INTEGER NOT NULL)"


def open_database(data: Path) -> Database:
    return Database(data / "desk.sqlite", Schema([_DRAFTS, _ADDITIONS]))
