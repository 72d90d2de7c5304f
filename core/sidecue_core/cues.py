"""Cues, and the types that their JSON must fit.

A cue keeps its JSON as a plain dict, so that fields and kinds from a later release pass through untouched. The types
here validate that dict and generate the published schema.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from sidecue_core.errors import SidecueError

FORMAT_VERSION = 1
RESERVED_FIELDS = ("id", "start", "end", "at", "until")
MAX_ID_LENGTH = 200
MAX_NESTING = 16
MAX_SECONDS = 1000 * 3600
MAX_ESTIMATE = 1e15
MAX_STEPS = 1_000_000
_ROUNDING = 1e-6  # Of a step: 0.1 + 0.2 must count as 0.3.

SCORED_KINDS = ("quiz", "estimate", "multi")
"""The kinds that have a right answer, and so travel sealed."""
QUESTION_KINDS = (*SCORED_KINDS, "poll")

Line = Annotated[str, Meta(max_length=1000, pattern=r"\S")]
Text = Annotated[str, Meta(max_length=10_000)]
Link = Annotated[str, Meta(max_length=2000, pattern=r"^[Hh][Tt][Tt][Pp][Ss]?://\S+$")]
Seconds = Annotated[float, Meta(ge=0)]
Options = Annotated[list[Line], Meta(min_length=2, max_length=10)]
Index = Annotated[int, Meta(ge=0)]
Figure = (
    Annotated[int, Meta(ge=-int(MAX_ESTIMATE), le=int(MAX_ESTIMATE))]
    | Annotated[float, Meta(ge=-MAX_ESTIMATE, le=MAX_ESTIMATE)]
)
Outline = Annotated[str, Meta(pattern=r"^[MmLlHhVvZz0-9 ,.-]*$")]


class Entity(Struct, omit_defaults=True):
    """Who or what a cue is about. The id is Wikidata's where known."""

    id: Line
    name: Line | None = None
    type: Line | None = None
    same_as: list[Line] = []


class Source(Struct, omit_defaults=True):
    """Where a cue's facts come from."""

    name: Line
    url: Link | None = None
    licence: Line | None = None


class Fact(Struct):
    """One row of a card's key facts."""

    label: Line
    value: Line


class Picture(Struct, omit_defaults=True):
    """A picture inside the track, as a data URL, so that phones contact nobody else."""

    src: Annotated[str, Meta(pattern=r"^data:image/(jpeg|png|webp|gif);base64,[A-Za-z0-9+/]+=*$")]
    alt: Text = ""
    credit: Line | None = None
    licence: Line | None = None
    url: Link | None = None


class Locator(Struct, omit_defaults=True):
    """A map as SVG path data: `land` is the surroundings, `shape` the place itself, and `point` a marker's x and y."""

    width: Annotated[int, Meta(gt=0)]
    height: Annotated[int, Meta(gt=0)]
    land: Outline
    shape: Outline = ""
    point: tuple[float, float] | None = None


class Evidence(Struct):
    """The passage of the programme behind a cue, in media seconds."""

    text: Text
    start: Seconds
    end: Seconds


class Body(Struct, tag_field="kind", kw_only=True, omit_defaults=True):
    v: Literal[1]
    entity: Entity | None = None
    source: Source | None = None
    evidence: Evidence | None = None
    confidence: Annotated[float, Meta(ge=0, le=1)] | None = None
    review: bool = False
    origin: Literal["programme", "knowledge"] | None = None


class Card(Body, tag="card", kw_only=True):
    """Background on something just mentioned."""

    title: Line
    text: Text
    facts: list[Fact] = []
    flag: Line | None = None
    map: Locator | None = None
    image: Picture | None = None
    url: Link | None = None


class Quiz(Body, tag="quiz", kw_only=True):
    """A scored question. `answer` counts from zero. With `guess`, it runs before the programme gives the answer."""

    question: Line
    options: Options
    answer: Index
    explanation: Text | None = None
    guess: bool = False
    harmless_for: Seconds | None = None

    def __post_init__(self) -> None:
        _refuse_repeats(self.options)
        if self.answer >= len(self.options):
            raise ValueError(f"`answer` is {self.answer}, but the options count from 0 to {len(self.options) - 1}")


class Estimate(Body, tag="estimate", kw_only=True):
    """A scored question on a slider from `min` to `max`. A number within `tolerance` of `answer` is right."""

    question: Line
    min: Figure
    max: Figure
    step: Figure
    unit: Line | None = None
    answer: Figure
    tolerance: Figure
    explanation: Text | None = None
    guess: bool = False
    harmless_for: Seconds | None = None

    def __post_init__(self) -> None:
        if self.min >= self.max:
            raise ValueError("`max` must be above `min`")
        if not 0 < self.step <= (self.max - self.min) * (1 + _ROUNDING):
            raise ValueError("`step` must be above 0, and no more than the distance from `min` to `max`")
        if (self.max - self.min) / self.step > MAX_STEPS:
            raise ValueError(f"the slider may have at most {MAX_STEPS:,} steps")
        if not self.min <= self.answer <= self.max:
            raise ValueError(f"`answer` is {self.answer}, but the slider runs from {self.min} to {self.max}")
        if self.tolerance < 0:
            raise ValueError("`tolerance` cannot be negative")
        last = math.floor((self.max - self.min) / self.step + _ROUNDING)
        nearest = self.min + self.step * min(last, round((self.answer - self.min) / self.step))
        if not is_within(nearest, self.answer, self.tolerance, self.step):
            raise ValueError("no step of the slider is within `tolerance` of `answer`")


class Multi(Body, tag="multi", kw_only=True):
    """A scored question with one or more right options. Only exactly those in `answers` are right."""

    question: Line
    options: Options
    answers: Annotated[list[Index], Meta(min_length=1, max_length=10)]
    explanation: Text | None = None
    guess: bool = False
    harmless_for: Seconds | None = None

    def __post_init__(self) -> None:
        _refuse_repeats(self.options)
        if len(set(self.answers)) < len(self.answers):
            raise ValueError("`answers` names an option twice")
        if (last := max(self.answers)) >= len(self.options):
            raise ValueError(f"`answers` has {last}, but the options count from 0 to {len(self.options) - 1}")


class Poll(Body, tag="poll", kw_only=True):
    """A question with no right answer."""

    question: Line
    options: Options

    def __post_init__(self) -> None:
        _refuse_repeats(self.options)


class Quote(Body, tag="quote", kw_only=True):
    """Words from the programme."""

    text: Text = ""
    speaker: Line | None = None


class Chapter(Body, tag="chapter", kw_only=True):
    """The start of a topic."""

    title: Text = ""
    text: Text = ""


class Related(Body, tag="related", kw_only=True):
    """A link to other coverage."""

    title: Text = ""
    text: Text = ""
    url: Link | None = None
    image: Picture | None = None


KINDS: dict[str, type[Body]] = {
    "card": Card,
    "quiz": Quiz,
    "estimate": Estimate,
    "multi": Multi,
    "poll": Poll,
    "quote": Quote,
    "chapter": Chapter,
    "related": Related,
}


@dataclass(frozen=True, slots=True)
class Cue:
    """What phones show while `start <= position < end`. `body` is the cue's JSON object."""

    id: str
    start: float
    end: float
    body: dict[str, Any]

    @property
    def kind(self) -> str:
        return str(self.body["kind"])


def is_within(number: float, answer: float, tolerance: float, step: float) -> bool:
    """Whether `number` is right for an estimate, allowing for the rounding of decimal fractions."""
    return abs(number - answer) <= tolerance + step * _ROUNDING


def to_body(typed: Body) -> dict[str, Any]:
    """The JSON object of a typed body, with `v`, `kind` and the kind's own fields first."""
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(typed))
    shared = {name: fields.pop(name) for name in Body.__struct_fields__ if name in fields}
    return {"v": shared.pop("v"), **fields, **shared}


def validate_cue(cue: Cue) -> None:
    """Raise SidecueError unless the cue can be written to a track and read back the same."""
    if not cue.id.strip():
        raise SidecueError("the cue has no id")
    if len(cue.id) > MAX_ID_LENGTH:
        raise SidecueError(f"the id is longer than {MAX_ID_LENGTH} characters")
    if "-->" in cue.id or not cue.id.isprintable():
        raise SidecueError("an id cannot hold `-->`, a line break or a control character")
    if not (0 <= cue.start <= MAX_SECONDS and cue.end <= MAX_SECONDS):
        raise SidecueError(f"times must be between 0 and {MAX_SECONDS // 3600} hours")
    if not (cue.end >= 0 and round(cue.end * 1000) > round(cue.start * 1000)):
        raise SidecueError("the cue must end after it starts")
    validate_body(cue.body)


def validate_body(body: object) -> None:
    """Raise SidecueError unless `body` fits the format. Unknown kinds and fields are allowed."""
    if not isinstance(body, dict):
        raise SidecueError("expected a JSON object")
    if type(body.get("v")) is not int or body["v"] != FORMAT_VERSION:
        found = f"got {body['v']!r:.20}" if "v" in body else "but it is missing"
        raise SidecueError(f"expected `v` to be {FORMAT_VERSION}, {found}")
    if not isinstance(body.get("kind"), str) or not body["kind"]:
        raise SidecueError(f"expected a `kind`, such as {', '.join(KINDS)}")
    if reserved := [name for name in RESERVED_FIELDS if name in body]:
        raise SidecueError(f"`{reserved[0]}` is reserved for the wire, and cannot be a field of a cue")
    _check_values(body, MAX_NESTING)
    if body["kind"] in KINDS:
        try:
            msgspec.convert(body, KINDS[body["kind"]])
        except msgspec.ValidationError as error:
            raise SidecueError(f"not a valid {body['kind']}: {error}") from error


def _check_values(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth == 0:
            raise SidecueError(f"the JSON is nested deeper than {MAX_NESTING} levels")
        for item in value.values() if isinstance(value, dict) else value:
            _check_values(item, depth - 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise SidecueError("JSON cannot hold an infinite or undefined number")


def _refuse_repeats(options: list[str]) -> None:
    if len({option.strip() for option in options}) < len(options):
        raise ValueError("two options are the same")
