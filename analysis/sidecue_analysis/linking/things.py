"""Weighs organisations, works, events and other things, whose names are often common words or shared acronyms."""

from collections.abc import Sequence

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.knowledge.entity import PLACE_TYPES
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
    if setting.entity(candidate.id).name.islower() and candidate.type != "organisation":
        return 0.0
    if name.is_acronym:
        familiar = words.zipf(said[0].replace(".", "")) >= 3.5 and not words.is_given_name(said[0], common=True)
        bonus = (0.3 if len(name.text) > 2 else 0.1) if familiar else -0.1
        return score + bonus + 0.1 * candidate.primary + 0.1 * setting.share(candidate.id, name)
    if not candidate.primary and any(one.type in PLACE_TYPES and one.popularity > 0.3 for one in name.candidates):
        return (
            score + 0.2 if candidate.type == "organisation" and _is_that_institution(candidate, group, setting) else 0.0
        )
    common = all(map(words.is_ordinary, content))
    if common and not candidate.primary and not (candidate.type == "organisation" and overlap):
        # Many countries have a "Congress" or a "Supreme Court". It is that of the country being talked about.
        share = setting.share(candidate.id, name)
        return score + 0.4 * share if share >= 0.3 else 0.0
    if len(content) > 1:
        return score + (0.4 if candidate.primary else 0.3) - 0.2 * (name.kind == PERSON)
    if words.is_given_name(said[0], common=True) or words.is_surname(said[0], common=True) or name.kind == PERSON:
        return score - 0.1 if overlap and not name.personal else 0.0
    if common:
        return score + (0.1 if candidate.type == "organisation" or overlap else -0.1)
    # Stars, gods and moons lend their names to ships and firms, so a mere thing needs a word about its subject.
    unsupported = candidate.type == "other" and not support and words.is_proper(said[0])
    return score + (0.1 if unsupported else 0.45 if candidate.primary else 0.15)


def _is_that_institution(candidate: Candidate, group: Sequence[Mention], setting: Setting) -> bool:
    """Whether a town's name stands for this university. Which of its teams it stands for, we cannot tell."""
    passage = setting.passage
    scholarly = any(passage.grammar.academic.intersection(passage.nearby(one.first, one.stop, 6)) for one in group)
    school = not setting.topic_words(candidate.id).isdisjoint({"university", "college", "school"})
    return group[0].institution and scholarly and school


def _is_title(group: Sequence[Mention], content: Sequence[str], around: set[str], setting: Setting) -> bool:
    """Works borrow their names from people, days and sayings, so the text must show that it means the work."""
    passage, words = setting.passage, setting.passage.words
    cues = passage.grammar.work_cues
    beside = {word for one in group for word in (passage.before(one.first), *passage.apposition(one.stop)[:5])}
    if cues & beside:
        return True
    quoted = any(passage.tokens[one.first].gap.strip()[-1:] in _QUOTES for one in group)
    if len(content) == 1:
        return quoted and bool(cues & around)
    headed = (
        content[-1] in passage.grammar.place_heads | passage.grammar.organisation_heads | passage.grammar.event_heads
    )
    named = headed or words.is_given_name(content[0], common=True) or group[0].personal
    return quoted or (not named and (len(content) > 2 or bool(cues & around)))
