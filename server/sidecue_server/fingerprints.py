"""The fingerprints that phones listen with. Each is a part of its show, and an empty part says that there is none."""

import asyncio
import logging
from pathlib import Path

from sidecue_core.errors import SidecueError
from sidecue_server.live import Broker, Show, UnavailableError

log = logging.getLogger("sidecue")


class Fingerprints:
    """Makes them from the shows' own media files, one at a time and off the event loop."""

    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._making: dict[str, asyncio.Task[None]] = {}
        self._turn = asyncio.Lock()

    def prepare(self, show: Show) -> None:
        """Start making a new show's fingerprint, so that no phone has to wait for it."""
        if show.media_file and show.id not in self._making:
            task = self._making[show.id] = asyncio.create_task(self._make(show.id, Path(show.media_file)))
            task.add_done_callback(lambda _: self._making.pop(show.id))

    async def of(self, show: Show) -> bytes | None:
        """One that is missing, as after a restart in the middle of the work, is made now."""
        stored = await self._broker.show_part(show.id, "fingerprint")
        if stored is None and show.media_file:
            self.prepare(show)
            await asyncio.shield(self._making[show.id])
            stored = await self._broker.show_part(show.id, "fingerprint")
        return stored or None

    async def _make(self, show: str, media: Path) -> None:
        from sidecue_analysis.fingerprint import fingerprint_pieces

        try:
            async with self._turn:
                if not await asyncio.to_thread(media.is_file):  # Another node may have it, or this one later.
                    return
                made, pieces = bytearray(), fingerprint_pieces(media, log.info)
                try:
                    while piece := await asyncio.to_thread(next, pieces, b""):  # A shutdown waits for one piece only.
                        made += piece
                except SidecueError as error:
                    log.info("a show has no fingerprint", extra={"cause": error.cause})
                    made.clear()
                if await self._broker.show_part(show, "fingerprint") is None:  # An upload may have come meanwhile.
                    await self._broker.put_show_part(show, "fingerprint", bytes(made))
        except UnavailableError:
            log.warning("a fingerprint could not be stored, and is made again when a phone asks for it")
