"""Who changed what in a show, and what each change replaced.

An event has a row in `changes` for each part that it replaced, with the value from before. The state just after an
event is thus the present one, with each part that was changed later put back to the first of those values. All these
functions work inside their caller's transaction, so a change and its history are stored together or not at all.
"""

import sqlite3
from typing import Any, Literal

from msgspec import Struct
from msgspec.json import decode

from sidecue_server.studio.records import NAME, SHIFT, as_json, now

PAGE = 50
LISTED_CHANGES = 8
TYPING_MS = 60_000
"""For so long, one tab's changes to one cue are a single event."""

Action = Literal["created", "upgraded", "edited", "settings", "generated", "published", "restored"]
Part = Literal["edit", "made", "details", "files"]
Verb = Literal[
    "added", "removed", "reworded", "retimed", "accepted", "rejected", "open", "unfinished", "corrected", "shifted"
]

_WORDS = ("question", "title", "text", "speaker", "options", "explanation")
_MAX_WORDS = 400


class Summary(Struct):
    """What became of one entry, for people to read."""

    verb: Verb
    now: str
    was: str = ""


class Event(Struct):
    """`who` is empty for the operator's key. `number` is the version published, or the time of the state restored."""

    id: int
    at: int
    who: str
    action: Action
    number: int
    changes: list[Summary]
    more: int


def begin(db: sqlite3.Connection, show: str, who: str, action: Action, number: int = 0, tab: str = "") -> int:
    query = "INSERT INTO events (show, at, who, tab, action, number) VALUES (?, ?, ?, ?, ?, ?)"
    return db.execute(query, (show, now(), who, tab, action, number)).lastrowid or 0


def begin_edit(db: sqlite3.Connection, show: str, who: str, tab: str, keys: list[str]) -> int:
    """Typing goes on with the last event. Otherwise a sentence would be a dozen."""
    query = "SELECT id, at, who, tab FROM events WHERE show = ? ORDER BY id DESC LIMIT 1"
    for event, at, *author in db.execute(query, (show,)).fetchall():
        if tab and author == [who, tab] and now() - at < TYPING_MS and len(keys) == 1:
            changed = db.execute("SELECT key FROM changes WHERE event = ? LIMIT 2", (event,)).fetchall()
            if changed == [(keys[0],)]:
                return int(event)
    return begin(db, show, who, "edited", tab=tab)


def keep(db: sqlite3.Connection, event: int, key: str, part: Part, before: str | None) -> None:
    db.execute("INSERT OR IGNORE INTO changes VALUES (?, ?, ?, ?, NULL)", (event, key, part, before))


def keep_edit(
    db: sqlite3.Connection, event: int, key: str, made: str | None, before: str | None, after: str | None
) -> None:
    keep(db, event, key, "edit", before)
    where = "WHERE event = ? AND key = ? AND part = 'edit'"
    (first,) = db.execute(f"SELECT before FROM changes {where}", (event, key)).fetchone()
    summary = _summary(key, decode(first or made or "null"), decode(after or made or "null"))
    db.execute(f"UPDATE changes SET summary = ? {where}", (as_json(summary), event, key))


def events(db: sqlite3.Connection, show: str, before: int | None) -> list[Event]:
    """A page of events, the newest first."""
    query = "SELECT id, at, who, action, number FROM events WHERE show = ? AND id < ? ORDER BY id DESC LIMIT ?"
    found = []
    for id, at, who, action, number in db.execute(query, (show, before or 2**62, PAGE)).fetchall():
        rows = db.execute(
            "SELECT summary, count(*) OVER () FROM changes WHERE event = ? AND summary NOT NULL LIMIT ?",
            (id, LISTED_CHANGES),
        ).fetchall()
        changes = [decode(summary, type=Summary) for summary, _ in rows]
        found.append(Event(id, at, who, action, number, changes, rows[0][1] - len(rows) if rows else 0))
    return found


def state_after(db: sqlite3.Connection, show: str, event: int) -> dict[tuple[str, Part], str | None]:
    """What each part that has been changed since held just after an event."""
    rows = db.execute(
        "SELECT key, part, before, min(event) FROM changes JOIN events ON id = event "
        "WHERE show = ? AND id > ? GROUP BY key, part",
        (show, event),
    )
    return {(key, part): before for key, part, before, _ in rows}


def erase(db: sqlite3.Connection, show: str) -> None:
    db.execute("DELETE FROM changes WHERE event IN (SELECT id FROM events WHERE show = ?)", (show,))
    db.execute("DELETE FROM events WHERE show = ?", (show,))


def _summary(key: str, before: Any, after: Any) -> Summary:
    if key == SHIFT:
        return Summary("shifted", f"{after or 0:+g} s")
    if key.startswith(NAME):
        meant = (after["name"] or after["to"] or "–") if after else None
        name = (after or before or {}).get("was", "")
        return Summary("corrected", f"{name} → {meant or name}")
    if not after:
        return Summary("removed", _words(before["body"]) if before else "")
    words, verdict = _words(after["body"]), after.get("verdict", "open")
    if not before:
        return Summary("unfinished" if verdict == "unfinished" else "added", words)
    if before["body"] != after["body"]:
        was = _words(before["body"])
        return Summary("unfinished" if verdict == "unfinished" else "reworded", words, was * (was != words))
    is_retimed = (before["start"], before["end"]) != (after["start"], after["end"])
    return Summary("retimed" if is_retimed and before.get("verdict", "open") == verdict else verdict, words)


def _words(body: dict[str, Any]) -> str:
    parts = (body.get(name) for name in _WORDS)
    words = " · ".join(" / ".join(map(str, part)) if isinstance(part, list) else str(part) for part in parts if part)
    return words if len(words) <= _MAX_WORDS else words[: _MAX_WORDS - 1] + "…"
