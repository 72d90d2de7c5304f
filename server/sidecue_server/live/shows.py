"""Shows: stored once, and indexed once however many sessions play them."""

import asyncio
import secrets
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import msgspec

from sidecue_core.cues import Cue
from sidecue_server.live.broker import Broker, Part
from sidecue_server.live.records import RefusedError, Show
from sidecue_server.live.script import Item, Script

MAX_TITLE_LENGTH = 200


class Shows:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._scripts: WeakValueDictionary[str, Script] = WeakValueDictionary()
        self._loading = asyncio.Lock()

    async def add(
        self,
        cues: Sequence[Cue],
        *,
        title: str = "",
        media: Path | str | None = None,
        subtitles: str | None = None,
        captions: bytes | None = None,
        duration: float | None = None,
        temporary: bool = False,
    ) -> Show:
        """`media` is a file on the server, or a URL. `subtitles` is a URL, and `captions` is WebVTT to serve."""
        show = Show(
            id=secrets.token_hex(16),
            title=title[:MAX_TITLE_LENGTH],
            created=round(self._broker.now()),
            duration=duration or max((cue.end for cue in cues), default=0),
            media=media if isinstance(media, str) else None,
            media_file=str(media) if isinstance(media, Path) else None,
            subtitles=subtitles,
            has_captions=captions is not None,
            temporary=temporary,
        )
        parts: dict[Part, bytes] = {"cues": await asyncio.to_thread(_encode, cues)}
        if captions is not None:
            parts["captions"] = captions
        await self._broker.add_show(show, parts)
        return show

    async def get(self, show: str) -> Show:
        found = await self._broker.show(show)
        if found is None:
            raise RefusedError("unknown_show", "there is no such show")
        return found

    async def set_open(self, show: str, is_open: bool) -> Show:
        changed = msgspec.structs.replace(await self.get(show), open=is_open)
        await self._broker.update_show(changed)
        return changed

    async def script(self, show: str) -> Script:
        if script := self._scripts.get(show):
            return script
        async with self._loading:
            if not (script := self._scripts.get(show)):
                data = await self._broker.show_part(show, "cues")
                script = self._scripts[show] = await asyncio.to_thread(_decode, data or b"")
            return script


# A line for each cue: one call over a whole show would keep Python's lock from the event loop.
def _encode(cues: Sequence[Cue]) -> bytes:
    return b"\n".join([msgspec.json.encode(cue) for cue in cues])


def _decode(data: bytes) -> Script:
    return Script(map(msgspec.json.Decoder(Item).decode, data.splitlines()))
