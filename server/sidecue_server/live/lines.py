"""The lines that were just spoken, one of which a viewer taps to set their lag."""

import asyncio
import html
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import webvtt

from sidecue_server.live.broker import Broker
from sidecue_server.live.frames import message
from sidecue_server.live.script import Item, Script
from sidecue_server.live.session import SPARE_MEMORY_MS, Session
from sidecue_server.live.spoilers import bears_on

FRESH_MS = 500
MAX_LINES = 100
MAX_LINE_LENGTH = 200


@dataclass(slots=True)
class _Known:
    captions: Script
    frame: bytes = b""
    made: tuple[int, float] = (-1, 0)  # The session's entry, and the time in steps of FRESH_MS.


class Lines:
    """All of a session's phones get the same bytes, which are made afresh twice a second at most."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._known: WeakKeyDictionary[Session, _Known] = WeakKeyDictionary()
        self._loading = asyncio.Lock()

    async def message(self, session: Session) -> bytes:
        if session not in self._known:
            async with self._loading:
                if session not in self._known:
                    self._known[session] = _Known(await self._load(session))
        known, now = self._known[session], self._broker.now()
        if known.made != (made := (session.seq, now // FRESH_MS)):
            known.frame, known.made = message("lines", lines=spoken(session, known.captions, now)), made
        return known.frame

    async def _load(self, session: Session) -> Script:
        show = session.record.show
        data = await self._broker.show_part(show, "captions") if show and session.max_lag_ms else None
        return await asyncio.to_thread(read_captions, data) if data else Script()


def spoken(session: Session, captions: Script, now: float) -> list[dict[str, object]]:
    """The lines that a viewer with any lag may be about to hear, each with the time at which it began without lag."""
    if not session.lets_cues_out:
        return []
    reach = session.max_lag_ms + SPARE_MEMORY_MS
    near = [*(one.item for one in session.open.values()), *session.showing(now, now, reach / 1000)]
    secret = [item for item in near if item.is_scored and session.state_of(item.id) in ("pending", "open")]
    timelines, found = session.playhead.since(now - reach), list[dict[str, object]]()
    for timeline, until in zip(timelines, [*(later.at for later in timelines[1:]), now], strict=True):
        first, last = (timeline.position_at(time) for time in (max(timeline.at, now - reach), min(until, now)))
        for line in captions.overlapping(first, last):
            if first <= line.start < last and not any(bears_on(line, question) for question in secret):
                found.append({"text": line.body["text"], "at": round(timeline.time_of(line.start))})
    return found[-MAX_LINES:]


def read_captions(data: bytes) -> Script:
    """From the WebVTT that a show was stored with."""
    lines = []
    for number, caption in enumerate(webvtt.from_string(data.decode()).captions):
        if text := " ".join(html.unescape(caption.text).split())[:MAX_LINE_LENGTH]:
            start, end = (one.in_seconds() + one.milliseconds / 1000 for one in (caption.start_time, caption.end_time))
            lines.append(Item(str(number), {"text": text}, start, end))
    return Script(lines)
