"""For tests and benchmarks that call a broker themselves."""

import asyncio
from functools import partial

from sidecue_server.live.batcher import resolve


def stored(broker, answer):
    """The answer that stands, as a future."""
    future = asyncio.get_running_loop().create_future()
    broker.add_answer(answer, partial(resolve, future))
    return future
