"""The layers `names` and `entities`, whichever analyser writes them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from sidecue_analysis import layers
from sidecue_analysis.document import Layer
from sidecue_analysis.knowledge import Knowledge
from sidecue_analysis.linking.finder import Name
from sidecue_analysis.linking.kinds import OTHER
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.passage import Passage


def names_layer(passage: Passage, names: Mapping[Name, tuple[str, bool]]) -> Layer:
    """From each name's kind, and whether a model is sure of it."""
    tokens = passage.tokens
    return layers.Name.layer(
        layers.Name(tokens[first].begin, tokens[stop - 1].end, kind, sure)
        for (first, stop), (kind, sure) in names.items()
    )


def entities_layer(passage: Passage, mentions: Sequence[Mention], knowledge: Knowledge) -> Layer:
    entities = knowledge.get_many({mention.id for mention in mentions if mention.id})
    spans = []
    for mention in mentions:
        if mention.id and (entity := entities.get(mention.id)):
            name = entity.label(passage.language.code) or entity.name
            begin, end = passage.tokens[mention.first].begin, passage.tokens[mention.stop - 1].end
            spans.append(layers.Link(begin, end, entity.id, name, entity.type, mention.confidence, mention.adjective))
    return layers.Link.layer(spans, {"unknown": _unknown(passage, mentions)})


def _unknown(passage: Passage, mentions: Sequence[Mention]) -> list[dict[str, Any]]:
    """The names that are linked nowhere, commonest first. A surname counts towards its full name."""
    linked = {mention.key for mention in mentions if mention.id}
    groups: dict[str, list[Mention]] = {}
    for mention in mentions:
        full = mention.follows or mention
        if not (mention.id or mention.adjective or mention.borrowed) and full.key not in linked:
            groups.setdefault(full.key, []).append(full)
    unknown = []
    for group in sorted(groups.values(), key=lambda group: -len(group)):
        name, kind = group[0], Counter(mention.kind for mention in group).most_common(1)[0][0]
        if kind != OTHER or not _is_plain(passage, name):
            unknown.append({"name": name.text, "type": kind, "count": len(group)})
    return unknown


def _is_plain(passage: Passage, name: Mention) -> bool:
    """A common word with a capital, or a word for a group of people, is nothing to write a card about."""
    lexicon, word = passage.lexicon, name.text.lower()
    return name.stop - name.first == 1 and (lexicon.is_ordinary(word) or lexicon.is_group(word))
