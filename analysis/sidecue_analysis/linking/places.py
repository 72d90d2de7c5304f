"""Chooses among places of one name, or none of them."""

from collections.abc import Sequence
from itertools import pairwise

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.linking.finder import Name
from sidecue_analysis.linking.kinds import PERSON, PLACE, are_listed
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.setting import NEAR, Setting
from sidecue_analysis.text.passage import STRONG

_AREAS = ("country", "region")
_REGION_WORDS = frozenset({"state", "province", "bundesstaat", "provinz", "estado", "provincia", "état"})


def link_addresses(mentions: Sequence[Mention], setting: Setting) -> set[Mention]:
    """Link both halves of "Paris, Texas". Returns the places whose address shows them to be ones we do not know."""
    passage, unknown = setting.passage, set()
    for index, (left, right) in enumerate(pairwise(mentions)):
        comma = left.stop == right.first and passage.comma_at(right.first)
        inside = left.stop + 1 == right.first and passage.before(right.first) in passage.grammar.locatives
        areas = {one.id: one for one in right.candidates if one.type in _AREAS}
        if not areas or not (comma or inside) or any(one.in_glossary for one in left.candidates):
            continue
        if left.kind == PERSON and (inside or passage.person_cue(left.first, left.stop)):
            continue
        pairs = [
            (one.id, area)
            for one in left.candidates
            if one.type in PLACE_TYPES and one.type != "country"
            for area in sorted(setting.containers(one.id) & areas.keys())
        ]
        if pairs:
            left.link(pairs[0][0], 0.98)
            right.link(pairs[0][1], 0.98)
            right.qualifies = True
        elif comma and _is_address(mentions, index, setting):
            unknown.add(left)
    return unknown


def _is_address(mentions: Sequence[Mention], index: int, setting: Setting) -> bool:
    """Whether "A, B" ends its phrase, and is neither the start of a list nor, as in "In A, B won", of a clause."""
    left, right, passage = mentions[index], mentions[index + 1], setting.passage
    if not left.candidates or left.candidates[0].type in _AREAS or right.candidates[0].type not in _AREAS:
        return False
    following = mentions[index + 2] if index + 2 < len(mentions) else None
    listed = following and are_listed(passage, Name(right.first, right.stop), Name(following.first, following.stop))
    after = passage.after(right.stop)
    subject = after in passage.grammar.auxiliaries or (bool(after) and not passage.words.is_function(after))
    return not listed and not subject


def place_score(candidate: Candidate, group: Sequence[Mention], setting: Setting) -> float:
    """How well a place fits all mentions of a name, on the scale of popularity."""
    passage, words = setting.passage, setting.passage.words
    name = group[0]
    score = candidate.popularity + _support(candidate, group, setting)
    if candidate.type == "country":
        score += 0.1
    if not candidate.primary:
        score -= 0.08
    cues = [passage.place_cue(one.first, one.stop) for one in group]
    around = {word for one in group for word in (passage.before(one.first, 2), passage.after(one.stop))}
    if candidate.type == "region" and around & _REGION_WORDS:
        score += 0.3
    if STRONG in cues:
        score += 0.2
    elif any(cues) or any(one.listed for one in group):
        score += 0.1
    if candidate.type == "country" or len(name.words) > 1:
        return score - 0.15 * (candidate.type != "country" and _is_generic(name, setting))
    word = passage.tokens[name.first].lower
    doubtful = words.is_ordinary(word) or words.is_surname(word, common=True) or words.is_given_name(word, common=True)
    # A name that is said far more often than so small a place would be has a better-known bearer.
    overshadowed = words.zipf(word) - (2.6 + 3.0 * candidate.popularity)
    score -= max(0.12 * doubtful, min(0.25 * overshadowed, 0.25), 0.0)
    if name.kind != PLACE or (words.language == "en" and all(_has_article(one, setting) for one in group)):
        score -= 0.1 if candidate.type != "place" else 0.0
    return score


def without_shadows(candidates: Sequence[Candidate], setting: Setting) -> list[Candidate]:
    """Of a place and a namesake within it, such as Mexico and its capital, keep the one that the name stands for."""
    dropped = set()
    places = [one for one in candidates if one.type in PLACE_TYPES][:12]
    for inner in places:
        for outer in places:
            if outer.type in _AREAS and outer.id != inner.id:
                within = outer.id in setting.containers(inner.id)
                compatriots = bool(setting.containers(outer.id) & setting.containers(inner.id))
                if outer.type == "country" and within:
                    dropped.add(inner.id)
                elif inner.type == "city" and (within or (compatriots and not _has_region(inner, setting))):
                    dropped.add(outer.id if inner.popularity >= outer.popularity - 0.1 else inner.id)
    return [one for one in candidates if one.id not in dropped]


def _has_region(candidate: Candidate, setting: Setting) -> bool:
    return any(setting.entity(id).type == "region" for id in setting.containers(candidate.id))


def _support(candidate: Candidate, group: Sequence[Mention], setting: Setting) -> float:
    """What the places named around it add: its region or country, its neighbours, and places that lie in it."""

    def weight(id: str, near: float, far: float) -> float:
        distance = min(setting.distance(id, mention) for mention in group)
        return near if distance <= NEAR else far if distance < float("inf") else 0.0

    containers = setting.containers(candidate.id)
    regions = {id for id in containers if setting.entity(id).type != "country"}
    in_region = max((weight(id, 0.12 if setting.only_qualifies(id) else 0.4, 0.15) for id in regions), default=0.0)
    in_country = max((weight(id, 0.2, 0.08) for id in containers - regions), default=0.0)
    fellows = {other for id in containers - regions for other in setting.inside(id)} - {candidate.id}
    in_country = max([in_country, *(weight(id, 0.1, 0.04) for id in fellows)])
    close = {*setting.neighbours(candidate.id), *(setting.ties(candidate.id) - containers)}
    close |= {other for id in regions for other in setting.inside(id)} - {candidate.id}
    beside = sorted((weight(id, 0.2, 0.1) for id in close), reverse=True)[:2]
    return min(max(in_region, in_country) + sum(beside), 0.6)


def _is_generic(name: Mention, setting: Setting) -> bool:
    """As "Central Park" and "High Point" are, which many places could be called."""
    tokens = setting.passage.tokens[name.first : name.stop]
    return all(setting.passage.words.is_ordinary(token.lower) for token in tokens)


def _has_article(mention: Mention, setting: Setting) -> bool:
    """Towns take none: "the Hudson" is a river, and "a Pontiac" a car. "The Oakland mayor" is another matter."""
    passage = setting.passage
    determined = passage.before(mention.first) in passage.grammar.determiners | passage.grammar.possessives
    return determined and passage.before(mention.first) != "that" and passage.ends_phrase(mention.stop)
