"""What a broker stores about shows, sessions and viewers, and the ways in which a request fails."""

import hashlib
import hmac
from typing import Annotated

from msgspec import Meta, Struct

from sidecue_core.cues import MAX_SECONDS

MAX_DELAY = 300
MAX_VIEWERS = 5_000_000
MAX_PRIVATE_VIEWERS = 100

Delay = Annotated[float, Meta(ge=0, le=MAX_DELAY)]
Position = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]

Answer = tuple[int, int]
"""A choice, and the points that it earns if its question scores."""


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
    projector: bool = False
    clip: tuple[Position, Position] | None = None
    approve: bool = True

    def __post_init__(self) -> None:
        if self.clip and self.clip[0] >= self.clip[1]:
            raise ValueError("the clip must end after it starts")


class Show(Struct, frozen=True):
    """`media` and `subtitles` are URLs on other hosts. `media_file` is a path on the server.

    A temporary show is deleted with its last session.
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


class SessionRecord(Struct, frozen=True):
    """Data is filed under `uid`, so a session that takes a deleted one's code shares nothing with it.

    `active` is when anyone was last connected. A private session is one that a viewer started on an open show.
    """

    code: str
    uid: str
    key_digest: str
    show: str | None
    options: Options
    private: bool
    created: int
    active: int

    @property
    def capacity(self) -> int:
        return MAX_PRIVATE_VIEWERS if self.private else MAX_VIEWERS

    def has_key(self, key: str) -> bool:
        return hmac.compare_digest(self.key_digest, digest(key))


class ViewerRecord(Struct):
    """The id is the digest of the viewer's token, which is stored nowhere."""

    id: str
    name: str
    removed: bool
    answers: dict[str, Answer]


class Standings(Struct, frozen=True):
    """The whole audience's scores, in a size that does not grow with the audience.

    `counts` is by choice, for the question just settled. `histogram` is by score, and leaves out zero. `top` has the
    name and score of the ten best, by viewer.
    """

    counts: dict[int, int] = {}
    histogram: dict[int, int] = {}
    top: dict[str, tuple[str, int]] = {}


class Pulse(Struct, frozen=True):
    """Connected viewers on all nodes, and how many have answered each open question."""

    viewers: int = 0
    answered: dict[str, int] = {}


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()[:32]
