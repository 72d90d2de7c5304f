"""The queue of shows to generate, and what generating leaves behind. `sidecue_core.leases` has the rules."""

import sqlite3
import time
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate

from msgspec import Raw, Struct
from msgspec.json import decode, encode

from sidecue_analysis.transcript import Caption
from sidecue_core.cues import Cue
from sidecue_core.database import Database
from sidecue_core.leases import Job
from sidecue_server.studio.records import CUE, Timed

LEASE_SECONDS = 8
MAX_ATTEMPTS = 3
_JOB = "state, due, attempts, lease"


class Findings(Struct):
    """`unknown` has the name, type and count of each name that the knowledge lacks."""

    language: str = "en"
    seconds: float = 0
    notes: list[str] = []
    unknown: list[tuple[str, str, int]] = []


@dataclass(frozen=True)
class Outcome:
    cues: list[Cue]
    spares: list[Cue]
    findings: Findings
    transcript: object
    captions: list[Caption]


def enqueue(db: sqlite3.Connection, show: str) -> None:
    """A run that is under way loses its lease, since it began from older files or corrections."""
    db.execute(
        "UPDATE shows SET state = 'queued', share = 0, note = '', lease = NULL, attempts = 0, due = ? WHERE id = ?",
        (time.time(), show),
    )


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def enqueue(self, show: str) -> None:
        with self._database.transaction(write=True) as db:
            enqueue(db, show)

    def claim(self) -> tuple[str, str] | None:
        """The show that has waited longest, and the lease on it."""
        waiting = f"SELECT id, {_JOB} FROM shows WHERE state IN ('queued', 'running') ORDER BY due"
        with self._database.transaction(write=True) as db:
            for show, *columns in db.execute(waiting).fetchall():
                job = _job(*columns)
                if job.take("", time.time(), LEASE_SECONDS, MAX_ATTEMPTS):
                    _store(db, show, job, "Starting")
                    return show, job.token
                if job.state == "failed":
                    _store(db, show, job, f"the worker died {MAX_ATTEMPTS} times while it was at this show")
        return None

    def renew(self, lease: str) -> bool:
        return self._change(lease, lambda job: job.renew(time.time(), LEASE_SECONDS), None)

    def report(self, lease: str, share: float, note: str) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("UPDATE shows SET share = ?, note = ? WHERE lease = ?", (share, note, lease))

    def release(self, lease: str) -> None:
        self._change(lease, lambda job: job.release(0), "")

    def fail(self, lease: str, cause: str) -> None:
        self._change(lease, lambda job: job.fail(cause, time.time(), retry=False), cause)

    def finish(self, lease: str, outcome: Outcome) -> None:
        """Replace all that was generated, and nothing that was edited."""
        analysis = [encode(part).decode() for part in (outcome.findings, outcome.transcript, outcome.captions)]
        made = {CUE + cue.id: _as_made(cue) for cue in (*outcome.spares, *outcome.cues)}
        with self._database.transaction(write=True) as db:
            if row := db.execute("SELECT id, revision + 1 FROM shows WHERE lease = ?", (lease,)).fetchone():
                show, revision = row
                changed = _merge(db, show, revision, made, outcome.cues)
                db.execute("REPLACE INTO analyses VALUES (?, ?, ?, ?)", (show, *analysis))
                db.execute(
                    "UPDATE shows SET state = 'idle', note = '', lease = NULL, analysed = analysed + 1, "
                    "revision = revision + ? WHERE id = ?",
                    (changed, show),
                )

    def findings(self, show: str) -> Findings:
        return decode(self._analysis(show, "findings") or "{}", type=Findings)

    def transcript(self, show: str) -> Raw:
        return Raw(self._analysis(show, "lines") or "null")

    def captions(self, show: str) -> list[Caption]:
        return decode(self._analysis(show, "captions") or "[]", type=list[Caption])

    def _analysis(self, show: str, part: str) -> str | None:
        with self._database.transaction() as db:
            return next((text for (text,) in db.execute(f"SELECT {part} FROM analyses WHERE show = ?", (show,))), None)

    def _change(self, lease: str, change: Callable[[Job], None], note: str | None) -> bool:
        with self._database.transaction(write=True) as db:
            if row := db.execute(f"SELECT id, {_JOB} FROM shows WHERE lease = ?", (lease,)).fetchone():
                change(job := _job(*row[1:]))
                _store(db, row[0], job, note)
            return row is not None


def _job(state: str, due: float, attempts: int, lease: str | None) -> Job:
    return Job("running", due, attempts, lease or "") if state == "running" else Job("pending", 0, attempts)


def _store(db: sqlite3.Connection, show: str, job: Job, note: str | None) -> None:
    """A new `note` starts the progress afresh."""
    state = "queued" if job.state == "pending" else job.state
    values = (state, job.due or 0, job.attempts, job.token or None, show)
    db.execute(f"UPDATE shows SET ({_JOB}) = (?, ?, ?, ?) WHERE id = ?", values)
    if note is not None:
        db.execute("UPDATE shows SET share = 0, note = ? WHERE id = ?", (note, show))


def _merge(db: sqlite3.Connection, show: str, revision: int, made: dict[str, str], aired: list[Cue]) -> bool:
    """A cue that newly lands on one of the operator's becomes a suggestion. Returns whether anything changed."""
    rows = db.execute("SELECT key, made, spare FROM entries WHERE show = ? AND made NOT NULL", (show,))
    before = {key: (text, bool(spare)) for key, text, spare in rows}
    edits = db.execute(
        "SELECT key, edit FROM entries WHERE show = ? AND edit NOT NULL AND state IN ('open', 'accepted')", (show,)
    )
    kept = {key: decode(edit, type=Timed) for key, edit in edits}
    collides = _collider(kept.values())
    after: dict[str, tuple[str | None, bool]] = dict.fromkeys(before, (None, False))
    after |= {key: (text, True) for key, text in made.items()}
    for cue in aired:
        key = CUE + cue.id
        if key in kept or before.get(key) == (made[key], False) or not collides(cue):
            after[key] = made[key], False
    changes = [(show, key, revision, *now) for key, now in after.items() if now != before.get(key)]
    db.executemany(
        "INSERT INTO entries (show, key, changed, made, spare) VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET changed = excluded.changed, made = excluded.made, spare = excluded.spare",
        changes,
    )
    return bool(changes)


def _collider(kept: Iterable[Timed]) -> Callable[[Cue], bool]:
    spans = sorted((one.start, one.end) for one in kept)
    reach = list(accumulate((end for _, end in spans), max))

    def collides(cue: Cue) -> bool:
        earlier = bisect_left(spans, cue.end, key=lambda span: span[0])
        return earlier > 0 and reach[earlier - 1] > cue.start

    return collides


def _as_made(cue: Cue) -> str:
    return encode(Timed(cue.start, cue.end, cue.body)).decode()
