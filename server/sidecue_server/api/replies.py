"""The shapes of the API's replies, as OpenAPI describes them."""

from typing import Any, TypedDict

from sidecue_server.live.records import Options


class Show(TypedDict):
    id: str
    title: str
    open: bool
    duration: float
    media: str | None
    subtitles: str | None
    watch_url: str | None


class Shows(TypedDict):
    shows: list[Show]


class Started(TypedDict):
    session: str
    host_key: str
    join_url: str
    player_url: str
    console_url: str
    warnings: list[str]


class Listed(TypedDict):
    session: str
    show: str | None
    private: bool
    created: int
    active: int


class Sessions(TypedDict):
    sessions: list[Listed]


class Session(TypedDict):
    session: str
    show: Show | None
    private: bool
    options: Options
    state: dict[str, Any]
    join_url: str


class Cues(TypedDict):
    cues: list[dict[str, Any]]


class Viewer(TypedDict):
    viewer: str
    name: str
    score: int


class Viewers(TypedDict):
    viewers: list[Viewer]
    more: bool


class ViewerResult(Viewer):
    rank: int
    answers: dict[str, int]


class QuestionResult(TypedDict):
    id: str
    kind: str
    question: str
    options: list[str]
    state: str
    answer: int | None
    counts: list[int] | None


class AudiencePoint(TypedDict):
    at: int
    viewers: int


class Results(TypedDict):
    session: str
    questions: list[QuestionResult]
    audience: list[AudiencePoint]
    viewers: list[ViewerResult]
