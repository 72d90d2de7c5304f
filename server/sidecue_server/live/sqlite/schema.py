"""The tables of sessions.sqlite, version by version."""

import sqlite3

from msgspec.json import decode, encode

from sidecue_core.database import Schema, run_script
from sidecue_server.live.broker import Erasure
from sidecue_server.live.events import Erased
from sidecue_server.live.records import SessionRecord
from sidecue_server.live.sqlite.scores import erase

_VERSION_1 = """
CREATE TABLE shows (id TEXT PRIMARY KEY, record BLOB NOT NULL);
CREATE TABLE parts (show TEXT, part TEXT, data BLOB NOT NULL, PRIMARY KEY (show, part));
CREATE TABLE nodes (id TEXT PRIMARY KEY, seen INTEGER NOT NULL);
-- A session without a code is being deleted.
CREATE TABLE sessions (uid TEXT PRIMARY KEY, code TEXT UNIQUE, show TEXT, active INTEGER, record BLOB NOT NULL);
CREATE INDEX sessions_by_activity ON sessions (active);
CREATE INDEX sessions_by_show ON sessions (show);
CREATE TABLE log (session TEXT, seq INTEGER, event BLOB NOT NULL, standings TEXT, PRIMARY KEY (session, seq));
CREATE TABLE viewers (
    session TEXT, number INTEGER, id TEXT NOT NULL, name TEXT NOT NULL,
    score INTEGER NOT NULL DEFAULT 0, removed INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (session, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX viewers_by_id ON viewers (session, id);
CREATE TABLE questions (
    session TEXT, cue TEXT, settled INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (session, cue)
) WITHOUT ROWID;
CREATE TABLE answers (
    session TEXT, cue TEXT, viewer TEXT, choice INTEGER NOT NULL, points INTEGER NOT NULL,
    PRIMARY KEY (session, cue, viewer)
) WITHOUT ROWID;
CREATE TABLE audience (session TEXT, at INTEGER, viewers INTEGER NOT NULL, PRIMARY KEY (session, at)) WITHOUT ROWID;
"""

_VERSION_2 = """
ALTER TABLE sessions ADD players INTEGER NOT NULL DEFAULT 0;
ALTER TABLE viewers ADD lag TEXT;
ALTER TABLE viewers ADD team TEXT;
ALTER TABLE viewers ADD came_back INTEGER NOT NULL DEFAULT 0;
CREATE INDEX viewers_by_name ON viewers (session, name COLLATE NOCASE);
CREATE INDEX viewers_by_team ON viewers (session, team) WHERE team NOT NULL;
CREATE TABLE teams (session TEXT, id TEXT, name TEXT NOT NULL, PRIMARY KEY (session, id)) WITHOUT ROWID;
CREATE TABLE figures (session TEXT, episode TEXT, data BLOB NOT NULL, PRIMARY KEY (session, episode));
CREATE TABLE filed (session TEXT, name TEXT, PRIMARY KEY (session, name)) WITHOUT ROWID;
CREATE INDEX filed_by_name ON filed (name);
UPDATE sessions SET players = (SELECT count(*) FROM viewers WHERE session = uid AND NOT removed);
UPDATE log SET standings = json_remove(standings, '$.top') WHERE standings NOT NULL;
UPDATE log SET event = CAST(
    json_object('type', 'Erased', 'at', json_extract(CAST(event AS TEXT), '$.at'), 'hints', json_array()) AS BLOB
) WHERE standings NOT NULL AND json_extract(CAST(event AS TEXT), '$.type') = 'Removed';
"""


def _to_version_2(db: sqlite3.Connection) -> None:
    """The log stops naming viewers, and those who were removed lose their answers."""
    run_script(db, _VERSION_2)
    for uid, record in db.execute("SELECT uid, record FROM sessions").fetchall():
        db.executemany(
            "INSERT INTO filed VALUES (?, ?)", [(uid, name) for name in decode(record, type=SessionRecord).groups]
        )
        removed = [viewer for (viewer,) in db.execute("SELECT id FROM viewers WHERE session = ? AND removed", [uid])]
        last = db.execute("SELECT seq, event FROM log WHERE session = ? ORDER BY seq DESC LIMIT 1", [uid]).fetchone()
        if removed and last:
            event, standings = encode(Erased(decode(last[1])["at"], [])), erase(db, uid, Erasure(removed, ban=True))
            db.execute("INSERT INTO log VALUES (?, ?, ?, ?)", (uid, last[0] + 1, event, standings))


_VERSION_3 = "CREATE INDEX viewers_removed ON viewers (session, id) WHERE removed;"

_VERSION_4 = """
CREATE TABLE revoked (holder TEXT PRIMARY KEY) WITHOUT ROWID;
ALTER TABLE teams ADD founder TEXT;
CREATE INDEX teams_by_founder ON teams (session, founder);
"""

_VERSION_5 = "DROP INDEX viewers_removed;"

_VERSION_6 = """
CREATE TABLE piles (
    session TEXT, cue TEXT, choice INTEGER NOT NULL, points INTEGER NOT NULL, size INTEGER NOT NULL,
    viewers TEXT NOT NULL
);
CREATE INDEX piles_by_question ON piles (session, cue, size);
"""

SCHEMA = Schema([_VERSION_1, _to_version_2, _VERSION_3, _VERSION_4, _VERSION_5, _VERSION_6], private=True)
