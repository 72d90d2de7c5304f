"""Shows on Valkey."""

from msgspec.json import decode, encode

from sidecue_server.live.broker import Part, ShowStore
from sidecue_server.live.records import Show
from sidecue_server.live.valkey.steps import Steps, key

_SHOWS = "sidecue:shows"


class ValkeyShows(Steps, ShowStore):
    async def add_show(self, show: Show, parts: dict[Part, bytes]) -> None:
        steps = self._redis.pipeline()
        steps.mset({key(show.id, part): data for part, data in parts.items()}).hset(_SHOWS, show.id, encode(show))
        await self._call(steps.execute())

    async def update_show(self, show: Show) -> None:
        await self._step("update_show", {"show": show.id}, encode(show))

    async def show(self, show: str) -> Show | None:
        record = await self._call(self._redis.hget(_SHOWS, show))
        return decode(record, type=Show) if record else None

    async def show_part(self, show: str, part: Part) -> bytes | None:
        data: bytes | None = await self._call(self._redis.get(key(show, part)))
        return data

    async def put_show_part(self, show: str, part: Part, data: bytes) -> None:
        await self._step("put_show_part", {"show": show, "part": part}, data)

    async def shows(self) -> list[Show]:
        return [decode(record, type=Show) for record in await self._call(self._redis.hvals(_SHOWS))]

    async def delete_show(self, show: str) -> bool:
        return bool(await self._step("delete_show", {"show": show}))
