"""One connection's conversation, whatever carries it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable

from sidecue_core.track import MAX_CUE_BYTES
from sidecue_server.live import messages, phone
from sidecue_server.live.frames import Write, message
from sidecue_server.live.guards import Bucket, GuessingError
from sidecue_server.live.heartbeat import Pingable
from sidecue_server.live.host import Host
from sidecue_server.live.hub import Hub
from sidecue_server.live.members import Viewer
from sidecue_server.live.newcomers import lag_of, line_up, refusal
from sidecue_server.live.records import RefusedError, UnavailableError, ViewerRecord, digest
from sidecue_server.live.room import Room
from sidecue_server.live.roster import lack_of_seats
from sidecue_server.live.sending import NO_DESCRIPTOR

MAX_MESSAGE_BYTES = 4096
MAX_HOST_MESSAGE_BYTES = MAX_CUE_BYTES + MAX_MESSAGE_BYTES
MESSAGE_BURST, MESSAGES_A_SECOND = 200, 50
PREPAID_MESSAGES = 9
HOST_MESSAGE_BURST, HOST_MESSAGES_A_SECOND = 2000, 500
MAX_BACKLOG_BYTES = 1 << 20
MAX_SCREENS = 100

TRY_AGAIN = 1013
CLOSE_CODES = {
    "bad_message": 4400,
    "bad_key": 4401,
    "unknown_token": 4401,
    "locked": 4403,
    "removed": 4403,
    "full": 4403,
    "limit": 4403,
    "unknown_session": 4404,
    "off_air": 4404,
    "replaced": 4409,
    "ended": 4410,
    "too_large": 4413,
    "rate_limited": 4429,
    "no_hello": 1008,
    "not_stored": TRY_AGAIN,
    "options_changed": TRY_AGAIN,
}


class Client(ABC):
    """A transport calls `arrive`, then `receive` for each message, then `leave`."""

    __slots__ = (
        "_bucket",
        "_code",
        "_early",
        "_host",
        "_prepaid",
        "_room",
        "_slot",
        "_viewer",
        "address",
        "closed",
        "descriptor",
        "hub",
        "max_bytes",
        "missed",
        "write",
    )

    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.write: Write = _discard
        self.descriptor = NO_DESCRIPTOR
        self.max_bytes = MAX_MESSAGE_BYTES
        self.missed = 0
        self.closed = False
        self.address = self._code = ""
        self._bucket = Bucket(MESSAGE_BURST, MESSAGES_A_SECOND)
        self._prepaid: float = 0
        self._early: list[tuple[messages.Message, bytes]] | None = None  # What came between the hello and its welcome.
        self._room: Room | None = None
        self._viewer: Viewer | None = None
        self._host: Host | None = None
        self._slot: set[Pingable] | None = None

    @abstractmethod
    def hang_up(self, code: int) -> None:
        """Close the connection, after what has been written."""

    @abstractmethod
    def abort(self) -> None:
        """Close the connection at once, but call `leave` only later: a fan-out may be under way."""

    @abstractmethod
    def ping(self) -> None: ...

    def arrive(self, code: str, address: str, write: Write) -> None:
        self._code, self.address, self.write = code, address, write
        self.hub.strangers[self] = time.monotonic()

    def set_descriptor(self, descriptor: int) -> None:
        self.descriptor = descriptor
        if self._room and self in self._room.audience.phones:
            self._room.audience.phones[self] = descriptor

    def leave(self) -> None:
        self.closed, self.write, self.descriptor = True, _discard, NO_DESCRIPTOR
        self.hub.strangers.pop(self, None)
        room, self._room = self._room, None
        if self._slot is not None:
            self._slot.discard(self)
        if room:
            room.audience.remove(self, self._viewer)
            self.hub.changed.add(room)
        if self._host:
            self._host.leave()
            self.hub.keys.leave(self)
        self._viewer = self._host = self._slot = None

    def drop(self, reason: str) -> None:
        self.hub.counters.drops[reason] += 1
        self.abort()

    def refuse(self, error: RefusedError) -> None:
        if not self.closed:
            self.tell(error)
            self.hang_up(TRY_AGAIN if isinstance(error, GuessingError) else CLOSE_CODES.get(error.code, 4400))
            self.leave()

    def dismiss(self) -> None:
        if not self.closed:
            self.write(message("forgotten"))
            self.hang_up(CLOSE_CODES["unknown_token"])
            self.leave()

    def tell(self, error: RefusedError, **about: object) -> None:
        self.hub.counters.errors[error.code] += 1
        self.write(message("error", code=error.code, message=error.message, **about))

    def admit(self, cost: float = 1) -> bool:
        """Count a frame against the sender's rate, and close the connection if it is over."""
        self.missed = 0
        self._prepaid -= cost
        if self._prepaid < 0:  # In a crowd, each look at the bucket is a miss in the processor's cache.
            if not self._bucket.take(PREPAID_MESSAGES - self._prepaid):
                self.refuse(RefusedError("rate_limited", "too many messages"))
            self._prepaid = PREPAID_MESSAGES
        return not self.closed

    def refuse_size(self) -> None:
        self.refuse(RefusedError("too_large", f"a message may have at most {self.max_bytes:,} bytes"))

    def receive(self, data: bytes) -> None:
        room, viewer = self._room, self._viewer
        if room and viewer and room.ballots.cast_known(self, viewer, data):
            return
        try:
            received = messages.decode(data)
        except RefusedError as error:
            self.refuse(error)
            return
        if room:
            self._handle(room, received, data)
        elif self._early is not None:
            self._early += [(received, data)] if received else []
        elif isinstance(received, messages.Hello):
            self._begin(received)
        else:
            self.refuse(RefusedError("bad_message", "expected a hello first"))

    def welcome(self, room: Room, record: ViewerRecord, token: str, refused: bool) -> None:
        hub, is_over = self.hub, room.audience.is_over
        if is_over and any(isinstance(received, messages.Forget) for received, _ in self._early or ()):
            hub.tasks.spawn(self._attempt(self._forget(room, record.id)))
        elif record.removed:
            self.refuse(RefusedError("removed", "the host has removed this viewer"))
        elif error := UnavailableError() if room.gone else lack_of_seats(room, record.id):
            self.refuse(error)
        elif not self.closed:
            self._enter(room, hub.heartbeat.add(self))
            self._viewer = room.audience.welcome_phone(self, record, token, refused, hub.broker.now())
            if is_over:
                room.audience.show_out()
            self._handle_early()

    def _handle(self, room: Room, received: messages.Message | None, data: bytes) -> None:
        if type(received) is messages.Answer and self._viewer:
            phone.answer(self, room, self._viewer, received, data)
        elif type(received) is messages.Ping:
            self.write(message("pong", t0=received.t0, ts=round(self.hub.broker.now(), 1)))
        elif isinstance(received, messages.Request) and self._viewer:
            phone.request(self, room, self._viewer, received)
        elif isinstance(received, messages.FromHost) and self._host:
            self._host.receive(received)
        elif isinstance(received, messages.Hello):
            self.refuse(RefusedError("bad_message", "expected only one hello"))
        elif received is not None:
            self.tell(RefusedError("forbidden", "this client cannot send that message"))

    def _begin(self, hello: messages.Hello) -> None:
        self._early = []
        del self.hub.strangers[self]
        if hello.v not in (None, messages.PROTOCOL_VERSION):
            self.refuse(RefusedError("bad_message", f"this server speaks version {messages.PROTOCOL_VERSION}"))
        elif hello.role != "viewer":
            self.max_bytes = MAX_HOST_MESSAGE_BYTES
            self.hub.tasks.spawn(self._attempt(self._greet_screen(hello)))
        elif hello.token is None:
            line_up(self.hub, self._code, self, hello)
        else:
            self.hub.tasks.spawn(self._attempt(self._resume(hello, hello.token)))

    async def _attempt(self, greeting: Awaitable[None]) -> None:
        try:
            await greeting
        except Exception as error:
            self.refuse(refusal(error))

    async def _resume(self, hello: messages.Hello, token: str) -> None:
        hub, room = self.hub, await self.hub.room_behind(self._code)
        if not isinstance(room, Room):
            raise hub.wrong_guess(self.address, self._code, room)
        if not (record := await hub.roster.resume(room, digest(token), lag_of(room, hello))):
            error = RefusedError("unknown_token", "this session does not know the token")
            raise hub.wrong_guess(self.address, self._code, error)
        hub.guesses.hit(self.address, self._code)
        self.welcome(room, record, token, False)

    async def _forget(self, room: Room, viewer: str) -> None:
        await self.hub.roster.forget(room.record, viewer)
        self.dismiss()

    async def _greet_screen(self, hello: messages.Hello) -> None:
        room = await self.hub.room_for(self.address, self._code, hello.key or "")
        if len(room.audience.screens) >= MAX_SCREENS:
            raise RefusedError("full", f"the session has its limit of {MAX_SCREENS} hosts and consoles")
        self._host = Host(self.hub, room, await room.add_host() if hello.role == "host" else None, self.tell)
        if self.closed:
            self.leave()
            return
        if room.gone:
            raise UnavailableError
        if room.record.private:
            self.max_bytes = MAX_MESSAGE_BYTES
        else:
            self._bucket = Bucket(HOST_MESSAGE_BURST, HOST_MESSAGES_A_SECOND)
        self._enter(room, (self.hub.host_heartbeat if self._host.id else self.hub.heartbeat).add(self))
        self.hub.keys.watch(self, room.record, hello.key or "")
        room.audience.welcome_screen(self, self._host.id, self.hub.broker.now())
        self._handle_early()

    def _handle_early(self) -> None:
        early, self._early = self._early or [], None
        for received, data in early:
            if self._room:
                self._handle(self._room, received, data)

    def _enter(self, room: Room, slot: set[Pingable]) -> None:
        self._room, self._slot = room, slot
        self.hub.changed.add(room)
        self.hub.counters.joins += 1


def _discard(data: bytes) -> None:
    pass
