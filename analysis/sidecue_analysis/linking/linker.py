"""Decides which entity each name stands for. When in doubt, it is none."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

from sidecue_analysis.knowledge import PLACE_TYPES, Candidate
from sidecue_analysis.linking.derived import find_acronyms, link_nationalities, link_short_forms
from sidecue_analysis.linking.evidence import Evidence
from sidecue_analysis.linking.homographs import is_famous
from sidecue_analysis.linking.kinds import PERSON, PLACE
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.passage import Passage
from sidecue_analysis.linking.people import full_names, person_score
from sidecue_analysis.linking.places import link_addresses, place_score, without_doubles
from sidecue_analysis.linking.things import thing_score, without_products

_ENOUGH, _MARGIN = 0.6, 0.12
"""The score that a candidate needs, and its lead over the next. A score is its popularity, moved by the evidence."""
_HEARD_ONCE = 0.15
"""How much more a name needs that speech recognition gave only once."""
_ROUNDS = 3


def link(passage: Passage, mentions: Sequence[Mention], *, heard: bool) -> None:
    """Set `id` on each mention that is beyond reasonable doubt. `heard` words may have been misheard."""
    evidence = Evidence(passage, mentions)
    elsewhere = link_addresses(mentions, evidence)
    _mark_lists(passage, mentions)
    _mark_uses(passage, mentions)
    short = {one: full for one, full in full_names(mentions, evidence).items() if not one.id}
    link_nationalities([one for one in mentions if one not in short], evidence)
    short |= find_acronyms(mentions, passage)
    groups: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.candidates and mention not in short and not mention.adjective:
            groups[
                mention.key, mention.kind == PERSON, mention.institution, mention.regional, *mention.candidates
            ].append(mention)
    open_groups = [rest for group in groups.values() if (rest := _follow_addresses(group, elsewhere))]
    # Each round sees the links of the last, so the clear cases settle the doubtful ones.
    for _ in range(_ROUNDS):
        evidence.learn(mentions)
        for group in open_groups:
            _choose(group, evidence, _ENOUGH + _HEARD_ONCE * (heard and len(group) == 1))
    for mention, full in short.items():
        mention.follow(full)
    link_short_forms(mentions, evidence)
    for mention in mentions:
        mention.adjective |= mention.key in passage.cues.parties


def _mark_lists(passage: Passage, mentions: Sequence[Mention]) -> None:
    """In "Texas, New York and Washington", the one that can only be a state shows that all are."""
    lists: list[list[Mention]] = []
    for left, right in pairwise(mentions):
        places = all(one.kind == PLACE and one.candidates and not one.id for one in (left, right))
        if places and passage.are_listed(left.stop, right.first):
            lists += [] if left.listed else [[left]]
            lists[-1].append(right)
            left.listed = right.listed = True
    for members in lists:
        types = [{one.type for one in member.candidates if is_famous(one)} for member in members]
        for member in members:
            member.regional = {"region"} in types and {"city"} not in types and {"country"} not in types


def _mark_uses(passage: Passage, mentions: Sequence[Mention]) -> None:
    people = {one.key for one in mentions if one.kind == PERSON and (one.sure or passage.person_cue(*one.extent))}
    for mention in mentions:
        mention.personal = mention.kind == PERSON and mention.key in people
        if mention.candidates and mention.kind != PERSON and not mention.id and not mention.candidates[0].in_glossary:
            mention.institution = passage.is_institution(*mention.extent)
            _drop_borrowed(passage, mention)


def _drop_borrowed(passage: Passage, mention: Mention) -> None:
    """A team, a title, a river or a dish has only borrowed the name."""
    name, candidates = mention.extent, mention.candidates
    if mention.club:
        mention.candidates = [one for one in candidates if one.type not in PLACE_TYPES or not passage.is_team(*name)]
        mention.borrowed = True
        return
    if (candidates[0].type in ("country", "region") and passage.is_team(*name)) or passage.is_in_title(*name):
        mention.borrowed, mention.candidates = True, []
    elif passage.is_river(*name):
        mention.borrowed, mention.candidates = True, [one for one in candidates if one.type == "place"]
    elif passage.is_food(*name):
        kept = () if passage.after(mention.stop) in passage.cues.set_phrases else ("country",)
        mention.candidates = [one for one in candidates if one.type not in PLACE_TYPES or one.type in kept]


def _follow_addresses(group: Sequence[Mention], elsewhere: set[Mention]) -> list[Mention]:
    """After "Paris, Texas", plain "Paris" is that one too. Returns the mentions that are still to be decided."""
    settled = {mention.id for mention in group if mention.id or mention in elsewhere}
    rest = [mention for mention in group if not mention.id and mention not in elsewhere]
    if len(settled) == 1 and (id := next(iter(settled))):
        for mention in rest:
            mention.link(id, 0.9)
    return [] if settled else rest


def _choose(group: Sequence[Mention], evidence: Evidence, enough: float) -> None:
    candidates = without_products(without_doubles(group[0].candidates, evidence), evidence)
    scored = [(_score(one, group, evidence), one) for one in candidates]
    (best, chosen), *rivals = sorted(scored, key=lambda pair: -pair[0])
    lead = min((best - score - 0.1 * _are_peers(chosen, one, evidence) for score, one in rivals), default=1.0)
    clear = best >= enough and lead >= _MARGIN
    for mention in group:
        mention.link(chosen.id if clear else None, min(0.7 + (best - enough) / 2, 0.6 + lead, 0.97))


def _are_peers(one: Candidate, other: Candidate, evidence: Evidence) -> bool:
    """Between two famous bearers, such as the Georgias, a little more fame is no reason."""
    famous = other.primary and is_famous(other) and is_famous(one)
    return famous and not evidence.countries(one.id) & evidence.countries(other.id)


def _score(candidate: Candidate, group: Sequence[Mention], evidence: Evidence) -> float:
    if candidate.type == "person":
        return person_score(candidate, group, evidence) if group[0].kind != PLACE else 0.0
    return (place_score if candidate.type in PLACE_TYPES else thing_score)(candidate, group, evidence)
