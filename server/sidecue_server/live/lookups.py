"""What a node asks the broker about its own viewers before it applies an entry."""

import asyncio

from sidecue_server.live.broker import ViewerStore
from sidecue_server.live.members import Members
from sidecue_server.live.records import RefusedError

LOOKUP_PAGE = 5000


async def fetch_answers(store: ViewerStore, uid: str, members: Members, cue: str) -> None:
    """A viewer who is here may have answered on another node, or on a connection that has since dropped."""
    silent = [viewer.id for viewer in members.viewers.values() if cue not in viewer.answers]
    for start in range(0, len(silent), LOOKUP_PAGE):
        page = silent[start : start + LOOKUP_PAGE]
        for viewer, answer in zip(page, await store.answers(uid, cue, page), strict=True):
            if answer and viewer in members.viewers:
                members.viewers[viewer].keep(cue, answer)


async def send_erased_away(store: ViewerStore, uid: str, members: Members, hints: list[str]) -> None:
    """Close the connections of the viewers whose ids begin with one of `hints`, and who are gone from the store."""
    beginnings, checked = tuple(hints), set[str]()
    while suspects := [one for one in members.viewers if one.startswith(beginnings) and one not in checked]:
        checked.update(suspects)
        records = await asyncio.gather(*(store.find_viewer(uid, viewer) for viewer in suspects))
        for suspect, record in zip(suspects, records, strict=True):
            viewer = members.viewers.get(suspect)
            for member in list(viewer.members) if viewer else ():
                if record is None:
                    member.dismiss()
                elif record.removed:
                    member.refuse(RefusedError("removed", "the host has removed this viewer"))
