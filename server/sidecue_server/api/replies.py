"""The shapes of the API's replies, as OpenAPI describes them."""

from typing import Any, NotRequired, TypedDict

from sidecue_server.live import Choice, EpisodeFigures, Options, QuestionFigures


class Show(TypedDict):
    id: str
    title: str
    open: bool
    duration: float
    media: str | None
    subtitles: str | None
    watch_url: str | None
    options: dict[str, Any]


class Shows(TypedDict):
    shows: list[Show]


class Started(TypedDict):
    session: str
    host_key: str
    join_url: str
    player_url: str
    console_url: str
    warnings: list[str]
    left_out: int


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
    created: int
    players: int
    left_out: int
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


class Standing(Viewer):
    rank: int


class Standings(TypedDict):
    viewers: list[Standing]


class ViewerResult(Standing):
    answers: dict[str, Choice]


class QuestionResult(TypedDict):
    id: str
    kind: str
    question: str
    options: list[str]
    state: str
    answer: float | None
    counts: list[int] | None
    answered: int | None
    right: int | None
    answers: NotRequired[list[int]]
    tolerance: NotRequired[float]
    min: NotRequired[float]
    max: NotRequired[float]
    step: NotRequired[float]
    unit: NotRequired[str | None]


class AudiencePoint(TypedDict):
    at: int
    viewers: int


class Results(TypedDict):
    session: str
    questions: list[QuestionResult]
    audience: list[AudiencePoint]
    viewers: list[ViewerResult]


class Player(Viewer):
    session: str
    right: int
    asked: int
    started: int
    finished: bool
    again: bool


class Players(TypedDict):
    viewers: list[Player]


class SeriesName(TypedDict):
    series: str
    title: str


class Series(SeriesName):
    join_url: str
    created: int
    active: int
    episodes: list[str]


class SeriesList(TypedDict):
    series: list[Series]


class Figures(SeriesName):
    viewers: int
    episodes: list[EpisodeFigures]
    hardest: list[QuestionFigures]


class Door(TypedDict):
    session: str | None
    title: str
    name: str
    nicknames: bool
    locked: bool
    ended: bool
    next: str | None
    starts_at: int | None
    max_lag: float
    series: SeriesName | None
    ts: int


class Leader(TypedDict):
    name: str
    score: int
    rank: int


class Team(TypedDict):
    team: str
    name: str
    score: int
    members: list[Standing]


class Season(Standing):
    top: list[Leader]
    leaders: list[str]
    players: int
    team: Team | None
