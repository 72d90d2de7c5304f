"""Who plays: joining, coming back, names, lags and erasure, across a series where there is one."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterator
from contextlib import aclosing
from itertools import chain
from typing import Protocol

from sidecue_server.live import commands
from sidecue_server.live.broker import Broker, Erasure, NewViewer
from sidecue_server.live.guards import Recent
from sidecue_server.live.lag import Lag
from sidecue_server.live.name_filter import is_obscene
from sidecue_server.live.names import nickname, numbered
from sidecue_server.live.records import (
    MAX_PRIVATE_VIEWERS,
    MAX_VIEWERS,
    RefusedError,
    SessionRecord,
    ViewerRecord,
    episodes,
)
from sidecue_server.live.room import Room

CLEARED_AT_ONCE = 100


class Rooms(Protocol):
    broker: Broker

    async def room_of(self, record: SessionRecord) -> Room | None: ...


class Roster:
    """A series' viewer is stored under the series, which keeps names apart, and again under each episode joined."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._broker = rooms.broker
        self._last_numbers = Recent[int, int]()  # By the hash of a session and a name.

    async def join(self, room: Room, viewers: list[ViewerRecord]) -> dict[str, str]:
        """Store new viewers, and return by id the names of those who found room. An empty name is made up."""
        record, erasures = room.record, room.session.erasures
        if room.session.ended:
            raise RefusedError("ended", "the show has ended")
        if room.session.locked:
            raise RefusedError("locked", "the host has locked the session")
        if record.private:
            commands.check_room(room.session)
        if error := lack_of_seats(room, None):
            raise error
        joined = await self._add(record, viewers)
        if record.private and len(joined) < len(viewers):
            await self._make_room(room, joined)
            joined |= await self._add(record, [one for one in viewers if one.id not in joined])
        if record.series_uid:
            known = [one._replace(uid=record.uid, known=True) for one in joined.values()]
            admissions = zip(known, await self._broker.add_viewers(known), strict=True)
            joined = {one.id: one for one, admission in admissions if admission == "joined"}
        while room.session.erasures != erasures:  # Only those who are connected are told that they were erased.
            erasures = room.session.erasures
            found = await asyncio.gather(*(self._broker.find_viewer(record.uid, viewer) for viewer in joined))
            joined = {one.id: joined[one.id] for one in found if one and not one.removed}
        return {viewer: one.name for viewer, one in joined.items()}

    async def resume(self, room: Room, viewer: str, seconds: float | None) -> ViewerRecord | None:
        """The viewer, who may be new to this episode of their series. `seconds` is their lag, if they gave one."""
        record, erasures, most = room.record, room.session.erasures, room.session.options.max_lag
        found = await self._broker.find_viewer(record.uid, viewer)
        if found is None and record.series_uid and (known := await self._broker.find_viewer(record.series_uid, viewer)):
            if known.removed:
                return known
            if room.session.ended:
                raise RefusedError("ended", "the show has ended")
            lag = Lag(min(known.lag.seconds, most) if seconds is None else seconds)
            new = NewViewer(record.uid, MAX_VIEWERS, viewer, known.name, lag, known=True, returning=True)
            if await self._broker.add_viewers([new]) == ["full"]:
                raise RefusedError("full", f"the session has its limit of {MAX_VIEWERS:,} viewers")
            found = await self._broker.find_viewer(record.uid, viewer)
        if found and not found.removed:
            wanted = min(found.lag.seconds, most) if seconds is None else seconds
            if wanted != found.lag.seconds:
                found.lag = await self.set_lag(room, viewer, found.lag, wanted)
        return found if room.session.erasures == erasures else await self.resume(room, viewer, seconds)

    async def set_lag(self, room: Room, viewer: str, old: Lag, seconds: float) -> Lag:
        """Returns once it is stored, so that no other connection can start from the old one."""
        here = room.audience.viewers.get(viewer)
        lag = old.changed(seconds, self._broker.now())
        if here:
            here.lag = lag
        owners = filter(None, (room.record.uid, room.record.series_uid))
        await asyncio.gather(*(self._broker.set_lag(owner, viewer, lag) for owner in owners))
        return lag

    async def rename(self, room: Room, viewer: str, wish: str) -> str:
        """The name that the viewer has now, which has a number if another has the one wished."""
        if is_obscene(wish):
            raise RefusedError("bad_name", "that name is not allowed here")
        series = room.record.series_uid
        records = await self._broker.group(episodes(series)) if series else [room.record]
        uids = [*filter(None, [series]), *(one.uid for one in records)]
        for name in chain([wish], self._other_names(uids[0], wish)):
            if await self._broker.rename(uids, viewer, name):
                break
        await self._in_each(room.record, viewer, lambda room: _tell_renamed(room, viewer))
        return name

    async def remove(self, room: Room, viewer: str) -> None:
        """Ban a viewer, from the whole series if this is an episode."""
        commands.check_room(room.session)
        found = await self._broker.find_viewer(room.record.uid, viewer)
        if found is None:
            raise RefusedError("unknown_viewer", "the session has no such viewer")
        if not found.removed:
            await self.ban(room.record, viewer)

    async def ban(self, record: SessionRecord, viewer: str) -> None:
        out = Erasure([viewer], ban=True)
        await self._in_each(record, viewer, lambda room: room.erase(out))
        if series := _series_of(record):
            await self._broker.erase_from_series(series, out)

    async def forget(self, record: SessionRecord, viewer: str) -> None:
        """Erase all that a session, or its series, holds of a viewer. If it fails midway, it can be done again."""
        await self._in_each(record, viewer, lambda room: room.forget(viewer))
        if series := _series_of(record):
            await self._broker.erase_from_series(series, Erasure([viewer]))

    async def _in_each(self, record: SessionRecord, viewer: str, work: Callable[[Room], Awaitable[None]]) -> None:
        """Run `work` on the session or, in a series, on each episode that the viewer joined."""
        series = _series_of(record)
        records = await self._broker.group(episodes(series)) if series else [record]
        joined = await asyncio.gather(*(self._broker.find_viewer(one.uid, viewer) for one in records))
        for one, found in zip(records, joined, strict=True):
            if found and (room := await self._rooms.room_of(one)):
                await work(room)

    async def _add(self, record: SessionRecord, viewers: list[ViewerRecord]) -> dict[str, NewViewer]:
        owner, capacity = record.series_uid or record.uid, record.capacity
        waiting = [NewViewer(owner, capacity, one.id, one.name or nickname(), one.lag) for one in viewers]
        joined: dict[str, NewViewer] = {}
        others: dict[str, Iterator[str]] = {}
        while waiting:
            admissions = list(zip(waiting, await self._broker.add_viewers(waiting), strict=True))
            joined |= {one.id: one for one, admission in admissions if admission == "joined"}
            taken = [one for one, admission in admissions if admission == "taken"]
            if taken and not others:
                others = {one.id: self._other_names(owner, one.name) for one in viewers}
            waiting = [one._replace(name=next(others[one.id])) for one in taken]
        return joined

    async def _make_room(self, room: Room, coming: Container[str]) -> None:
        """Erase viewers who have left a private session: those with the fewest answers, the newest first."""
        async with aclosing(self._broker.viewers(room.record.uid)) as pages:
            stored = [one async for page in pages for one in page]
        left = [one for one in stored if one.id not in room.audience.viewers and one.id not in coming]
        idle = sorted(left, key=lambda one: -len(one.answers))[-CLEARED_AT_ONCE:]
        if idle:
            await room.erase(Erasure([one.id for one in idle]))

    def _other_names(self, owner: str, name: str) -> Iterator[str]:
        """Names to try, without end. Numbers go on from the last one given here, and leap if those are taken too."""
        while not name:
            yield nickname()
        key, leap = hash((owner, name.lower())), 1
        while True:
            number = self._last_numbers.get(key, 1) + (leap + 3) // 4
            self._last_numbers.put(key, number)
            yield numbered(name, number)
            leap *= 2


def lack_of_seats(room: Room, viewer: str | None) -> RefusedError | None:
    here = room.audience.viewers
    if room.record.private and len(here) >= MAX_PRIVATE_VIEWERS and viewer not in here:
        return RefusedError("full", f"the session has its limit of {MAX_PRIVATE_VIEWERS} viewers at once")
    return None


async def _tell_renamed(room: Room, viewer: str) -> None:
    room.renamed(viewer)


def _series_of(record: SessionRecord) -> str | None:
    return record.uid if record.is_series else record.series_uid
