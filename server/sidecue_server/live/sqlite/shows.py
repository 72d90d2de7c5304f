"""Shows in SQLite."""

from msgspec.json import decode, encode

from sidecue_server.live.broker import Part, ShowStore
from sidecue_server.live.records import Show
from sidecue_server.live.sqlite.journal import Connection, Journal


class SqliteShows(ShowStore):
    _journal: Journal

    async def add_show(self, show: Show, parts: dict[Part, bytes]) -> None:
        def add(db: Connection) -> None:
            db.execute("INSERT INTO shows VALUES (?, ?)", (show.id, encode(show)))
            db.executemany("INSERT INTO parts VALUES (?, ?, ?)", [(show.id, *part) for part in parts.items()])

        await self._journal.write(add)

    async def update_show(self, show: Show) -> None:
        await self._journal.change("UPDATE shows SET record = ? WHERE id = ?", encode(show), show.id)

    async def show(self, show: str) -> Show | None:
        record = await self._journal.value("SELECT record FROM shows WHERE id = ?", show)
        return decode(record, type=Show) if record else None

    async def show_part(self, show: str, part: Part) -> bytes | None:
        data: bytes | None = await self._journal.value("SELECT data FROM parts WHERE (show, part) = (?, ?)", show, part)
        return data

    async def put_show_part(self, show: str, part: Part, data: bytes) -> None:
        await self._journal.change(
            "INSERT OR REPLACE INTO parts SELECT id, ?, ? FROM shows WHERE id = ?", part, data, show
        )

    async def shows(self) -> list[Show]:
        records = await self._journal.value("SELECT json_group_array(json(CAST(record AS TEXT))) FROM shows")
        return decode(records, type=list[Show])

    async def delete_show(self, show: str) -> bool:
        def delete(db: Connection) -> bool:
            if db.execute("SELECT 1 FROM sessions WHERE show = ?", [show]).fetchone():
                return False
            db.execute("DELETE FROM shows WHERE id = ?", [show])
            db.execute("DELETE FROM parts WHERE show = ?", [show])
            return True

        return await self._journal.write(delete)
