"""The studio's database, and the steps that lead to its present format."""

from sidecue_core.database import Schema

_VERSION_1 = """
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

# Jobs move to the common queue, and each show's history begins.
_VERSION_2 = """
CREATE TABLE jobs (show TEXT PRIMARY KEY, job TEXT NOT NULL, share REAL NOT NULL DEFAULT 0);
INSERT INTO jobs (show, job)
    SELECT id, iif(state = 'failed', json_object('state', 'failed', 'reason', note),
                                     json_object('state', 'pending', 'due', 0))
    FROM shows WHERE state != 'idle';
ALTER TABLE shows DROP COLUMN state;
ALTER TABLE shows DROP COLUMN share;
ALTER TABLE shows DROP COLUMN note;
ALTER TABLE shows DROP COLUMN lease;
ALTER TABLE shows DROP COLUMN due;
ALTER TABLE shows DROP COLUMN attempts;
ALTER TABLE versions ADD COLUMN digest TEXT;
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, show TEXT NOT NULL, at INTEGER NOT NULL, who TEXT NOT NULL DEFAULT '',
    tab TEXT NOT NULL DEFAULT '', action TEXT NOT NULL, number INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX events_by_show ON events (show, id);
INSERT INTO events (show, at, action) SELECT id, strftime('%s') * 1000, 'upgraded' FROM shows;
CREATE TABLE changes (
    event INTEGER NOT NULL, key TEXT NOT NULL, part TEXT NOT NULL, before TEXT, summary TEXT,
    PRIMARY KEY (event, key, part)
)
"""

SCHEMA = Schema([_VERSION_1, _VERSION_2])
