"""What a first screen or a console tells its session."""

import asyncio
from collections.abc import Callable

from sidecue_core.timeline import Timeline
from sidecue_server.live import messages
from sidecue_server.live.drift import Drift
from sidecue_server.live.hub import Hub
from sidecue_server.live.records import RefusedError
from sidecue_server.live.room import Room

MAX_REPORT_AGE_MS = 60_000
MAX_WAITING = 4000


class Host:
    """`id` is None for a console. Messages take effect in the order in which they came."""

    def __init__(self, hub: Hub, room: Room, host: str | None, tell: Callable[..., None]) -> None:
        self.id = host
        self._hub = hub
        self._room = room
        self._tell = tell
        self._drift = Drift()
        self._newest = 0
        self._reports = 0
        self._moving = self._waiting = 0
        self._promised = room.session.timeline

    def receive(self, received: messages.FromHost) -> None:
        if max(self._room.busy, self._waiting) > MAX_WAITING:
            self._tell(RefusedError("not_stored", "too many messages are waiting for storage; try again"))
        elif isinstance(received, messages.Timeline):
            if self.id:
                self._report(received)
        elif isinstance(received, messages.Finish):  # It comes after the reports that are waiting out the delay.
            self._waiting += 1
            self._after_delay(self._start, received)
        else:
            self._waiting += 1
            self._start(received)

    def leave(self) -> None:
        if self.id:
            self._after_delay(self._room.remove_host, self.id)

    def _report(self, report: messages.Timeline) -> None:
        now, delay = self._hub.broker.now(), self._room.session.delay
        at = round(now, 1) if report.at is None else report.at
        if abs(at - now) > MAX_REPORT_AGE_MS:
            self._tell(RefusedError("bad_timeline", "expected `at` in Unix milliseconds, on the server's clock"))
            return
        self._reports += 1
        timeline = Timeline(report.position, report.rate, at + delay * 1000)
        self._after_delay(self._consider, self._reports, timeline, report.at is not None)

    def _after_delay(self, call: Callable[..., None], *arguments: object) -> None:
        if delay := self._room.session.delay:
            asyncio.get_running_loop().call_later(delay, call, *arguments)
        else:
            call(*arguments)

    def _consider(self, number: int, timeline: Timeline, stamped: bool) -> None:
        # After the delay is shortened, newer reports overtake older ones.
        if self.id is None or self.id != self._room.session.driver or number < self._newest:
            return
        self._newest = number
        known = self._promised if self._moving else self._room.session.timeline
        if self._room.has_unstored_move or self._drift.matters(known, timeline, stamped=stamped):
            self._promised = timeline
            self._moving += 1
            self._hub.tasks.spawn(self._move(self.id, timeline))

    async def _move(self, host: str, timeline: Timeline) -> None:
        try:
            await self._room.move(host, timeline)
        except RefusedError as error:
            about = {"position": self._room.session.playhead.furthest(self._hub.broker.now())}
            self._tell(error, **(about if error.code == "no_skipping" else {}))
        finally:
            self._moving -= 1

    def _start(self, command: messages.Command | messages.Remove) -> None:
        self._hub.tasks.spawn(self._command(command))

    async def _command(self, command: messages.Command | messages.Remove) -> None:
        try:
            if isinstance(command, messages.Remove):
                await self._hub.roster.remove(self._room, command.viewer)
            else:
                await self._room.command(command)
        except RefusedError as error:
            cue = getattr(command, "cue", None)
            cue = cue.get("id") if isinstance(cue, dict) else cue
            self._tell(error, **({"cue": cue} if isinstance(cue, str) else {}))
        finally:
            self._waiting -= 1
