"""`watched.py LOG COMMAND…` is `sidecue COMMAND…` with a timer on its event loop, which logs when it runs late."""

import asyncio
import sys
import time
from pathlib import Path

from sidecue_cli import main
from sidecue_server.live.hub import Hub

PERIOD = 0.005


def watch(path: Path) -> None:
    log, start = path.open("a", buffering=1), Hub.start

    def tick(before: float) -> None:
        # Counted from the tick before, so the figure is never less than the stall, and at most a period more.
        if (now := time.monotonic()) - before > 2 * PERIOD:
            print(before, now, file=log)
        asyncio.get_running_loop().call_later(PERIOD, tick, now)

    async def start_watched(hub: Hub) -> None:
        await start(hub)
        tick(time.monotonic())

    Hub.start = start_watched


if __name__ == "__main__":
    watch(Path(sys.argv.pop(1)))
    sys.exit(main())
