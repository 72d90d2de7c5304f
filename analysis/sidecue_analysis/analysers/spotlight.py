"""Entities as DBpedia Spotlight links them, where it is sure, and as `entities` does elsewhere."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.knowledge import id_of
from sidecue_analysis.layers import Link, Sentence
from sidecue_analysis.linking import Mention, Passage, entities_layer, link_names

_REQUEST_LENGTH = 5000
_SURE = 0.8
_TYPES = {"DBpedia:Person": "person", "DBpedia:Organisation": "organisation", "DBpedia:Place": "place"}


class Spot(NamedTuple):
    begin: int
    end: int
    id: str
    name: str
    type: str
    score: float


def _run(document: Document, context: Context) -> Layer:
    passage, mentions = link_names(document, knowledge := context.knowledge)
    spots = {(spot.begin, spot.end): spot for spot in _ask(passage, document.select(Sentence), context)}
    taken = {
        mention: spot
        for mention in mentions
        if (spot := spots.get(passage.offsets(*mention.extent))) and spot.score >= _SURE and _is_open(mention, spot)
    }
    ids = sorted({spot.id for spot in taken.values()})
    knowledge.fetch_facts(ids, passage.language.code)
    for mention, spot in taken.items():
        mention.link(spot.id, spot.score)
    for mention in mentions:
        if mention.follows in taken:
            mention.follow(mention.follows)
    layer = entities_layer(passage, mentions)
    known, by_id = knowledge.get_many(ids), {spot.id: spot for spot in taken.values()}
    strangers = [
        Link(*passage.offsets(*one.extent), spot.id, spot.name, spot.type, one.confidence)
        for one in mentions
        if (spot := by_id.get(one.id or "")) and spot.id not in known
    ]
    return replace(layer, spans=sorted(layer.spans + Link.layer(strangers).spans, key=lambda span: span.begin))


def _is_open(mention: Mention, spot: Spot) -> bool:
    """The glossary and an address outrank Spotlight, which also takes any "Noah" for the famous one."""
    if mention.confidence >= 0.98 or mention.follows or mention.adjective:
        return False
    return mention.kind != "person" or (len(mention.words) > 1 and spot.type in ("person", "other"))


def _ask(passage: Passage, sentences: Sequence[Sentence], context: Context) -> Iterator[Spot]:
    from sidecue_analysis.knowledge import ServiceDown, Web

    base = str(context.options["spotlight"]).rstrip("/").removesuffix("/annotate").removesuffix("/candidates")
    try:
        with closing(Web()) as web:
            for begin, end in _requests(sentences):
                text = passage.text[begin:end]
                reply = web.json(f"{base}/candidates", form={"text": text, "confidence": "0.5"})
                yield from _spots(reply, text, begin, passage.language.code)
    except ServiceDown as error:
        context.warn(f"DBpedia Spotlight did not answer, so names are linked without it: {error}")
    except (AttributeError, KeyError, TypeError, ValueError):
        context.warn("the reply is not DBpedia Spotlight's, so names are linked without it")


def _requests(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    first = 0
    for index, sentence in enumerate(sentences):
        if index + 1 == len(sentences) or sentences[index + 1].end - sentences[first].begin > _REQUEST_LENGTH:
            yield sentences[first].begin, sentence.end
            first = index + 1


def _spots(reply: Any, text: str, base: int, language: str) -> Iterator[Spot]:
    # Spotlight is written in Java, whose offsets count an emoji as two.
    units = [0, *accumulate(2 if ord(character) > 0xFFFF else 1 for character in text)]
    for form in _listed(reply["annotation"].get("surfaceForm")):
        begin = bisect_left(units, int(form["@offset"]))
        end = begin + len(str(form["@name"]))
        resources = _listed(form.get("resource"))
        if resources and text[begin:end] == str(form["@name"]):
            best = max(resources, key=lambda resource: float(resource["@finalScore"]))
            uri, types = str(best["@uri"]), best.get("@types", "").replace(",", " ").split()
            id = id_of(uri if uri.startswith("http") else f"https://{language}.wikipedia.org/wiki/{uri}")
            kind = next((kind for name, kind in _TYPES.items() if name in types), "other")
            yield Spot(base + begin, base + end, id, str(best["@label"]), kind, float(best["@finalScore"]))


def _listed(value: Any) -> list[Any]:
    """Spotlight writes a list of one as its element, and leaves out an empty one."""
    return value if isinstance(value, list) else [value] if value else []


ANALYSER = Analyser(
    name="spotlight",
    version="2",
    description=Path(__file__).with_suffix(".ttl"),
    run=_run,
    unavailable=lambda context: None if context.options.get("spotlight") else "give `spotlight` URL",
)
