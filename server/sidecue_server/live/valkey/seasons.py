"""Teams and figures of a series on Valkey."""

from msgspec.json import decode

from sidecue_server.live.broker import MAX_TEAM_SIZE, Admission, Erasure, SeasonStore
from sidecue_server.live.records import Team
from sidecue_server.live.valkey.steps import Steps, key


class ValkeySeasons(Steps, SeasonStore):
    async def histogram(self, uid: str) -> dict[int, int]:
        found = await self._call(self._redis.hgetall(key(uid, "histogram")))
        return {int(score): int(viewers) for score, viewers in found.items()}

    async def returning(self, uid: str) -> int:
        return int(await self._call(self._redis.scard(key(uid, "returning"))))

    async def erase_from_series(self, uid: str, out: Erasure) -> None:
        await self._step("erase", {"uid": uid, **out._asdict()})

    async def set_team(self, uid: str, viewer: str, team: str | None, name: str | None = None) -> Admission | None:
        move = {"uid": uid, "viewer": viewer, "team": team, "name": name, "most": MAX_TEAM_SIZE}
        admission: bytes | None = await self._step("set_team", move)
        return None if admission is None else "full" if admission == b"full" else "joined"

    async def team(self, uid: str, team: str) -> Team | None:
        found = await self._step("team", {"uid": uid, "team": team})
        return decode(found, type=Team) if found else None

    async def keep_figures(self, uid: str, episode: str, figures: bytes) -> None:
        await self._step("keep_figures", {"uid": uid, "episode": episode}, figures)

    async def kept_figures(self, uid: str) -> list[bytes]:
        return list(await self._call(self._redis.hvals(key(uid, "figures"))))
