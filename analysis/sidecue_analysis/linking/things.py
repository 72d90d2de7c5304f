"""Weighs organisations, works, events and other things, whose names are often common words or shared acronyms."""

from collections.abc import Sequence

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.knowledge.entity import COUNTRY
from sidecue_analysis.linking.kinds import PERSON
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.setting import Setting

_QUOTES = frozenset("\"“„«‘'")


def thing_score(candidate: Candidate, group: Sequence[Mention], setting: Setting) -> float:
    """How well something other than a person or a place fits all mentions of a name, on the scale of popularity."""
    passage, words = setting.passage, setting.passage.words
    name = group[0]
    said = [token.lower for token in passage.tokens[name.first : name.stop]]
    content = [word for word in said if not words.is_function(word)]
    around = {word for one in group[:20] for word in passage.nearby(one.first, one.stop, 15)}
    overlap = len({words.lemma(word) for word in around} & setting.topic_words(candidate.id))
    ties = setting.ties(candidate.id)
    support = min(0.1 * overlap, 0.2) + min(0.1 * sum(setting.entity(id).type != "country" for id in ties), 0.2)
    score = candidate.popularity + support
    if candidate.type == "work":
        return score + 0.4 if _is_title(group, content, around, setting) else 0.0
    if name.is_acronym:
        familiar = words.zipf(said[0].replace(".", "")) >= 3.5 and not words.is_given_name(said[0], common=True)
        return (
            score + (0.35 if familiar and len(name.text) > 2 else 0.2 if familiar else -0.1) + 0.1 * candidate.primary
        )
    common = all(map(words.is_ordinary, content))
    if common and not _fits_country(candidate, setting):
        return 0.0
    if len(content) > 1:
        return score + (0.4 if candidate.primary or not common else 0.2)
    if name.kind == PERSON or words.is_given_name(said[0], common=True) or words.is_surname(said[0], common=True):
        return score - 0.1 if name.kind != PERSON else 0.0
    if common:
        return score + (0.1 if candidate.primary else 0.0)
    return score + (0.4 if candidate.primary else 0.15)


def _is_title(group: Sequence[Mention], content: Sequence[str], around: set[str], setting: Setting) -> bool:
    """Works borrow their names from people, days and sayings, so the text must show that it means the work."""
    passage, words = setting.passage, setting.passage.words
    cues = passage.grammar.work_cues
    beside = {word for one in group for word in (passage.before(one.first), *passage.apposition(one.stop)[:5])}
    if len(content) > 2 or cues & beside:
        return True
    quoted = any(passage.tokens[one.first].gap.strip()[-1:] in _QUOTES for one in group)
    if len(content) == 2:
        return quoted or bool(cues & around) or not (group[0].kind == PERSON or words.is_given_name(content[0]))
    return quoted and bool(cues & around)


def _fits_country(candidate: Candidate, setting: Setting) -> bool:
    """Many countries have a "Supreme Court". An alias made of common words needs its own country in the text."""
    countries = [*setting.entity(candidate.id).items(COUNTRY)]
    return candidate.primary or not countries or any(id in setting.ties(candidate.id) for id in countries)
