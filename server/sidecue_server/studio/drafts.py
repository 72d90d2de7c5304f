"""A show's draft: an entry for each cue, each corrected entity, and the shift of all times.

An entry has what was `made` by the generator and the operator's `edit`, which wins. Each writes only its own half.
`stamp` says which edit an entry holds, and whoever replaces it must name that stamp, so no edit is lost unseen.
`changed` is the draft's revision when either half last changed, so an editor can ask for what it lacks.
"""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Literal

import msgspec
from msgspec import Raw, Struct
from msgspec.json import decode, encode

from sidecue_core.cues import QUESTION_KINDS, Cue, validate_cue
from sidecue_core.database import Database, marks
from sidecue_core.errors import SidecueError
from sidecue_core.track import MAX_CUE_BYTES, MAX_CUES
from sidecue_server.live import RefusedError
from sidecue_server.studio import history
from sidecue_server.studio.jobs import enqueue
from sidecue_server.studio.records import CUE, NAME, SHIFT, Correction, Edit, Shift, Timed, Verdict, as_json, moved
from sidecue_server.studio.strings import _

MAX_KEY_LENGTH = 1100
SUGGESTIONS = 12
ON_AIR: tuple[Verdict, ...] = ("open", "accepted")

_SHOWN = "(edit NOT NULL OR state = 'open')"
_ENTRIES = f"SELECT key, stamp, spare, iif({_SHOWN}, made, NULL), edit FROM entries WHERE show = ?"


class Entry(Struct):
    """A spare is a cue that found no room. Unless it is edited, it is only ever a suggestion."""

    key: str
    stamp: int
    spare: bool
    made: Raw
    edit: Raw


class Change(Struct):
    """An edit of null gives the entry back to the generator."""

    key: str
    stamp: int
    edit: Raw


class _Unfinished(Struct):
    """The little that the editor needs of a cue in order to show its form."""

    v: Literal[1]
    kind: str
    question: str = ""
    options: list[str] = []
    facts: list[dict[str, str]] = []


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def entries(self, show: str, since: int | None = None) -> tuple[int, list[Entry]]:
        """The revision, with all that the editor shows, or with what has changed since an earlier revision."""
        with self._database.transaction() as db:
            if since is None:
                rows = db.execute(f"{_ENTRIES} AND {_SHOWN}", (show,))
            else:
                rows = db.execute(f"{_ENTRIES} AND changed > ?", (show, since))
            return _revision(db, show), [_entry(row) for row in rows]

    def suggestions(self, show: str, near: float, kind: str | None) -> list[Entry]:
        """The spares nearest to a time. Any question can stand in for another, whatever its kind."""
        kinds = list(QUESTION_KINDS) if kind in QUESTION_KINDS else [kind]
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT key, stamp, spare, made, edit FROM entries WHERE show = :show AND state = 'spare' "
                "AND (:kind IS NULL OR json_extract(made, '$.body.kind') IN (SELECT value FROM json_each(:kinds))) "
                "ORDER BY abs(json_extract(made, '$.start') - :near) LIMIT :most",
                {"show": show, "kind": kind, "kinds": as_json(kinds), "near": near, "most": SUGGESTIONS},
            )
            return [_entry(row) for row in rows]

    def apply(
        self, show: str, changes: list[Change], who: str = "", tab: str = ""
    ) -> tuple[dict[str, int], list[Entry]]:
        """The new stamps. But if any entry was edited by someone else, nothing is stored, and those come back."""
        edits = {change.key: _checked(change) for change in changes}
        with self._database.transaction(write=True) as db:
            revision, stamps, conflicts, replaced = _revision(db, show) + 1, {}, [], []
            for change in changes:
                row = db.execute(f"{_ENTRIES} AND key = ?", (show, change.key)).fetchone()
                stamp, edit = (row[1], row[4]) if row else (0, None)
                if edit == edits[change.key]:  # Also a request that is repeated because its reply was lost.
                    stamps[change.key] = stamp
                elif stamp == change.stamp:
                    replaced.append(change.key)
                else:
                    conflicts.append(_entry(row or (change.key, 0, False, None, None)))
            if conflicts:
                return {}, conflicts
            if replaced:
                event = history.begin_edit(db, show, who, tab, replaced)
                stamps |= {key: store_edit(db, show, key, edits[key], revision, event) for key in replaced}
                _finish(db, show, revision)
            return stamps, []

    def add(self, show: str, cue: Cue, who: str) -> None:
        validate_cue(cue)
        with self._database.transaction(write=True) as db:
            revision, key, own = _revision(db, show) + 1, CUE + cue.id, moved(cue, -_shift(db, show))
            if db.execute(f"{_ENTRIES} AND key = ? AND {_SHOWN}", (show, key)).fetchone():
                raise RefusedError("taken", "the show has that cue already")
            edit = _checked(Change(key, 0, Raw(encode(Edit(own.start, own.end, own.body, "open")))))
            store_edit(db, show, key, edit, revision, history.begin(db, show, who, "edited"))
            _finish(db, show, revision)

    def cues(self, show: str, states: Collection[Verdict] = ON_AIR) -> list[Cue]:
        """In order, and timed as in the video."""
        with self._database.transaction() as db:
            shift = _shift(db, show)
            rows = db.execute(
                f"SELECT key, coalesce(edit, made) FROM entries WHERE show = ? AND state IN ({marks(len(states))})",
                (show, *states),
            ).fetchall()
        cues = (aired(key, decode(cue, type=Timed), shift) for key, cue in rows)
        return sorted((cue for cue in cues if cue.end > 0), key=lambda cue: (cue.start, cue.id))

    def shift(self, show: str) -> float:
        with self._database.transaction() as db:
            return _shift(db, show)

    def corrections(self, show: str) -> dict[str, str | None]:
        with self._database.transaction() as db:
            rows = db.execute(
                "SELECT key, edit FROM entries WHERE show = ? AND key GLOB ? AND edit NOT NULL", (show, f"{NAME}*")
            )
            return {key.removeprefix(NAME): decode(edit, type=Correction).to for key, edit in rows}

    def counts(self) -> dict[str, Counter[str]]:
        """For each show, its cues by state."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        with self._database.transaction() as db:
            for show, state, count in db.execute("SELECT show, state, count(*) FROM entries GROUP BY show, state"):
                counts[show][state] = count
        return counts


def aired(key: str, timed: Timed, shift: float) -> Cue:
    """An entry's cue, timed as in the video. What the shift puts before the start is cut off."""
    cue = moved(Cue(key.removeprefix(CUE), timed.start, timed.end, timed.body), shift)
    return Cue(cue.id, max(cue.start, 0), cue.end, cue.body)


def store_edit(db: sqlite3.Connection, show: str, key: str, edit: str | None, revision: int, event: int) -> int:
    """The one way in which an edit is replaced, so the history misses none. Returns the new stamp."""
    found = db.execute("SELECT made, edit FROM entries WHERE show = ? AND key = ?", (show, key)).fetchone()
    (made, before), stamp = found or (None, None), revision if edit else 0
    history.keep_edit(db, event, key, made, before, edit)
    db.execute(
        "INSERT INTO entries (show, key, changed, stamp, edit) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET changed = excluded.changed, stamp = excluded.stamp, edit = excluded.edit",
        (show, key, revision, stamp, edit),
    )
    if key.startswith(NAME):
        _correct(db, show, key, before, edit)
    return stamp


def reject_edited(db: sqlite3.Connection, show: str, revision: int, event: int) -> None:
    """Reject every cue that the operator has touched and that could air."""
    query = "SELECT key, edit FROM entries WHERE show = ? AND edit NOT NULL AND state IN ('open', 'accepted')"
    for key, edit in db.execute(query, (show,)).fetchall():
        rejected = msgspec.structs.replace(decode(edit, type=Edit), verdict="rejected")
        store_edit(db, show, key, as_json(rejected), revision, event)


def unknown_show() -> RefusedError:
    return RefusedError("unknown_show", _("there is no such show; it may have been deleted"))


def _checked(change: Change) -> str | None:
    """The edit in the one form that is stored, so that equal edits are equal text."""
    key = change.key
    try:
        if bytes(change.edit) == b"null" and len(key) <= MAX_KEY_LENGTH:
            return None
        if key == SHIFT:
            return as_json(round(decode(change.edit, type=Shift), 3))
        if key.startswith(NAME) and len(key) <= MAX_KEY_LENGTH:
            return as_json(decode(change.edit, type=Correction))
        if not key.startswith(CUE):
            raise SidecueError("expected a cue, a name or the shift")
        if len(change.edit) > MAX_CUE_BYTES:
            raise SidecueError(f"the cue is larger than the limit of {MAX_CUE_BYTES // 1024} KiB")
        edit = decode(change.edit, type=Edit)
        edit = msgspec.structs.replace(edit, start=round(edit.start, 3), end=round(edit.end, 3))
        body = edit.body
        if edit.verdict not in ON_AIR:
            msgspec.convert(body, _Unfinished)
            body = body | {"kind": "unfinished"}  # Of a kind that it does not know, the format checks only the limits.
        elif edit.unplaced:
            raise SidecueError("the cue has no start yet")
        validate_cue(Cue(key.removeprefix(CUE), 0, max(edit.end - edit.start, 0), body))
        return as_json(edit)
    except (msgspec.MsgspecError, UnicodeError, RecursionError, SidecueError) as error:
        raise SidecueError(str(error)[:300], place=key[:60].replace(":", " ", 1)) from error


def _correct(db: sqlite3.Connection, show: str, key: str, before: str | None, after: str | None) -> None:
    if after and decode(after, type=Correction).keep:
        db.execute("REPLACE INTO corrections VALUES (?, ?)", (key, after))
    elif before and decode(before, type=Correction).keep:
        db.execute("DELETE FROM corrections WHERE key = ? AND edit = ?", (key, before))
    enqueue(db, show)


def _finish(db: sqlite3.Connection, show: str, revision: int) -> None:
    query = "SELECT count(*) FROM entries WHERE show = ? AND state IN ('open', 'accepted')"
    if db.execute(query, (show,)).fetchone()[0] >= MAX_CUES:
        raise SidecueError(f"a show holds fewer than {MAX_CUES:,} cues")
    db.execute("UPDATE shows SET revision = ? WHERE id = ?", (revision, show))


def _revision(db: sqlite3.Connection, show: str) -> int:
    if row := db.execute("SELECT revision FROM shows WHERE id = ?", (show,)).fetchone():
        return int(row[0])
    raise unknown_show()


def _shift(db: sqlite3.Connection, show: str) -> float:
    row = db.execute("SELECT edit FROM entries WHERE show = ? AND key = ?", (show, SHIFT)).fetchone()
    return float(row[0]) if row and row[0] else 0.0


def _entry(row: tuple[str, int, int, str | None, str | None]) -> Entry:
    key, stamp, spare, made, edit = row
    return Entry(key, stamp, bool(spare), Raw(made or "null"), Raw(edit or "null"))
