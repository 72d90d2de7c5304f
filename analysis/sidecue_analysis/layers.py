"""The type of each built-in layer. Read one with `document.select(Name)`, and write one with `Name.layer(spans)`."""

from typing import Any, ClassVar, Literal, TypeVar

import msgspec
from msgspec import Struct

from sidecue_analysis.document import TRANSCRIPT, Annotation, Document

Opening = Literal["link", "lead", "turn"]


class Caption(Annotation, frozen=True, omit_defaults=False):
    """One caption of the transcript. `turn` says that the speaker changes here, even if nobody is named."""

    LAYER = VIEW = TRANSCRIPT
    speaker: str | None = None
    turn: bool = False


class TokenSpan(Annotation, frozen=True):
    """A word, a figure or one punctuation mark. `text_of` gives the same tokens with their forms and stems."""

    LAYER = "tokens"
    VIEW = TRANSCRIPT


class Recased(Annotation, frozen=True):
    """A stretch that came in capitals or in lower case, so that its case is our guess."""

    LAYER = "cased"


class Sentence(Annotation, frozen=True, omit_defaults=False):
    LAYER = "sentences"
    speaker: str | None = None


class Name(Annotation, frozen=True):
    """A proper name. `type` is person, place, organisation or other, and `sure` says that a model is sure of it."""

    LAYER = "names"
    type: str
    sure: bool = False


class Link(Annotation, frozen=True):
    """A name that stands for an entity of the knowledge. `adjective` marks "Kenyan" for Kenya."""

    LAYER = "entities"
    id: str
    name: str
    type: str
    confidence: float
    adjective: bool = False


class Role(Annotation, frozen=True):
    """A mention of a person or an organisation that the text has introduced, with who they are in its own words.

    `said` are the characters that give the role. A `bare` role says little, as "senator" does. Someone is `harmed` if
    the text tells of harm to them, or introduces them with a charge or a diagnosis.
    """

    LAYER = "roles"
    name: str
    type: str
    role: str
    said: tuple[int, int]
    bare: bool = False
    harmed: bool = False


class Definition(Annotation, frozen=True):
    """A term where the text defines it or spells it out, with its `meaning` in the text's own words."""

    LAYER = "definitions"
    term: str
    meaning: str


class Date(Annotation, frozen=True):
    """A year, a month of a year or a day, with its `value` as ISO 8601 writes it."""

    LAYER = "dates"
    value: str


class Keyphrase(Annotation, frozen=True):
    """One mention of a phrase that the text is about. The most central phrase has a `score` of 1."""

    LAYER = "keyphrases"
    phrase: str
    score: float


class Segment(Annotation, frozen=True, omit_defaults=False):
    """One topic. Its `title` is empty where no good one was found."""

    LAYER = "segments"
    title: str = ""
    opening: Opening | None = None


class Story(Annotation, frozen=True):
    """One part of a programme, which may hold several topics. Its `title` is empty where no good one was found."""

    LAYER = "stories"
    title: str


class Sentiment(Annotation, frozen=True):
    """A sentence's mood, from -1 for sombre to 1 for cheerful."""

    LAYER = "sentiment"
    score: float


class Quote(Annotation, frozen=True):
    """Someone's words. They are `reported` when another voice quotes them."""

    LAYER = "quotes"
    speaker: str
    reported: bool
    id: str | None = None


class Speaker(Annotation, frozen=True):
    """A sentence whose speaker a name caption or a portrait names."""

    LAYER = "speakers"
    speaker: str
    confidence: float
    role: str | None = None
    id: str | None = None


class OnScreen(Annotation, frozen=True):
    """Text in the picture from `start` to `stop`, and the person whom it names. A `headline` only reports on them."""

    LAYER = VIEW = "onscreen"
    start: float
    stop: float = msgspec.field(name="end")
    name: str | None = None
    role: str | None = None
    id: str | None = None
    headline: bool = False


class Voices(Struct):
    """When each voice speaks: the start, the end and the voice's number. The layer has no spans."""

    LAYER: ClassVar[str] = "voices"
    turns: list[tuple[float, float, int]] | None = None


class Faces(Struct):
    """The tracks of the faces in the picture, each with the fields of `video.Face`. The layer has no spans."""

    LAYER: ClassVar[str] = "faces"
    tracks: list[dict[str, Any]] = []


D = TypeVar("D", Voices, Faces)


def data_of(document: Document, kind: type[D]) -> D:
    """Return a layer that is about the whole media, which is empty if it was not made."""
    return msgspec.convert(document.layers[kind.LAYER].data if kind.LAYER in document.layers else {}, kind)


class Tragedy(Annotation, frozen=True):
    """A passage that no game may touch, with the words that show it.

    Unless it is `grim`, it is only not shown to be harmless.
    """

    LAYER = "tragedy"
    terms: list[str] = msgspec.field(default_factory=list)
    grim: bool = True


class UnknownName(Struct, frozen=True):
    """A name that is linked to nothing, and how often it is mentioned."""

    name: str
    type: str
    count: int


def unknown_names(document: Document) -> list[UnknownName]:
    """Return the names that the knowledge lacks, commonest first."""
    layer = document.layers.get(Link.LAYER)
    return msgspec.convert(layer.data.get("unknown", []), list[UnknownName]) if layer else []


def links_as_json(document: Document) -> list[dict[str, object]]:
    """Return the links as `sidecue annotate` and its HTTP route give them."""
    spans = document.layers[Link.LAYER].spans if document.has(Link) else []
    return [{"begin": span.begin, "end": span.end, **span.features} for span in spans]


def is_recognised(document: Document) -> bool:
    """Return whether the transcript was recognised from the sound, so that its words may be misheard."""
    layer = document.layers.get(TRANSCRIPT)
    return bool(layer and layer.data.get("recognised"))
