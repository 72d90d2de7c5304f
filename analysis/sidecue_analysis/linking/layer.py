"""The layers `names` and `entities`, whichever analyser writes them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from sidecue_analysis.document import Document, Layer
from sidecue_analysis.knowledge import Knowledge
from sidecue_analysis.layers import Caption, Link, Name, Recased, Role, Sentence, is_recognised
from sidecue_analysis.linking.finder import Finder
from sidecue_analysis.linking.kinds import OTHER, kinds
from sidecue_analysis.linking.linker import link
from sidecue_analysis.linking.mentions import Mention, mentions_of
from sidecue_analysis.linking.passage import Passage
from sidecue_analysis.linking.revision import Tag, revise
from sidecue_analysis.text import text_of

_UNPUNCTUATED = 100
"""Words for each full stop."""


def find_names(document: Document, knowledge: Knowledge, tag: Callable[[Passage], list[Tag]] | None = None) -> Layer:
    """Return the layer of names, as the rules find them and as a model that can `tag` each word corrects them."""
    passage = _passage(document, knowledge)
    ruled = kinds(passage, Finder(passage, document.select(Caption)).names())
    found = revise(passage, ruled, tag(passage)) if tag else {name: (kind, False) for name, kind in ruled.items()}
    return Name.layer(Name(*passage.offsets(*name), *kind) for name, kind in found.items())


def link_names(document: Document, knowledge: Knowledge) -> tuple[Passage, list[Mention]]:
    """Return the document's names, each with an `id` where that is beyond reasonable doubt."""
    passage = _passage(document, knowledge)
    mentions = mentions_of(passage, document.select(Name))
    for mention in mentions:
        role = document.select(Role).at(passage.tokens[mention.stop - 1].begin)
        # A sentence about someone is no word for what they are.
        mention.role = role.role if role and mention.text not in role.role else ""
    link(passage, mentions, heard=_may_be_misheard(document, passage))
    return passage, mentions


def entities_layer(passage: Passage, mentions: Sequence[Mention]) -> Layer:
    entities = passage.knowledge.get_many({mention.id for mention in mentions if mention.id})
    names = {id: entity.label(passage.language.code) or entity.name for id, entity in entities.items()}
    spans = (
        Link(*passage.offsets(*one.extent), entity.id, names[one.id], entity.type, one.confidence, one.adjective)
        for one in mentions
        if one.id and (entity := entities.get(one.id))
    )
    return Link.layer(spans, {"unknown": _unknown(passage, mentions)})


def _passage(document: Document, knowledge: Knowledge) -> Passage:
    text = text_of(document)
    starts = (bisect_left(text.all_words, one.begin, key=attrgetter("begin")) for one in document.select(Sentence))
    return Passage(text, starts, knowledge, document.select(Recased))


def _may_be_misheard(document: Document, passage: Passage) -> bool:
    """Whether speech recognition made the words: ours, or someone's who gave them neither case nor punctuation."""
    restored = sum(span.end - span.begin for span in document.select(Recased)) > len(passage.text) / 2
    stops = sum(map(passage.text.count, ".?!"))
    return is_recognised(document) or (restored and len(passage.tokens) > _UNPUNCTUATED * (stops + 1))


def _unknown(passage: Passage, mentions: Sequence[Mention]) -> list[dict[str, Any]]:
    """The names that are linked nowhere, commonest first. A surname counts towards its full name."""
    linked = {mention.key for mention in mentions if mention.id}
    groups: dict[str, list[Mention]] = defaultdict(list)
    for mention in mentions:
        full = mention.follows or mention
        if not (mention.id or mention.adjective or mention.borrowed) and full.key not in linked:
            groups[full.key].append(full)
    unknown = []
    for group in sorted(groups.values(), key=lambda group: -len(group)):
        name, kind = group[0].text, Counter(mention.kind for mention in group).most_common(1)[0][0]
        # A common word with a capital, or a word for a group of people, is nothing to write a card about.
        plain = " " not in name and (
            passage.lexicon.is_ordinary(name.lower()) or passage.lexicon.is_group(name.lower())
        )
        if kind != OTHER or not plain:
            unknown.append({"name": name, "type": kind, "count": len(group)})
    return unknown
