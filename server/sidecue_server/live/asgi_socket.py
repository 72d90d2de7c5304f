"""The same conversation through plain ASGI, for any server but Sidecue's own."""

import asyncio
import contextlib

from starlette.websockets import WebSocket, WebSocketDisconnect

from sidecue_server.live.client import MAX_BACKLOG_BYTES, Client
from sidecue_server.live.frames import payloads_of
from sidecue_server.live.hub import Hub
from sidecue_server.live.records import RefusedError

CLOSING_SECONDS = 2


class AsgiSocket(Client):
    """Each connection has its own queue and sender, so a phone that stops reading delays nobody."""

    __slots__ = ("_backlog", "_deadline", "_queue", "_socket")

    def __init__(self, hub: Hub, socket: WebSocket) -> None:
        super().__init__(hub)
        self._socket = socket
        self._queue: asyncio.Queue[bytes | int] = asyncio.Queue()
        self._backlog = 0
        self._deadline = asyncio.timeout(None)

    async def run(self) -> None:
        await self._socket.accept()
        address = self._socket.client.host if self._socket.client else ""
        self.arrive(self._socket.path_params["session"], address, self._enqueue)
        reader = asyncio.create_task(self._read())
        try:
            with contextlib.suppress(TimeoutError, WebSocketDisconnect, RuntimeError, OSError):
                async with self._deadline:
                    while isinstance(data := await self._queue.get(), bytes):
                        for payload in payloads_of(data):
                            await self._socket.send_text(payload.decode())
                        self._backlog -= len(data)
                    await self._socket.close(data)
        finally:
            reader.cancel()
            self.leave()

    def ping(self) -> None:
        """ASGI has no pings. The server that runs the app sends its own."""

    def hang_up(self, code: int) -> None:
        self._queue.put_nowait(code)
        self._end_within(CLOSING_SECONDS)

    def abort(self) -> None:
        self._end_within(0)

    def _end_within(self, seconds: float) -> None:
        with contextlib.suppress(RuntimeError):  # It has ended already.
            self._deadline.reschedule(asyncio.get_running_loop().time() + seconds)

    def _enqueue(self, data: bytes) -> None:
        if self._backlog <= 4 * MAX_BACKLOG_BYTES:
            self._backlog += len(data)
            self._queue.put_nowait(data)
        elif self._deadline.when() is None:
            self.drop("slow")

    async def _read(self) -> None:
        while (event := await self._socket.receive())["type"] == "websocket.receive":
            if not self.admit():
                return
            if event.get("text") is None:
                self.refuse(RefusedError("bad_message", "expected a text frame"))
            elif len(data := event["text"].encode()) > self.max_bytes:
                self.refuse_size()
            else:
                self.receive(data)
        self.abort()
