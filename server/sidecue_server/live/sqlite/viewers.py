"""Viewers and their answers in SQLite."""

from collections.abc import AsyncGenerator, Sequence

from msgspec.json import decode

from sidecue_server.live import broker
from sidecue_server.live.broker import Admission, Alike, Exceptions, NewViewer, ViewerStore
from sidecue_server.live.lag import Lag
from sidecue_server.live.records import Answer, Leaders, ViewerRecord
from sidecue_server.live.sqlite.answers import COUNT, AnswerWriter, read_unpiled
from sidecue_server.live.sqlite.journal import Connection, Journal, as_json, batch

_VIEWER = """json_object('id', v.id, 'name', v.name, 'removed', json(iif(v.removed, 'true', 'false')),
    'score', v.score, 'lag', json(coalesce(v.lag, '[]')), 'team', v.team, 'answers', json((
    SELECT json_group_object(q.cue, json_array(a.choice, a.points)) FROM questions q
    CROSS JOIN answers a ON (a.session, a.cue, a.viewer) = (q.session, q.cue, v.id) WHERE q.session = v.session)))"""
_STANDING = """json((SELECT json_array(a.choice, a.points) FROM answers a
    WHERE (a.session, a.cue, a.viewer) = ({session}, {cue}, {viewer})))"""
_HAS_NAME = """EXISTS (SELECT 1 FROM viewers v INDEXED BY viewers_by_name
    WHERE v.session = {session} AND v.name = {name} COLLATE NOCASE AND v.id != {viewer})"""
_NEW = batch("uid", "capacity", "id", "name", "lag", "known", "came_back")
_CLASHES = f"""{_NEW} SELECT json_group_array(key) FROM batch WHERE iif(known,
    EXISTS (SELECT 1 FROM viewers v WHERE (v.session, v.id) = (batch.uid, batch.id)),
    {_HAS_NAME.format(session="batch.uid", name="batch.name", viewer="''")})"""
_ROOM = """SELECT json_group_object(uid, json_array(players, (
    SELECT coalesce(max(number) + 1, 0) FROM viewers WHERE session = uid
))) FROM sessions WHERE uid IN (SELECT value FROM json_each(?)) AND code NOT NULL"""
_LEADERS = """SELECT json_object('players', players, 'top', json((
    SELECT json_group_array(json_array(id, name, score)) FROM (
        SELECT id, name, score FROM viewers WHERE session = ?1 AND score > 0 ORDER BY score DESC, number LIMIT 10
)))) FROM sessions WHERE uid = ?1"""


class SqliteViewers(ViewerStore):
    _journal: Journal
    _answer_writer: AnswerWriter

    async def rename(self, uids: Sequence[str], viewer: str, name: str) -> bool:
        def rename(db: Connection) -> bool:
            taken = _HAS_NAME.format(session="?", name="?", viewer="?")
            if db.execute(f"SELECT {taken}", (uids[0], name, viewer)).fetchone()[0]:
                return False
            sql = "UPDATE viewers SET name = ? WHERE (session, id) = (?, ?) AND NOT removed"
            db.executemany(sql, [(name, uid, viewer) for uid in uids])
            return True

        return await self._journal.write(rename)

    async def answers(self, uid: str, cue: str, viewers: list[str]) -> list[Answer | None]:
        standing = _STANDING.format(session="?1", cue="?2", viewer="value")
        sql = f"SELECT json_group_array({standing}) FROM json_each(?3)"
        return decode(await self._with_answers(sql, uid, cue, as_json(viewers)), type=list[Answer | None])

    async def has_answers(self, uid: str, cue: str) -> bool:
        await self._answers.flush()
        return bool(await self._journal.value(f"SELECT {COUNT.format('?1, ?2')}", uid, cue))

    async def viewers(self, uid: str) -> AsyncGenerator[list[ViewerRecord], None]:
        some = f"SELECT * FROM viewers WHERE session = ? AND number > ? ORDER BY number LIMIT {broker.VIEWER_PAGE}"
        sql = f"SELECT json_array(max(number), json_group_array({_VIEWER})) FROM ({some}) v"
        last: int | None = -1
        while last is not None:
            last, page = decode(await self._with_answers(sql, uid, last), type=tuple[int | None, list[ViewerRecord]])
            yield [viewer for viewer in page if not viewer.removed]
            if len(page) < broker.VIEWER_PAGE:
                return

    async def leaders(self, uid: str) -> Leaders:
        return decode(await self._journal.value(_LEADERS, uid) or "{}", type=Leaders)

    async def _add_viewers(self, viewers: list[NewViewer]) -> list[Admission]:
        return await self._journal.write(lambda db: _admit(db, viewers))

    async def _find_viewers(self, viewers: list[tuple[str, str]]) -> list[ViewerRecord | None]:
        one = f"SELECT {_VIEWER} FROM viewers v WHERE (v.session, v.id) = (batch.uid, batch.viewer)"
        sql = batch("uid", "viewer") + f"SELECT json_group_array(json(({one}))) FROM batch"
        return decode(await self._with_answers(sql, as_json(viewers)), type=list[ViewerRecord | None])

    async def _set_lags(self, lags: list[tuple[str, str, Lag]]) -> list[None]:
        newest = {lag[:2]: lag for lag in lags}
        sql = "UPDATE viewers SET lag = batch.lag FROM batch WHERE (session, id) = (uid, viewer) AND NOT removed"
        await self._journal.change(batch("uid", "viewer", "lag") + sql, as_json(list(newest.values())))
        return [None] * len(lags)

    async def _add_answers(self, groups: list[Alike]) -> list[Exceptions]:
        return await self._journal.write(lambda db: self._answer_writer.add(db, groups))

    async def _with_answers(self, sql: str, *parameters: object) -> str:
        return str(await self._journal.read(lambda db: read_unpiled(db, sql, *parameters)))


def _admit(db: Connection, viewers: list[NewViewer]) -> list[Admission]:
    (room,) = db.execute(_ROOM, [as_json({viewer.uid for viewer in viewers})]).fetchone()
    sessions = decode(room, type=dict[str, list[int]])  # Each one's players, and its next viewer's number.
    clashes = set(decode(db.execute(_CLASHES, [as_json(viewers)]).fetchone()[0]))
    seen: set[tuple[str, str | bytes]] = set()
    admissions: list[Admission] = []
    rows = []
    for index, viewer in enumerate(viewers):
        session = sessions.get(viewer.uid)
        unique = viewer.uid, viewer.id if viewer.known else viewer.name.encode().lower()
        if index in clashes or unique in seen:
            admissions.append("joined" if viewer.known else "taken")
        elif session is None or session[0] >= viewer.capacity:
            admissions.append("full")
        else:
            admissions.append("joined")
            seen.add(unique)
            lag = viewer.lag if viewer.lag.seconds else None
            rows.append((viewer.uid, session[1], viewer.id, viewer.name, lag, viewer.returning))
            session[0] += 1
            session[1] += 1
    columns = "session", "number", "id", "name", "lag", "came_back"
    listed = ", ".join(columns)
    db.execute(f"{batch(*columns)} INSERT INTO viewers ({listed}) SELECT {listed} FROM batch", [as_json(rows)])
    counts = "UPDATE sessions SET players = json_extract(value, '$[0]') FROM json_each(?) WHERE uid = key"
    db.execute(counts, [as_json(sessions)])
    return admissions
