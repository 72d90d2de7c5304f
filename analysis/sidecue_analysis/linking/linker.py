"""Decides which entity each name stands for. When in doubt, it is none."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import pairwise

from sidecue_analysis.knowledge import Candidate, Knowledge
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.linking.derived import link_acronyms, link_nationalities, link_short_forms
from sidecue_analysis.linking.evidence import Evidence
from sidecue_analysis.linking.finder import Name
from sidecue_analysis.linking.homographs import is_famous
from sidecue_analysis.linking.kinds import PERSON, PLACE, are_listed
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.passage import Passage
from sidecue_analysis.linking.people import full_names, person_score
from sidecue_analysis.linking.places import link_addresses, place_score, without_doubles
from sidecue_analysis.linking.things import thing_score

_ENOUGH = 0.6
_MARGIN = 0.12
"""The score that a candidate needs, and its lead over the next."""
_ROUNDS = 3


def link(passage: Passage, mentions: Sequence[Mention], knowledge: Knowledge) -> None:
    """Set `id` on each mention that is beyond reasonable doubt."""
    evidence = Evidence(passage, mentions, knowledge)
    _mark_lists(passage, mentions)
    for mention in mentions:
        if listed := [one for one in mention.candidates if one.in_glossary]:
            mention.candidates = listed
            if len(listed) == 1:
                mention.link(listed[0].id, 1.0)
    elsewhere = link_addresses(mentions, evidence)
    _mark_roles(passage, mentions)
    short = {one: full for one, full in full_names(mentions, evidence).items() if not one.id}
    defined = link_acronyms(mentions, passage)
    link_nationalities([one for one in mentions if one not in short], evidence, knowledge)
    groups: dict[Hashable, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if mention.candidates and mention not in short and mention not in defined and not mention.adjective:
            groups[mention.key, mention.kind == PERSON, mention.institution, *mention.candidates].append(mention)
    open_groups = [rest for group in groups.values() if (rest := _follow_addresses(group, elsewhere))]
    # Each round sees the links of the last, so the clear cases settle the doubtful ones.
    for _ in range(_ROUNDS):
        evidence.learn(mentions)
        for group in open_groups:
            _choose(group, evidence)
    for mention, full in (short | defined).items():
        mention.follows = full
        if full and full.id:
            mention.link(full.id, full.confidence - 0.05)
    link_short_forms(mentions, evidence)


def _mark_lists(passage: Passage, mentions: Sequence[Mention]) -> None:
    for left, right in pairwise(mentions):
        places = all(one.kind == PLACE and one.candidates for one in (left, right))
        if places and are_listed(passage, Name(left.first, left.stop), Name(right.first, right.stop)):
            left.listed = right.listed = True


def _mark_roles(passage: Passage, mentions: Sequence[Mention]) -> None:
    people = {
        one.key for one in mentions if one.kind == PERSON and (one.sure or passage.person_cue(one.first, one.stop))
    }
    for mention in mentions:
        mention.personal = mention.kind == PERSON and mention.key in people
        if mention.candidates and mention.kind != PERSON and not mention.id:
            mention.institution = passage.is_institution(mention.first, mention.stop)
            team = mention.candidates[0].type in ("country", "region") and passage.is_team(mention.first, mention.stop)
            mention.borrowed = team or passage.is_in_title(mention.first, mention.stop)
            if mention.borrowed:
                mention.candidates = [one for one in mention.candidates if one.in_glossary]
            if passage.is_river(mention.first, mention.stop):
                mention.borrowed = True
                mention.candidates = [one for one in mention.candidates if one.in_glossary or one.type == "place"]
            if passage.is_on_the_menu(mention.first, mention.stop):
                named = passage.after(mention.stop) not in passage.cues.set_phrases
                mention.candidates = [
                    one
                    for one in mention.candidates
                    if one.in_glossary or one.type not in PLACE_TYPES or (named and one.type == "country")
                ]


def _follow_addresses(group: Sequence[Mention], elsewhere: set[Mention]) -> list[Mention]:
    """After "Paris, Texas", plain "Paris" is that one too. Returns the mentions that are still to be decided."""
    settled = {mention.id for mention in group if mention.id or mention in elsewhere}
    rest = [mention for mention in group if not mention.id and mention not in elsewhere]
    if not settled:
        return rest
    if len(settled) == 1 and (id := settled.pop()):
        for mention in rest:
            mention.link(id, 0.9)
    return []


def _choose(group: Sequence[Mention], evidence: Evidence) -> None:
    scored = [(_score(one, group, evidence), one) for one in without_doubles(group[0].candidates, evidence)]
    (best, chosen), *rivals = sorted(scored, key=lambda pair: -pair[0])
    # Between two famous bearers, such as the Georgias, a little more fame is no reason.
    lead = min((best - score - 0.1 * _are_peers(chosen, one, evidence) for score, one in rivals), default=1.0)
    for mention in group:
        mention.id = None
        if best >= _ENOUGH and lead >= _MARGIN:
            mention.link(chosen.id, min(0.7 + (best - _ENOUGH) / 2, 0.6 + lead, 0.97))


def _are_peers(one: Candidate, other: Candidate, evidence: Evidence) -> bool:
    return (
        other.primary
        and is_famous(other)
        and is_famous(one)
        and not evidence.countries(one.id) & evidence.countries(other.id)
    )


def _score(candidate: Candidate, group: Sequence[Mention], evidence: Evidence) -> float:
    kind = group[0].kind
    if candidate.type == "person":
        return person_score(candidate, group, evidence) if kind != PLACE else 0.0
    if candidate.type in PLACE_TYPES:
        return place_score(candidate, group, evidence)
    return thing_score(candidate, group, evidence)
