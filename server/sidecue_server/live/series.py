"""A series: one code for all its episodes, standings for the season, and teams."""

import secrets
from typing import Any, Protocol

import msgspec

from sidecue_server.live.batcher import Batcher
from sidecue_server.live.broker import CROWD_BATCH_SECONDS, MAX_TEAM_SIZE, Broker
from sidecue_server.live.figures import EpisodeFigures, episode_figures, starts
from sidecue_server.live.guards import Recent
from sidecue_server.live.name_filter import is_obscene
from sidecue_server.live.names import clean_name, nickname
from sidecue_server.live.ranks import Ranks, in_order, leaderboard
from sidecue_server.live.records import (
    ALL_SERIES,
    Leaders,
    Options,
    RefusedError,
    SessionRecord,
    ViewerRecord,
    episodes,
)
from sidecue_server.live.room import Room
from sidecue_server.live.shows import MAX_TITLE_LENGTH

STALE_MS = 3_600_000
CROWD = 100_000


class Rooms(Protocol):
    broker: Broker

    async def register(self, record: SessionRecord, code: str | None) -> SessionRecord: ...

    async def room_of(self, record: SessionRecord) -> Room | None: ...

    async def unfinished(self, records: list[SessionRecord]) -> list[Room]: ...


class Series:
    """Phones that ask the same thing at the same time share one lookup, which begins after they asked."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._broker = rooms.broker
        self._codes = Recent[str, None]()
        self._episodes = Batcher(self._find_episodes, CROWD, CROWD_BATCH_SECONDS)
        self._tables = Batcher(self._read_tables, CROWD)

    async def add(self, code: str | None, title: str) -> SessionRecord:
        if len(title) > MAX_TITLE_LENGTH:
            raise RefusedError("bad_request", f"expected a `title` of at most {MAX_TITLE_LENGTH} characters")
        now = round(self._broker.now())
        record = SessionRecord("", secrets.token_hex(8), "", None, Options(), False, now, now, series_title=title)
        return await self._rooms.register(record, code)

    async def get(self, code: str) -> SessionRecord:
        record = await self._broker.session(code)
        if record is None or not record.is_series:
            raise RefusedError("unknown_series", "there is no such series")
        return record

    async def all(self) -> list[SessionRecord]:
        """The newest first."""
        return sorted(await self._broker.group(ALL_SERIES), key=lambda series: -series.created)

    async def episodes(self, series: SessionRecord) -> list[SessionRecord]:
        """In the order of their start."""
        return sorted(
            await self._broker.group(episodes(series.uid)), key=lambda one: one.options.starts_at or one.created
        )

    async def about(self, episode: SessionRecord) -> dict[str, Any] | None:
        """The `series` of a welcome."""
        series = await self._broker.session(episode.options.series) if episode.options.series else None
        return {"series": series.code, "title": series.series_title} if series and series.is_series else None

    def is_known(self, code: str) -> bool:
        """Whether this has been the code of a series."""
        return code.lower() in self._codes

    async def episode(self, code: str) -> Room | RefusedError | None:
        """The current, next or last episode, or the error to give if there is none. None if this is no series."""
        is_series, room = await self._episodes.submit(code.lower())
        return RefusedError("off_air", "this series has no episode yet") if is_series and room is None else room

    async def table(self, uid: str) -> tuple[Leaders, Ranks]:
        return await self._tables.submit(uid)

    async def season(self, uid: str, viewer: ViewerRecord) -> dict[str, Any]:
        """A viewer's place in the season and in their team."""
        leaders, ranks = await self.table(uid)
        own = {"viewer": viewer.id, "name": viewer.name, "score": viewer.score, "rank": ranks.of(viewer.score)}
        top = {"top": leaderboard(leaders.top), "leaders": [leader[0] for leader in in_order(leaders.top)]}
        return {**own, **top, "players": leaders.players, "team": viewer.team and await self.team(uid, viewer.team)}

    async def team(self, uid: str, team: str) -> dict[str, Any] | None:
        found = await self._broker.team(uid, team)
        if found is None:
            return None
        ranked = zip(in_order(found.members), leaderboard(found.members), strict=True)
        members = [{"viewer": member[0], **row} for member, row in ranked]
        name = found.name or f"Team {found.id[:4].upper()}"
        return {"team": found.id, "name": name, "score": sum(row["score"] for row in members), "members": members}

    async def found_team(self, uid: str, viewer: str, wish: str) -> None:
        name = clean_name(wish) or nickname()
        if is_obscene(name):
            raise RefusedError("bad_name", "that name is not allowed here")
        await self._broker.set_team(uid, viewer, secrets.token_hex(8), name)

    async def join_team(self, uid: str, viewer: str, team: str | None) -> None:
        """With None, leave the present one."""
        admission = await self._broker.set_team(uid, viewer, team)
        if admission is None:
            raise RefusedError("unknown_team", "there is no such team; its last member may have left")
        if admission == "full":
            raise RefusedError("full", f"the team has its limit of {MAX_TEAM_SIZE} members")

    async def figures(self, series: SessionRecord) -> list[EpisodeFigures]:
        """Of each episode, in the order of their start. Those that were deleted are among them."""
        found = [msgspec.json.decode(one, type=EpisodeFigures) for one in await self._broker.kept_figures(series.uid)]
        for episode in await self.episodes(series):
            if room := await self._rooms.room_of(episode):
                found.append(await episode_figures(self._broker, room.session, room.title))
        return sorted(found, key=lambda one: one.starts)

    async def keep_figures(self, uid: str, episode: Room) -> None:
        """Before an episode is deleted. One that nobody joined, or that never began, leaves no trace."""
        figures = await episode_figures(self._broker, episode.session, episode.title)
        if figures.viewers and (figures.started or figures.questions):
            figures.ended = True
            await self._broker.keep_figures(uid, episode.record.uid, msgspec.json.encode(figures))

    async def _find_episodes(self, codes: list[str]) -> list[tuple[bool, Room | None]]:
        found = {code: await self._find_episode(code) for code in set(codes)}
        return [found[code] for code in codes]

    async def _find_episode(self, code: str) -> tuple[bool, Room | None]:
        series = await self._broker.session(code)
        if series is None or not series.is_series:
            return False, None
        self._codes.put(code, None)
        records = await self.episodes(series)
        if rooms := await self._rooms.unfinished(records):
            return True, min(rooms, key=self._precedence)
        return True, await self._rooms.room_of(records[-1]) if records else None

    def _precedence(self, room: Room) -> tuple[int, float]:
        """What is on air, latest first; then what is to come, soonest first; then what a host has left unfinished."""
        session, now = room.session, self._broker.now()
        if not (session.schedule or session.hosts or now - session.since < STALE_MS):
            return 2, -session.since
        started = session.schedule.has_started(now) if session.schedule else session.playhead.started is not None
        return (0, -starts(session)) if started else (1, starts(session))

    async def _read_tables(self, uids: list[str]) -> list[tuple[Leaders, Ranks]]:
        found = {uid: (await self._broker.leaders(uid), Ranks(await self._broker.histogram(uid))) for uid in set(uids)}
        return [found[uid] for uid in uids]
