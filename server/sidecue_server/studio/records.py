"""What the studio stores. The database's version covers all of it."""

import datetime
import time
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.json import encode

from sidecue.options import MAX_QUESTIONS
from sidecue_analysis.lang import LANGUAGES
from sidecue_core.cues import MAX_SECONDS, Cue
from sidecue_server.live import MAX_TITLE_LENGTH

MAX_SHIFT_SECONDS = 100 * 3600
CUE, NAME, SHIFT = "cue:", "name:", "shift"
"""The keys of a draft's entries: a cue's id or an entity's id after its prefix, and the one shift."""

FileKind = Literal["video", "subtitles", "glossary"]
Verdict = Literal["open", "accepted", "rejected", "unfinished"]
"""An unfinished cue is stored as typed, whatever it lacks, and never airs. A rejected one may be as incomplete."""
Shift = Annotated[float, Meta(ge=-MAX_SHIFT_SECONDS, le=MAX_SHIFT_SECONDS)]
Time = Annotated[float, Meta(ge=-MAX_SHIFT_SECONDS, le=MAX_SECONDS - MAX_SHIFT_SECONDS)]
Name = Annotated[str, Meta(min_length=1, max_length=1000)]


class Details(Struct, frozen=True):
    """`media` is a URL for players. The server never opens it. The rest are the flags of `sidecue generate`.

    A `track` of the video is used even if the show has a subtitle file.
    """

    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH, pattern=r"\S")]
    media: Annotated[str, Meta(max_length=2000, pattern=r"^[Hh][Tt][Tt][Pp][Ss]?://\S+$")] | None = None
    language: Annotated[str, Meta(pattern=f"^({'|'.join(LANGUAGES)})$")] | None = None
    date: datetime.date | None = None
    home: Annotated[str, Meta(max_length=100)] | None = None
    density: Annotated[float, Meta(ge=0.1, le=10)] | None = None
    games_over_tragedy: bool = False
    questions: Annotated[int, Meta(ge=0, le=MAX_QUESTIONS)] | None = None
    ask_afterwards: bool = False
    track: Annotated[int, Meta(ge=0, le=1000)] | None = None


class Track(Struct, frozen=True):
    """Subtitles inside a video. `is_partial` marks signs, forced subtitles or a commentary."""

    number: int
    language: str
    title: str
    is_partial: bool
    is_readable: bool


class Attachment(Struct, frozen=True):
    """`name` is the operator's, and is only ever shown. `file` is ours, in the show's folder."""

    name: str
    file: str
    size: int
    duration: float | None = None
    warnings: list[str] = []


class Job(Struct, frozen=True):
    """`note` is the step under way, or the cause of a failure."""

    state: Literal["idle", "queued", "running", "failed"]
    share: float
    note: str

    @property
    def busy(self) -> bool:
        return self.state in ("queued", "running")


class Show(Struct, frozen=True):
    """`revision` counts changes to the draft, `revised` those to the details, and `analysed` finished analyses."""

    id: str
    created: int
    details: Details
    files: dict[FileKind, Attachment]
    job: Job
    revision: int
    revised: int
    analysed: int


class Version(Struct, frozen=True):
    """A draft as it was published. `live` is its id among the server's shows.

    `digest` covers all that was published. Versions from format 1 have none.
    """

    number: int
    live: str
    created: int
    revision: int
    cues: int
    video: str | None
    digest: str | None


class Timed(Struct, frozen=True):
    """A cue in the subtitles' time, before the shift."""

    start: Time
    end: Time
    body: dict[str, Any]


class Edit(Timed, frozen=True, omit_defaults=True):
    """The whole cue as the operator last saw it, so that generating again cannot change what was reviewed.

    `was` is the verdict that correcting a name replaced, and that correcting it back restores. `imported` is the
    fingerprint of the sheet's row that the cue last came from. An `unplaced` cue waits to be given its start.
    """

    verdict: Verdict
    was: Verdict | Literal["untouched"] | None = None
    imported: Annotated[str, Meta(max_length=100)] | None = None
    unplaced: bool = False


class Correction(Struct, frozen=True):
    """The entity that was meant, or None for no entity. `keep` offers it to later shows."""

    was: Name
    to: Name | None
    name: Name | None
    keep: bool = False


def moved(cue: Cue, seconds: float) -> Cue:
    """The cue and the passage behind it, later by so many seconds. The cue's own times may become negative."""
    body = cue.body
    if seconds and isinstance(said := body.get("evidence"), dict):
        times = {
            end: round(max(at + seconds, 0), 3)
            for end in ("start", "end")
            if isinstance(at := said.get(end), int | float)
        }
        body = body | {"evidence": said | times}
    return Cue(cue.id, round(cue.start + seconds, 3), round(cue.end + seconds, 3), body)


def as_json(value: object) -> str:
    """SQLite reads JSON from text alone."""
    return encode(value).decode()


def now() -> int:
    """In Unix milliseconds."""
    return round(time.time() * 1000)
