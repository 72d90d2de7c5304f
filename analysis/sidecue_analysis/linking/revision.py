"""Weighs a model's tags against the names that the rules found. The glossary overrules both."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sidecue_analysis.linking.kinds import ORGANISATION, OTHER, PERSON, PLACE, kind_of
from sidecue_analysis.linking.passage import STRONG, Extent, Passage

_SURE = 0.9

Kinds = dict[Extent, tuple[str, bool]]
"""Each name with its kind, and whether a model is sure of that kind."""


class Tag(NamedTuple):
    """What a word is part of, if anything, whether it starts a new name, and how sure the model is."""

    kind: str | None = None
    starts: bool = False
    probability: float = 0.0


def revise(passage: Passage, ruled: Mapping[Extent, str], tags: Sequence[Tag]) -> Kinds:
    found: Kinds = {}
    covered: set[int] = set()
    seen = [name for name in _tagged(passage, tags, 0, len(tags)) if _is_sure(name, tags)]
    firms = {index: name for name in seen if _is_organisation(passage, name, tags) for index in range(*name)}
    for name, kind in ruled.items():
        firm = firms.get(name[0], name)
        if firm != name and firm[1] >= name[1] and covered.isdisjoint(range(*firm)):
            found[name := firm] = ORGANISATION, False
        elif name[0] not in covered:
            found |= _revised(passage, name, kind, tags)
        covered.update(range(*name))
    for name in seen:
        kind, token = tags[name[0]].kind or OTHER, passage.tokens[name[0]]
        # The model takes any "Turkey" for the country. The rules have already weighed such words.
        doubted = kind == PLACE and passage.lexicon.is_ordinary(token.lower)
        if covered.isdisjoint(range(*name)) and token.capitalised and not doubted:
            found[name] = kind, False
    return found


def _revised(passage: Passage, name: Extent, kind: str, tags: Sequence[Tag]) -> Kinds:
    """What becomes of one of the rules' names: it stays, changes its kind, is split or is dropped."""
    parts, known, length = list(_tagged(passage, tags, *name)), passage.bearers(*name), name[1] - name[0]
    if passage.in_glossary(*name) or (known and length > 1 and len(parts) != 1):
        return {name: (kind, False)}
    if len(parts) == 1 and (parts[0] == name or known):
        return {name: _kind(passage, name, kind, tags[parts[0][0]])}
    # The model reads "India Willoughby" as a country and a person.
    if len(parts) > 1 and all(_is_sure(part, tags) for part in parts) and (kind, length) != (PERSON, 2):
        return {part: _kind(passage, part, kind, tags[part[0]]) for part in parts}
    return (
        {name: (kind, False)}
        if parts or known or not all(map(passage.lexicon.is_ordinary, passage.lower(*name)))
        else {}
    )


def _tagged(passage: Passage, tags: Sequence[Tag], first: int, limit: int) -> Iterator[Extent]:
    """The names that the model sees among some words."""
    while first < limit:
        stop = first + 1
        if tags[first].kind:
            while stop < limit and tags[stop].kind and passage.joined(stop):
                if tags[stop].starts and passage.tokens[stop].gap.isspace():
                    break
                stop += 1
            yield first, stop
        first = stop


def _is_organisation(passage: Passage, name: Extent, tags: Sequence[Tag]) -> bool:
    listed = any(passage.in_glossary(first, stop) for first in range(*name) for stop in passage.known.get(first, ()))
    return tags[name[0]].kind == ORGANISATION and not listed


def _is_sure(name: Extent, tags: Sequence[Tag]) -> bool:
    return all(tag.probability >= _SURE for tag in tags[slice(*name)])


def _kind(passage: Passage, name: Extent, ruled: str, tag: Tag) -> tuple[str, bool]:
    known = {kind_of(one) for one in passage.bearers(*name)}
    if ruled == PERSON and tag.kind == PLACE:  # Trained on news, it takes "Virginia" for a state wherever it stands.
        settled = bool(passage.person_cue(*name)) or passage.lexicon.is_given_name(" ".join(passage.lower(*name)))
    else:
        placed = ruled == PLACE and PLACE in known and passage.place_cue(*name) == STRONG
        settled = placed or passage.person_cue(*name) == STRONG
    # It takes a firm for a person more often than a known name of several words is wrong.
    settled = settled or (name[1] - name[0] > 1 and bool(known) and tag.kind not in known and ruled != PLACE)
    if tag.kind is None or tag.probability < _SURE or (settled and tag.kind != ruled):
        return ruled, False
    return tag.kind, tag.kind != OTHER
