"""Mentions that lead to an entity by another name: acronyms and nationalities."""

from collections.abc import Sequence
from functools import lru_cache

from sidecue_analysis.knowledge import Knowledge, name_key
from sidecue_analysis.knowledge.entity import DEMONYM, SOVEREIGN_STATE
from sidecue_analysis.linking.kinds import PERSON, PLACE
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.setting import Setting
from sidecue_analysis.text.passage import Passage


def link_acronyms(mentions: Sequence[Mention], passage: Passage) -> dict[Mention, Mention | None]:
    """For each acronym that the text itself spells out somewhere, that long name."""
    spelled: dict[str, Mention] = {}
    for mention in mentions:
        tokens = passage.tokens[mention.first : mention.stop]
        if len(tokens) > 1 and mention.kind != PERSON:
            for initials in ([one for one in tokens if one.capitalised], tokens):
                spelled.setdefault("".join(token.lower[0] for token in initials), mention)
    return {
        mention: full
        for mention in mentions
        if mention.is_acronym
        and not mention.id
        and (full := spelled.get(mention.key.replace(" ", "")))
        and (len(mention.text) > 2 or full.stop == mention.first)
        and not any(one.type == "country" for one in mention.candidates)
    }


def link_nationalities(mentions: Sequence[Mention], setting: Setting, knowledge: Knowledge) -> None:
    """Link "Kenyan" to Kenya where it describes something, but not where it is a language, a people or a dish."""
    passage = setting.passage
    if passage.words.language != "en":
        return
    countries = _countries_by_demonym(knowledge)
    for mention in mentions:
        if mention.id or mention.kind == PERSON or (mention.kind == PLACE and mention.candidates):
            continue
        if mention.key not in countries and not passage.words.is_nationality(mention.key):
            continue
        following = passage.after(mention.stop)
        describes = bool(following) and not passage.words.is_function(following)
        describes = describes and passage.before(mention.first) not in passage.grammar.language_cues
        mention.adjective = True
        if describes and following not in passage.grammar.not_national and mention.key in countries:
            setting.load([countries[mention.key]])
            mention.link(countries[mention.key], 0.7)


@lru_cache(maxsize=4)
def _countries_by_demonym(knowledge: Knowledge) -> dict[str, str]:
    """Each demonym that belongs to one state alone."""
    bearers: dict[str, set[str]] = {}
    for country in knowledge.of_type("country"):
        for claim in country.claims.get(DEMONYM, ()) if SOVEREIGN_STATE in country.items("P31") else ():
            bearers.setdefault(name_key(claim.text or ""), set()).add(country.id)
    return {key: ids.pop() for key, ids in bearers.items() if len(ids) == 1}
