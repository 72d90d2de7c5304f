"""Shows: stored once, and indexed once however many sessions play them."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from sidecue_core.cues import Cue
from sidecue_core.validation import in_plain_words
from sidecue_server.live.broker import Broker, Part
from sidecue_server.live.records import Options, RefusedError, Show
from sidecue_server.live.script import Item, Script

MAX_TITLE_LENGTH = 200
HOSTED_ONLY = {"starts_at", "breaks", "series", "ask_afterwards"}


class Shows:
    """`game_on` gives the code of a hosted session whose answers a show would give away, if there is one."""

    def __init__(self, broker: Broker, game_on: Callable[[Show], Awaitable[str | None]]) -> None:
        self._broker = broker
        self._game_on = game_on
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
        family: str | None = None,
    ) -> Show:
        """`media` is a file on the server, or a URL. `subtitles` is a URL, and `captions` is WebVTT to serve.

        Give every version of one show the same `family`.
        """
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
            family=family,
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
        """Raises RefusedError if opening it would give away the answers of a hosted game."""
        found = await self.get(show)
        if is_open and not found.open and (game := await self._game_on(found)):
            raise RefusedError("on_air", f"the session {game} has yet to ask this show's questions; end it first")
        return await self._update(found, open=is_open)

    async def fix_options(self, show: str, options: dict[str, Any]) -> Show:
        """Set the options that on-demand viewers cannot change."""
        if unfit := sorted(options.keys() & HOSTED_ONLY):
            raise RefusedError("bad_request", f"`{unfit[0]}` is for hosted sessions only")
        with_options(Options(), options)
        return await self._update(await self.get(show), options=options)

    async def _update(self, show: Show, **changes: object) -> Show:
        changed = msgspec.structs.replace(show, **changes)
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


def with_options(options: Options, fixed: dict[str, Any]) -> Options:
    """`options` with the operator's values in place of the viewer's. A fixed `pause_for_questions` wins too."""
    asked = msgspec.to_builtins(options)
    if fixed.get("pause_for_questions") is False:
        asked["self_paced"] = False
    try:
        return msgspec.convert(asked | fixed, Options)
    except msgspec.ValidationError as error:
        raise RefusedError("bad_request", in_plain_words(error)[:300]) from error


# A line for each cue: one call over a whole show would keep Python's lock from the event loop.
def _encode(cues: Sequence[Cue]) -> bytes:
    return b"\n".join([msgspec.json.encode(cue) for cue in cues])


def _decode(data: bytes) -> Script:
    return Script(map(msgspec.json.Decoder(Item).decode, data.splitlines()))
