"""The relay that a tutorial would give: `send_text` to each phone in turn."""

import contextlib
import sys

import uvicorn
from starlette.applications import Starlette
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

phones: set[WebSocket] = set()


async def phone(socket: WebSocket) -> None:
    await socket.accept()
    phones.add(socket)
    async for _ in socket.iter_text():
        pass
    phones.remove(socket)


async def host(socket: WebSocket) -> None:
    await socket.accept()
    async for text in socket.iter_text():
        for one in list(phones):
            with contextlib.suppress(WebSocketDisconnect):
                await one.send_text(text)


if __name__ == "__main__":
    app = Starlette(routes=[WebSocketRoute("/phone", phone), WebSocketRoute("/host", host)])
    uvicorn.run(app, port=int(sys.argv[1]), ws="websockets-sansio", ws_per_message_deflate=False, log_level="error")
