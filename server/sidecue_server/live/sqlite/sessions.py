"""Sessions in SQLite."""

import contextlib
import time

import msgspec
from msgspec.json import decode, encode

from sidecue_server.live import broker
from sidecue_server.live.broker import Report, SessionStore
from sidecue_server.live.records import Pulse, SessionRecord, UnavailableError
from sidecue_server.live.sqlite.answers import COUNT
from sidecue_server.live.sqlite.journal import Connection, Journal, as_json, batch, exists

_PURGED = {
    "filed": "name",
    "piles": "rowid",
    "answers": "cue, viewer",
    "questions": "cue",
    "viewers": "number",
    "teams": "id",
    "figures": "episode",
    "log": "seq",
    "audience": "at",
}
_PULSES = f"""SELECT json_group_array(json_object(
    'viewers', viewers,
    'answered', json((SELECT json_group_object(c.value, {COUNT.format("batch.uid, c.value")})
        FROM json_each(cues) c)),
    'players', coalesce((SELECT players FROM sessions s WHERE s.uid = batch.uid), 0),
    'arrivals', json((SELECT json_group_array(name) FROM (
        SELECT name FROM viewers WHERE session = batch.uid AND NOT removed ORDER BY number DESC LIMIT {broker.ARRIVALS}
    ))))) FROM batch"""


class SqliteSessions(SessionStore):
    _journal: Journal

    async def add_session(self, session: SessionRecord) -> bool:
        def add(db: Connection) -> bool:
            added = db.execute(
                "INSERT OR IGNORE INTO sessions (uid, code, show, active, record) SELECT ?1, ?2, ?3, ?4, ?5 "
                f"WHERE (?3 IS NULL OR ?3 IN (SELECT id FROM shows)) AND (?6 IS NULL OR {exists('?6')})",
                (session.uid, session.code.lower(), session.show, session.active, encode(session), series),
            ).rowcount
            if added:
                db.executemany("INSERT INTO filed VALUES (?, ?)", [(session.uid, name) for name in session.groups])
                db.execute("UPDATE sessions SET active = max(active, ?) WHERE uid = ?", (session.active, series))
            return added > 0

        series = session.series_uid
        return await self._journal.write(add)

    async def session(self, code: str) -> SessionRecord | None:
        return next(iter(await self._sessions("code = ?", code.lower())), None)

    async def sessions(self, before: float, limit: int, skip: int = 0) -> list[SessionRecord]:
        recent = "code NOT NULL AND active < ? ORDER BY active DESC LIMIT ? OFFSET ?"
        return await self._sessions(recent, before, limit, skip)

    async def group(self, name: str) -> list[SessionRecord]:
        return await self._sessions("uid IN (SELECT session FROM filed WHERE name = ?) AND code NOT NULL", name)

    async def delete_session(self, session: SessionRecord) -> None:
        await self._journal.change("UPDATE sessions SET code = NULL WHERE uid = ?", session.uid)
        await self._purge(session.uid)

    async def report(self, reports: list[Report]) -> list[Pulse]:
        rows, table, now = as_json(reports), batch("uid", "viewers", "cues", "series"), round(time.time() * 1000)

        def record(db: Connection) -> None:
            reported = "SELECT uid FROM batch UNION SELECT series FROM batch"
            db.execute(f"{table} UPDATE sessions SET active = max(active, ?2) WHERE uid IN ({reported})", (rows, now))
            db.execute(
                f"{table} INSERT OR REPLACE INTO audience SELECT uid, ?2, viewers FROM batch "
                f"WHERE {exists('batch.uid')}",
                (rows, now - now % broker.AUDIENCE_STEP_MS),
            )

        with contextlib.suppress(UnavailableError):  # The host still gets the counts.
            await self._journal.write(record)
        return decode(await self._journal.value(f"{table} {_PULSES}", rows), type=list[Pulse])

    async def audience(self, uid: str) -> list[tuple[int, int]]:
        sql = "SELECT json_group_array(json_array(at, viewers)) FROM audience WHERE session = ?"
        return sorted(decode(await self._journal.value(sql, uid), type=list[tuple[int, int]]))

    async def revoke(self, holders: list[str]) -> None:
        await self._journal.change("INSERT OR IGNORE INTO revoked SELECT value FROM json_each(?)", as_json(holders))

    async def revoked(self, holders: list[str]) -> list[str]:
        sql = "SELECT json_group_array(value) FROM json_each(?) WHERE value IN revoked"
        return decode(await self._journal.value(sql, as_json(holders)), type=list[str])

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
        await self._journal.scrub()
