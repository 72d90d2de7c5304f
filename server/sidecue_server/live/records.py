"""What a broker stores about shows, sessions and viewers, and the ways in which a request fails."""

import hashlib
import hmac
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from sidecue_core.cues import MAX_SECONDS
from sidecue_server.live.lag import MAX_LAG, NO_LAG, Lag

MAX_DELAY = 300
MAX_VIEWERS = 5_000_000
MAX_PRIVATE_VIEWERS = 100
MAX_STORED_PRIVATE_VIEWERS = 1000
MAX_BREAKS = 100
NEVER = float("inf")

Delay = Annotated[float, Meta(ge=0, le=MAX_DELAY)]
Position = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
Break = tuple[Position, Annotated[float, Meta(gt=0, le=6 * 3600)]]
"""Where the programme stops for adverts, and for how many seconds."""

Answer = tuple[int, int]
"""A choice as `choices.pack` gives it, and the points that it earns if its question scores."""


class RefusedError(Exception):
    """The rules do not allow a request. `code` and `message` go to whoever made it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class UnavailableError(RefusedError):
    """The disk is full or the broker is away."""

    def __init__(self) -> None:
        super().__init__("not_stored", "the server cannot reach its storage; try again")


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    speed_points: bool = False
    nicknames: bool = False
    delay: Delay = 0
    pause_for_questions: bool = False
    self_paced: bool = False
    no_skipping: bool = False
    projector: bool = False
    clip: tuple[Position, Position] | None = None
    approve: bool = True
    max_lag: Annotated[float, Meta(ge=0, le=MAX_LAG)] = 0
    starts_at: int | float | None = None
    breaks: Annotated[tuple[Break, ...], Meta(max_length=MAX_BREAKS)] = ()
    series: Annotated[str, Meta(max_length=64)] | None = None
    ask_afterwards: bool = False

    def __post_init__(self) -> None:
        if self.self_paced:
            force_setattr(self, "pause_for_questions", True)
        if self.clip and self.clip[0] >= self.clip[1]:
            raise ValueError("the clip must end after it starts")
        if self.speed_points and self.max_lag:
            raise ValueError("`speed_points` cannot go with `max_lag`, since a false lag would buy time")
        if self.starts_at is None and self.breaks:
            raise ValueError("`breaks` need `starts_at`")
        if self.starts_at is not None and not 1e12 <= self.starts_at < 1e13:
            raise ValueError("expected `starts_at` in Unix milliseconds, such as 1767225600000")
        if self.starts_at is not None and self.pause_for_questions:
            raise ValueError("`pause_for_questions` cannot go with `starts_at`, since a broadcast does not wait")


class Show(Struct, frozen=True):
    """`media` and `subtitles` are URLs on other hosts. `media_file` is a path on the server.

    A temporary show is deleted with its last session. `options` are those that the operator fixed for on-demand play.
    Versions of one show have the same `family`, since they share their answers.
    """

    id: str
    title: str
    created: int
    duration: float
    open: bool = False
    media: str | None = None
    media_file: str | None = None
    subtitles: str | None = None
    has_captions: bool = False
    temporary: bool = False
    options: dict[str, Any] = {}
    family: str | None = None


class SessionRecord(Struct, frozen=True):
    """Data is filed under `uid`, so a session that takes a deleted one's code shares nothing with it.

    `active` is when anyone was last connected, or a scheduled start that is later. A private session is one that a
    viewer started on an open show. `first_uid` is set when a session is played again, with the same host key.

    A series is stored as a record with a `series_title`. It never plays, but holds a code and the viewers of all its
    episodes, whose `series_uid` names it.
    """

    code: str
    uid: str
    key_digest: str
    show: str | None
    options: Options
    private: bool
    created: int
    active: int
    family: str | None = None
    first_uid: str | None = None
    series_uid: str | None = None
    series_title: str | None = None

    @property
    def capacity(self) -> int:
        return MAX_STORED_PRIVATE_VIEWERS if self.private else MAX_VIEWERS

    @property
    def is_series(self) -> bool:
        return self.series_title is not None

    @property
    def key_uid(self) -> str:
        """The uid of the session that the host key was made for."""
        return self.first_uid or self.uid

    @property
    def groups(self) -> list[str]:
        """The names that it can be listed under."""
        groups = [ALL_SERIES] * self.is_series
        if self.show:
            groups.append(on_demand(self.show) if self.private else games(self.family or self.show))
        if self.series_uid:
            groups.append(episodes(self.series_uid))
        return groups

    def has_key(self, key: str) -> bool:
        return hmac.compare_digest(self.key_digest, digest(key))


ALL_SERIES = "series"


def on_demand(show: str) -> str:
    """The group of a show's private sessions."""
    return f"on-demand:{show}"


def games(family: str) -> str:
    """The group of the hosted sessions on any version of a show."""
    return f"games:{family}"


def episodes(series_uid: str) -> str:
    """The group of a series' sessions."""
    return f"episodes:{series_uid}"


class ViewerRecord(Struct):
    """The id is the digest of the viewer's token, which is stored nowhere. A removed viewer has no name or answers."""

    id: str
    name: str
    removed: bool = False
    answers: dict[str, Answer] = {}
    score: int = 0
    lag: Lag = NO_LAG
    team: str | None = None


class Standings(Struct, frozen=True, omit_defaults=True):
    """The whole audience's scores, in a size that does not grow with the audience. It names nobody.

    `counts` is by tally, for the question just settled. `histogram` is by score, and leaves out zero. `taken` has, by
    question and tally, the answers of viewers just erased that an earlier `counts` included.
    """

    counts: dict[int, int] = {}
    histogram: dict[int, int] = {}
    taken: dict[str, dict[int, int]] = {}


Leader = tuple[str, str, int]
"""A viewer's id, name and score."""


class Leaders(Struct, frozen=True):
    """The ten best among those with points, in order, under today's names. `players` counts all who have joined."""

    top: tuple[Leader, ...] = ()
    players: int = 0


class Team(Struct, frozen=True):
    id: str
    name: str
    members: tuple[Leader, ...] = ()


class Pulse(Struct, frozen=True):
    """Connected viewers on all nodes, how many have answered each open question, and who has joined, newest first."""

    viewers: int = 0
    answered: dict[str, int] = {}
    players: int = 0
    arrivals: tuple[str, ...] = ()


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
