"""Journalists' drafts. Every method blocks, and threads and processes may share the file."""

import re
import time
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sidecue_core.cues import Seconds
from sidecue_core.errors import SidecueError
from sidecue_server.desk.database import open_database
from sidecue_server.site import ApiError

MAX_TEXT = 100_000
MAX_TITLE = 300
MAX_CITATIONS = 200
MAX_DRAFTS = 5000

_ID = re.compile(r"[a-z0-9]{1,32}")
_Words = Annotated[str, Meta(max_length=2000)]


class Citation(Struct, frozen=True):
    """What `[number]` in the text stands for. It is a copy, so it outlives the archive's item.

    It stays while its number is out of the text, which an undo or a paste may bring back.
    """

    number: Annotated[int, Meta(ge=1, le=1_000_000)]
    title: _Words
    item: _Words = ""
    source: _Words = ""
    date: _Words = ""
    url: _Words = ""
    start: Seconds | None = None


class Draft(Struct, frozen=True, forbid_unknown_fields=True):
    """`revision` counts its saves. One that is sent to be saved has the revision that it was made from."""

    revision: Annotated[int, Meta(ge=0, le=1 << 53)]
    title: str = ""
    text: str = ""
    citations: list[Citation] = []


class Listed(Struct, frozen=True):
    id: str
    title: str
    saved: int
    revision: int


def check_length(what: str, length: int, most: int) -> None:
    if length > most:
        raise SidecueError(f"a draft may have {most:,} {what}, and this has {length:,}")


class Drafts:
    def __init__(self, data: Path) -> None:
        self._database = open_database(data)

    def close(self) -> None:
        self._database.close()

    def listed(self) -> list[Listed]:
        """The last saved first. One without a title goes by its first words."""
        name = "iif(trim(title) = '', substr(text, 1, 60), title)"
        query = f"SELECT id, {name}, saved, revision FROM drafts ORDER BY saved DESC"
        with self._database.transaction() as db:
            return [Listed(*row) for row in db.execute(query)]

    def get(self, id: str) -> Draft:
        with self._database.transaction() as db:
            row = db.execute("SELECT revision, title, text, citations FROM drafts WHERE id = ?", (id,)).fetchone()
        if row is None:
            raise ApiError(404, "not_found", "there is no such draft; it may have been deleted")
        return Draft(row[0], row[1], row[2], msgspec.json.decode(row[3], type=list[Citation]))

    def save(self, id: str, draft: Draft) -> int:
        """Return the new revision. A save that is repeated, because its reply was lost, is no conflict."""
        if not _ID.fullmatch(id):
            raise SidecueError(f"expected a draft's id of up to 32 small letters and digits, not {id[:80]!r}")
        check_length("characters", len(draft.text), MAX_TEXT)
        check_length("characters in its headline", len(draft.title), MAX_TITLE)
        check_length("sources", len(draft.citations), MAX_CITATIONS)
        content = [draft.title, draft.text, msgspec.json.encode(draft.citations).decode()]
        with self._database.transaction(write=True) as db:
            row = db.execute("SELECT revision, title, text, citations FROM drafts WHERE id = ?", (id,)).fetchone()
            revision, *stored = row or [0]
            if stored == content:
                return int(revision)
            if revision != draft.revision:
                raise ApiError(409, "conflict", f"this draft was {'changed' if row else 'deleted'} in another tab")
            if not row and db.execute("SELECT count(*) FROM drafts").fetchone()[0] >= MAX_DRAFTS:
                raise ApiError(409, "limit", f"the desk holds {MAX_DRAFTS:,} drafts; delete some")
            saved = round(time.time() * 1000)
            db.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?)", (id, revision + 1, saved, *content))
        return draft.revision + 1

    def delete(self, id: str, revision: int) -> None:
        with self._database.transaction(write=True) as db:
            if db.execute("SELECT 1 FROM drafts WHERE id = ? AND revision != ?", (id, revision)).fetchone():
                raise ApiError(409, "conflict", "this draft was changed in another tab; reload to see it first")
            db.execute("DELETE FROM drafts WHERE id = ?", (id,))
