"""Sessions in one SQLite file, for one process."""

import contextlib
from collections import Counter
from pathlib import Path

import msgspec
from msgspec.json import decode, encode

from sidecue_server.live import broker
from sidecue_server.live.broker import Broker, Follower, NewAnswer, NewViewer, Part, Report
from sidecue_server.live.events import Entry, Event, Removed, Settled, read_entry
from sidecue_server.live.journal import Database, Journal, as_json, batch
from sidecue_server.live.records import Answer, Pulse, SessionRecord, Show, UnavailableError, ViewerRecord

_VIEWER = """json_object('id', v.id, 'name', v.name, 'removed', json(iif(v.removed, 'true', 'false')), 'answers', json((
    SELECT json_group_object(q.cue, json_array(a.choice, a.points)) FROM questions q
    CROSS JOIN answers a ON (a.session, a.cue, a.viewer) = (q.session, q.cue, v.id) WHERE q.session = v.session)))"""
_STANDING = """json((SELECT json_array(a.choice, a.points) FROM answers a
    WHERE (a.session, a.cue, a.viewer) = ({session}, {cue}, {viewer})))"""
_STANDINGS = """SELECT json_object(
    'counts', json((SELECT json_group_object(CAST(choice AS TEXT), n) FROM (
        SELECT choice, count(*) AS n FROM answers WHERE session = ?1 AND cue = ?2 GROUP BY choice))),
    'histogram', json((SELECT json_group_object(CAST(score AS TEXT), n) FROM (
        SELECT score, count(*) AS n FROM viewers WHERE session = ?1 AND score > 0 GROUP BY score))),
    'top', json((SELECT json_group_object(id, json_array(name, score)) FROM (
        SELECT id, name, score FROM viewers WHERE session = ?1 AND score > 0 ORDER BY score DESC, number LIMIT 10))))"""
_EXISTS = "EXISTS (SELECT 1 FROM sessions s WHERE s.uid = {} AND s.code NOT NULL)"
_PURGED = {"answers": "cue, viewer", "questions": "cue", "viewers": "number", "log": "seq", "audience": "at"}


class SqliteBroker(Broker):
    """Opens the file at once, and raises SidecueError if it cannot."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._journal = Journal(path)
        self._earlier_runs: dict[str, int] = {}

    async def start(self) -> None:
        self._earlier_runs = dict(await self._journal.read(lambda db: db.execute("SELECT * FROM nodes").fetchall()))
        with contextlib.suppress(UnavailableError):
            await self._journal.change("DELETE FROM nodes WHERE seen < ?", self.now() - broker.NODE_MEMORY_MS)
            while uid := await self._journal.value("SELECT uid FROM sessions WHERE code IS NULL"):
                await self._purge(uid)

    async def stop(self) -> None:
        await self._journal.close()

    async def beat(self, playing: bool) -> None:
        if playing or self._journal.unwritten:
            with contextlib.suppress(UnavailableError):  # With a full disk, the show still goes on.
                await self._journal.change("INSERT OR REPLACE INTO nodes VALUES (?, ?)", self.node, round(self.now()))

    def lost_at(self, node: str, known_at: float) -> float | None:
        return self._earlier_runs.get(node, known_at)

    async def add_show(self, show: Show, parts: dict[Part, bytes]) -> None:
        def add(db: Database) -> None:
            db.execute("INSERT INTO shows VALUES (?, ?)", (show.id, encode(show)))
            db.executemany("INSERT INTO parts VALUES (?, ?, ?)", [(show.id, *part) for part in parts.items()])

        await self._journal.write(add)

    async def update_show(self, show: Show) -> None:
        await self._journal.change("UPDATE shows SET record = ? WHERE id = ?", encode(show), show.id)

    async def show(self, show: str) -> Show | None:
        record = await self._journal.value("SELECT record FROM shows WHERE id = ?", show)
        return decode(record, type=Show) if record else None

    async def show_part(self, show: str, part: Part) -> bytes | None:
        data: bytes | None = await self._journal.value("SELECT data FROM parts WHERE (show, part) = (?, ?)", show, part)
        return data

    async def shows(self) -> list[Show]:
        records = await self._journal.value("SELECT json_group_array(json(CAST(record AS TEXT))) FROM shows")
        return decode(records, type=list[Show])

    async def delete_show(self, show: str) -> bool:
        def delete(db: Database) -> bool:
            if db.execute("SELECT 1 FROM sessions WHERE show = ?", [show]).fetchone():
                return False
            db.execute("DELETE FROM shows WHERE id = ?", [show])
            db.execute("DELETE FROM parts WHERE show = ?", [show])
            return True

        return await self._journal.write(delete)

    async def add_session(self, session: SessionRecord) -> bool:
        return await self._journal.change(
            "INSERT OR IGNORE INTO sessions SELECT ?1, ?2, ?3, ?4, ?5 WHERE ?3 IS NULL OR ?3 IN (SELECT id FROM shows)",
            *(session.uid, session.code.lower(), session.show, session.active, encode(session)),
        )

    async def session(self, code: str) -> SessionRecord | None:
        return next(iter(await self._sessions("code = ?", code.lower())), None)

    async def sessions(self, before: float, limit: int, skip: int = 0) -> list[SessionRecord]:
        recent = "code NOT NULL AND active < ? ORDER BY active DESC LIMIT ? OFFSET ?"
        return await self._sessions(recent, before, limit, skip)

    async def delete_session(self, session: SessionRecord) -> None:
        await self._journal.change("UPDATE sessions SET code = NULL WHERE uid = ?", session.uid)
        await self._purge(session.uid)

    async def read(self, uid: str, after: int) -> list[Entry]:
        def read(db: Database) -> list[Entry]:
            (stored,) = db.execute(
                "SELECT json_group_array(json_object('seq', seq, 'event', json(CAST(event AS TEXT)), 'standings', "
                "json(standings))) FROM (SELECT * FROM log WHERE session = ? AND seq > ? ORDER BY seq LIMIT ?)",
                (uid, after, broker.LOG_PAGE),
            ).fetchone()
            unwritten = [row for row in self._journal.unwritten.copy() if row[0] == uid and row[1] > after]
            return decode(stored, type=list[Entry]) + [read_entry(seq, event, None) for _, seq, event in unwritten]

        return (await self._journal.read(read))[: broker.LOG_PAGE]

    async def follow(self, uid: str, follower: Follower | None) -> None:
        """There are no other nodes to hear from."""

    async def rename(self, uid: str, viewer: str, name: str) -> None:
        await self._journal.change("UPDATE viewers SET name = ? WHERE (session, id) = (?, ?)", name, uid, viewer)

    async def answers(self, uid: str, cue: str, viewers: list[str]) -> list[Answer | None]:
        standing = _STANDING.format(session="?1", cue="?2", viewer="value")
        sql = f"SELECT json_group_array({standing}) FROM json_each(?3)"
        return decode(await self._journal.value(sql, uid, cue, as_json(viewers)), type=list[Answer | None])

    async def viewers(self, uid: str, offset: int) -> list[ViewerRecord]:
        sql = f"SELECT json_group_array({_VIEWER}) FROM viewers v WHERE session = ?1 AND number BETWEEN ?2 AND ?3"
        page = await self._journal.value(sql, uid, offset, offset + broker.VIEWER_PAGE - 1)
        return decode(page, type=list[ViewerRecord])

    async def report(self, reports: list[Report]) -> list[Pulse]:
        rows, table, now = as_json(reports), batch("uid", "viewers", "cues"), round(self.now())

        def record(db: Database) -> None:
            db.execute(f"{table} UPDATE sessions SET active = ?2 WHERE uid IN (SELECT uid FROM batch)", (rows, now))
            db.execute(
                f"{table} INSERT OR REPLACE INTO audience SELECT uid, ?2, viewers FROM batch "
                f"WHERE {_EXISTS.format('batch.uid')}",
                (rows, now - now % broker.AUDIENCE_STEP_MS),
            )

        with contextlib.suppress(UnavailableError):  # The host still gets the counts.
            await self._journal.write(record)
        pulses = await self._journal.value(
            f"""{table} SELECT json_group_array(json_object('viewers', viewers, 'answered', json((
                SELECT json_group_object(c.value, (SELECT count(*) FROM answers WHERE (session, cue) = (uid, c.value)))
                FROM json_each(cues) c)))) FROM batch""",
            rows,
        )
        return decode(pulses, type=list[Pulse])

    async def audience(self, uid: str) -> list[tuple[int, int]]:
        sql = "SELECT json_group_array(json_array(at, viewers)) FROM audience WHERE session = ?"
        return sorted(decode(await self._journal.value(sql, uid), type=list[tuple[int, int]]))

    async def _append(self, uid: str, seq: int, event: Event) -> Entry | None:
        data = encode(event)
        if not isinstance(event, Settled | Removed):
            self._journal.write_behind((uid, seq, data))
            return Entry(seq, event)

        def append(db: Database) -> str:
            standings = _rescore(db, uid, event)
            sql = f"INSERT OR REPLACE INTO log SELECT ?1, ?2, ?3, ?4 WHERE {_EXISTS.format('?1')}"
            db.execute(sql, (uid, seq, data, standings))
            return standings

        return read_entry(seq, data, await self._journal.write(append))

    async def _add_viewers(self, viewers: list[NewViewer]) -> list[bool]:
        def add(db: Database) -> list[bool]:
            (counts,) = db.execute(
                "SELECT json_group_object(value, (SELECT coalesce(max(number) + 1, 0) FROM viewers "
                f"WHERE session = value)) FROM json_each(?) WHERE {_EXISTS.format('value')}",
                [as_json({viewer[0] for viewer in viewers})],
            ).fetchone()
            joined = Counter(decode(counts, type=dict[str, int]))
            rows, admitted = [], []
            for uid, viewer, name, capacity in viewers:
                admitted.append(uid in joined and joined[uid] < capacity)
                if admitted[-1]:
                    rows.append((uid, joined[uid], viewer, name))
                    joined[uid] += 1
            sql = "INSERT INTO viewers (session, number, id, name) SELECT uid, number, id, name FROM batch"
            db.execute(batch("uid", "number", "id", "name") + sql, [as_json(rows)])
            return admitted

        return await self._journal.write(add)

    async def _find_viewers(self, viewers: list[tuple[str, str]]) -> list[ViewerRecord | None]:
        one = f"SELECT {_VIEWER} FROM viewers v WHERE (v.session, v.id) = (batch.uid, batch.viewer)"
        sql = batch("uid", "viewer") + f"SELECT json_group_array(json(({one}))) FROM batch"
        return decode(await self._journal.value(sql, as_json(viewers)), type=list[ViewerRecord | None])

    async def _add_answers(self, answers: list[NewAnswer]) -> list[Answer | None]:
        rows, table = [as_json(answers)], batch("uid", "cue", "viewer", "choice", "points")
        questions = [as_json({answer[:2] for answer in answers})]

        def add(db: Database) -> str:
            sql = f"INSERT OR IGNORE INTO questions SELECT uid, cue, 0 FROM batch WHERE {_EXISTS.format('batch.uid')}"
            db.execute(batch("uid", "cue") + sql, questions)
            db.execute(
                f"{table} INSERT OR IGNORE INTO answers SELECT uid, batch.cue, viewer, choice, points FROM batch "
                "CROSS JOIN questions q ON (q.session, q.cue) = (uid, batch.cue) WHERE NOT q.settled",
                rows,
            )
            standing = _STANDING.format(session="batch.uid", cue="batch.cue", viewer="batch.viewer")
            return str(db.execute(f"{table} SELECT json_group_array({standing}) FROM batch", rows).fetchone()[0])

        return decode(await self._journal.write(add), type=list[Answer | None])

    async def _sessions(self, where: str, *parameters: object) -> list[SessionRecord]:
        rows = await self._journal.value(
            "SELECT json_group_array(json_array(json(CAST(record AS TEXT)), active)) "
            f"FROM (SELECT record, active FROM sessions WHERE {where})",
            *parameters,
        )
        found = decode(rows, type=list[tuple[SessionRecord, int]])
        return [msgspec.structs.replace(record, active=active) for record, active in found]

    async def _purge(self, uid: str) -> None:
        """Delete in small steps, so that other sessions' answers are stored in between."""
        for table, key in _PURGED.items():
            some = f"SELECT session, {key} FROM {table} WHERE session = ? LIMIT 5000"
            while await self._journal.change(f"DELETE FROM {table} WHERE (session, {key}) IN ({some})", uid):
                pass
        await self._journal.change("DELETE FROM sessions WHERE uid = ?", uid)
        await self._journal.value("PRAGMA wal_checkpoint(TRUNCATE)")


def _rescore(db: Database, uid: str, event: Settled | Removed) -> str:
    if isinstance(event, Removed):
        db.execute("UPDATE viewers SET removed = 1, score = 0 WHERE (session, id) = (?, ?)", (uid, event.viewer))
        return str(db.execute(_STANDINGS, (uid, None)).fetchone()[0])
    db.execute(f"INSERT OR REPLACE INTO questions SELECT ?1, ?2, 1 WHERE {_EXISTS.format('?1')}", (uid, event.cue))
    db.execute(
        "UPDATE viewers SET score = score + ?3 * a.points FROM answers a WHERE (a.session, a.cue) = (?1, ?2) "
        "AND ?3 * a.points != 0 AND (viewers.session, viewers.id) = (?1, a.viewer) AND NOT viewers.removed",
        (uid, event.cue, event.sign),
    )
    return str(db.execute(_STANDINGS, (uid, event.cue)).fetchone()[0])
