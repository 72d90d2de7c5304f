"""Phones that come without a token. Those that say hello at the same moment take each step together."""

import logging
import secrets
from collections.abc import Callable
from typing import Protocol

from sidecue_server.live.hub import Hub
from sidecue_server.live.lag import NO_LAG, Lag
from sidecue_server.live.members import Member
from sidecue_server.live.messages import Hello
from sidecue_server.live.name_filter import is_obscene
from sidecue_server.live.names import clean_name
from sidecue_server.live.records import RefusedError, UnavailableError, ViewerRecord, digest
from sidecue_server.live.room import Room

MAX_CROWD = 250

log = logging.getLogger("sidecue")


class Newcomer(Member, Protocol):
    address: str

    def welcome(self, room: Room, record: ViewerRecord, token: str, refused: bool) -> None: ...


Crowd = dict[Newcomer, Hello]


def line_up(hub: Hub, code: str, phone: Newcomer, hello: Hello) -> None:
    crowd = hub.crowds.get(code)
    if crowd is None or len(crowd) >= MAX_CROWD:
        crowd = hub.crowds[code] = {}
        hub.rush.add(lambda: hub.tasks.spawn(_admit(hub, code, crowd)))
    crowd[phone] = hello


def lag_of(room: Room, hello: Hello) -> float | None:
    """A phone may remember its lag from a session that allowed more."""
    return None if hello.lag is None else min(max(hello.lag, 0), room.session.options.max_lag)


def refusal(error: Exception) -> RefusedError:
    if isinstance(error, RefusedError):
        return error
    log.error("a hello failed", exc_info=error)
    return UnavailableError()


async def _admit(hub: Hub, code: str, crowd: Crowd) -> None:
    hub.crowds.pop(code, None)
    try:
        _sift(crowd, lambda address: hub.guesses.check(address, code))
        found = await hub.room_behind(code) if crowd else None
        _sift(crowd, lambda address: hub.let_in(address, code, found))
        if crowd and isinstance(found, Room):
            await _join(hub, found, crowd)
    except Exception as error:
        refused = refusal(error)
        for phone in crowd:
            phone.refuse(refused)


def _sift(crowd: Crowd, check: Callable[[str], object]) -> None:
    for phone in list(crowd):
        try:
            check(phone.address)
        except RefusedError as error:
            del crowd[phone]
            phone.refuse(error)


async def _join(hub: Hub, room: Room, crowd: Crowd) -> None:
    viewers, details = [], []
    for phone, hello in crowd.items():
        token, seconds = secrets.token_urlsafe(18), lag_of(room, hello)
        name = clean_name(hello.name) if hello.name and not room.record.options.nicknames else ""
        refused = bool(name) and is_obscene(name)
        viewers.append(ViewerRecord(digest(token), "" if refused else name, lag=Lag(seconds) if seconds else NO_LAG))
        details.append((phone, token, refused))
    names = await hub.roster.join(room, viewers)
    for viewer, (phone, token, refused) in zip(viewers, details, strict=True):
        if viewer.id in names:
            viewer.name = names[viewer.id]
            phone.welcome(room, viewer, token, refused)
        else:
            phone.refuse(RefusedError("full", f"the session has its limit of {room.record.capacity:,} viewers"))
        del crowd[phone]
