"""One table of everyone who played a show on demand."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from sidecue_server.api import streams
from sidecue_server.api.replies import Player
from sidecue_server.live import Hub, Session, on_demand, replay

COLUMNS = ("session", "viewer", "name", "score", "right", "asked", "started", "finished", "again")


async def players(hub: Hub, show: str) -> AsyncIterator[list[Player]]:
    """Pages of the viewers of the show's private sessions, in the order in which those were started."""
    records, script = await hub.broker.group(on_demand(show)), await hub.shows.script(show)
    for record in sorted(records, key=lambda one: one.created):
        session = Session(record, script)
        await replay(hub.broker, session)
        async for page in hub.broker.viewers(record.uid):
            yield [
                Player(
                    session=record.code,
                    viewer=one.id,
                    name=one.name,
                    score=session.score(one.answers),
                    right=session.right(one.answers),
                    asked=len(session.asked()),
                    started=record.created,
                    finished=session.finished,
                    again=record.first_uid is not None,
                )
                for one in page
            ]


def players_csv(hub: Hub, show: str) -> AsyncIterator[bytes]:
    return streams.as_csv(COLUMNS, players(hub, show), cells)


def in_utc(time: float) -> str:
    """Unix milliseconds, as spreadsheets read a date."""
    return f"{datetime.fromtimestamp(time / 1000, UTC):%Y-%m-%d %H:%M:%S}"


def cells(player: Player) -> list[object]:
    row: dict[str, object] = {**player, "started": in_utc(player["started"])}
    row |= {name: "yes" if row[name] else "no" for name in ("finished", "again")}
    return [row[name] for name in COLUMNS]
