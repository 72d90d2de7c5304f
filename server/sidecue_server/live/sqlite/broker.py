"""The SQLite broker: its stores, its log, and its memory of earlier runs."""

import contextlib
from pathlib import Path

from msgspec.json import decode, encode

from sidecue_server.live import broker
from sidecue_server.live.broker import Broker, Erasure, Follower
from sidecue_server.live.events import Entry, Event, Settled, can_run_ahead, read_entry
from sidecue_server.live.records import SessionRecord, UnavailableError
from sidecue_server.live.sqlite import scores
from sidecue_server.live.sqlite.answers import AnswerWriter, unpile
from sidecue_server.live.sqlite.journal import Connection, Journal, exists
from sidecue_server.live.sqlite.schema import SCHEMA
from sidecue_server.live.sqlite.seasons import SqliteSeasons
from sidecue_server.live.sqlite.sessions import SqliteSessions
from sidecue_server.live.sqlite.shows import SqliteShows
from sidecue_server.live.sqlite.viewers import SqliteViewers


class SqliteBroker(SqliteShows, SqliteSessions, SqliteViewers, SqliteSeasons, Broker):
    """Opens the file at once, and raises SidecueError if it cannot."""

    def __init__(self, path: Path) -> None:
        Broker.__init__(self)
        self._journal = Journal(path, SCHEMA)
        self._answer_writer = AnswerWriter()
        self._earlier_runs: dict[str, int] = {}

    @property
    def failing(self) -> bool:
        return self._journal.failing

    async def start(self) -> None:
        self._earlier_runs = dict(await self._journal.read(lambda db: db.execute("SELECT * FROM nodes").fetchall()))
        with contextlib.suppress(UnavailableError):
            await self._journal.change("DELETE FROM nodes WHERE seen < ?", self.now() - broker.NODE_MEMORY_MS)
            while uid := await self._journal.value("SELECT uid FROM sessions WHERE code IS NULL"):
                await self._purge(uid)

    async def stop(self) -> None:
        await self._journal.close()

    async def beat(self, playing: bool) -> None:
        if playing or self._journal.unwritten or self._journal.failing:
            with contextlib.suppress(UnavailableError):  # With a full disk, the show still goes on.
                await self._journal.change("INSERT OR REPLACE INTO nodes VALUES (?, ?)", self.node, round(self.now()))

    def lost_at(self, node: str, known_at: float) -> float | None:
        return self._earlier_runs.get(node, known_at)

    async def append(self, session: SessionRecord, seq: int, event: Event, out: Erasure | None = None) -> Entry | None:
        data = encode(event)
        if can_run_ahead(event):
            self._journal.write_behind((session.uid, seq, data))
            return Entry(seq, event)

        def append(db: Connection) -> str | None:
            unpile(db)
            standings = scores.erase(db, session.uid, out) if out else None
            if isinstance(event, Settled):
                standings = scores.settle(db, session, event)
                self._answer_writer.forget(session.uid, event.cue)
            sql = f"INSERT OR REPLACE INTO log SELECT ?1, ?2, ?3, ?4 WHERE {exists('?1')}"
            db.execute(sql, (session.uid, seq, data, standings))
            return standings

        await self._answers.flush()
        entry = read_entry(seq, data, await self._journal.write(append))
        if out:
            with contextlib.suppress(UnavailableError):  # The entry is stored, so the session must hear of it.
                await self._journal.scrub()
        return entry

    async def read(self, uid: str, after: int) -> list[Entry]:
        def read(db: Connection) -> list[Entry]:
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
