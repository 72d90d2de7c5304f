"""One table of everyone who played any version of a show on demand."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator

from starlette.requests import Request
from starlette.responses import Response

from sidecue_server.api import Player, on_demand, streams
from sidecue_server.site import site_of
from sidecue_server.studio.context import CSV, PAGE, Endpoint, Studio
from sidecue_server.studio.rendering import render

LISTED_PLAYERS = 500

Row = tuple[int, Player]
"""A version's number, and one who played it."""


async def players_page(studio: Studio, request: Request) -> Response:
    show, totals = await studio.show(request), Counter[str]()
    latest = deque[Row](maxlen=LISTED_PLAYERS)
    async for page in _rows(studio, request):
        latest += page
        for _number, one in page:
            totals.update(players=1, finished=int(one["finished"]), right=one["right"], asked=one["asked"])
    rows = sorted(latest, key=lambda row: -row[1]["started"])
    return await asyncio.to_thread(render, request, "studio/players.html", show=show, rows=rows, totals=totals)


async def download_players(studio: Studio, request: Request) -> Response:
    headings = ["version", *on_demand.COLUMNS]
    chunks = streams.as_csv(headings, _rows(studio, request), lambda row: [row[0], *on_demand.cells(row[1])])
    return await streams.respond(chunks, "on-demand-viewers")


async def _rows(studio: Studio, request: Request) -> AsyncIterator[list[Row]]:
    """Pages of them, from the first version to the last."""
    show, hub = await studio.show(request), site_of(request).hub
    for version in reversed(await asyncio.to_thread(studio.library.versions, show.id)):
        async for page in on_demand.players(hub, version.live):
            yield [(version.number, player) for player in page]


ROUTES = [
    Endpoint("GET", "/shows/{show}/players", players_page, "host", "Everyone who played a show on demand", PAGE),
    Endpoint("GET", "/shows/{show}/players.csv", download_players, "host", "The same as a table", CSV),
]
