"""Weighs a model's tags against the names that the rules found. The glossary overrules both."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from sidecue_analysis.linking.finder import Finder, Name
from sidecue_analysis.linking.kinds import ORGANISATION, OTHER, PERSON, PLACE, kind_of
from sidecue_analysis.linking.passage import STRONG

if TYPE_CHECKING:
    from sidecue_analysis.linking.tagger import Tag

_SURE = 0.9


def revise(finder: Finder, ruled: Mapping[Name, str], tags: Sequence[Tag]) -> dict[Name, tuple[str, bool]]:
    """Each name with its kind, and whether the model is sure of that kind."""
    found: dict[Name, tuple[str, bool]] = {}
    covered: set[int] = set()
    seen = list(_tagged(finder, tags, 0, len(tags)))
    enclosing = {index: name for name in seen if _is_sure(name, tags) for index in range(*name)}
    for name, kind in ruled.items():
        if name.first in covered:
            continue
        covered.update(range(*name))
        candidates = finder.candidates(*name)
        longer = enclosing.get(name.first, name)
        if _swallows(finder, longer, name, tags) and covered.isdisjoint(range(longer.first, name.first)):
            covered.update(range(*longer))
            found[longer] = tags[longer.first].kind or OTHER, False
            continue
        parts = list(_tagged(finder, tags, *name))
        if any(one.in_glossary for one in candidates) or (
            candidates and name.stop - name.first > 1 and len(parts) != 1
        ):
            found[name] = kind, False
        elif len(parts) == 1 and (parts[0] == name or candidates):
            found[name] = _kind(finder, name, kind, tags[parts[0].first])
        elif len(parts) > 1 and all(_is_sure(part, tags) for part in parts) and not _is_full_name(name, kind):
            found |= {part: _kind(finder, part, kind, tags[part.first]) for part in parts}
        elif (
            parts or candidates or not all(finder.lexicon.is_ordinary(one.lower) for one in finder.tokens[slice(*name)])
        ):
            found[name] = kind, False
    for name in seen:
        tag, token = tags[name.first], finder.tokens[name.first]
        # The model takes any "Turkey" for the country. The rules have already weighed such words.
        doubted = tag.kind == PLACE and finder.lexicon.is_ordinary(token.lower)
        if covered.isdisjoint(range(*name)) and tag.probability >= _SURE and token.capitalised and not doubted:
            found[name] = tag.kind or OTHER, False
    return dict(sorted(found.items()))


def _tagged(finder: Finder, tags: Sequence[Tag], first: int, limit: int) -> Iterator[Name]:
    """The names that the model sees among some tokens."""
    while first < limit:
        stop = first + 1
        if tags[first].kind:
            while stop < limit and tags[stop].kind and finder.passage.joined(stop):
                if tags[stop].starts and finder.tokens[stop].gap.isspace():
                    break
                stop += 1
            yield Name(first, stop)
        first = stop


def _swallows(finder: Finder, longer: Name, name: Name, tags: Sequence[Tag]) -> bool:
    """Whether the model sees a name as just part of an organisation's name."""
    inside = longer != name and longer.stop >= name.stop and tags[longer.first].kind == ORGANISATION
    return inside and not any(
        one.in_glossary
        for at in range(*longer)
        for stop in finder.known.get(at, ())
        for one in finder.candidates(at, stop)
    )


def _is_full_name(name: Name, kind: str) -> bool:
    """The model reads "India Willoughby" as a country and a person."""
    return kind == PERSON and name.stop - name.first == 2


def _is_sure(part: Name, tags: Sequence[Tag]) -> bool:
    return all(tag.probability >= _SURE for tag in tags[slice(*part)])


def _kind(finder: Finder, name: Name, ruled: str, tag: Tag) -> tuple[str, bool]:
    passage, known = finder.passage, {kind_of(one) for one in finder.candidates(*name)}
    if ruled == PERSON and tag.kind == PLACE:  # Trained on news, it takes "Virginia" for a state wherever it stands.
        settled = bool(passage.person_cue(*name)) or finder.lexicon.is_given_name(passage.surface(*name).lower())
    else:
        placed = ruled == PLACE and PLACE in known and passage.place_cue(*name) == STRONG
        settled = placed or passage.person_cue(*name) == STRONG
    # It takes a firm for a person more often than a known name of several words is wrong.
    settled = settled or (name.stop - name.first > 1 and bool(known) and tag.kind not in known and ruled != PLACE)
    if tag.kind is None or tag.probability < _SURE or (settled and tag.kind != ruled):
        return ruled, False
    return tag.kind, tag.kind != OTHER
