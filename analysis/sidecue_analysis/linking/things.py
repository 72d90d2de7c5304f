"""Weighs organisations, works, events and other things, whose names are often common words or shared acronyms."""

from collections.abc import Sequence

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.knowledge.ids import is_item
from sidecue_analysis.linking.evidence import Evidence
from sidecue_analysis.linking.homographs import is_famous
from sidecue_analysis.linking.kinds import PERSON
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.passage import Passage


def thing_score(candidate: Candidate, group: Sequence[Mention], evidence: Evidence) -> float:
    """How well something other than a person or a place fits all mentions of a name, on the scale of popularity."""
    passage, lexicon, name = evidence.passage, evidence.passage.lexicon, group[0]
    tokens = passage.tokens[name.first : name.stop]
    content = [token.lower for token in tokens if token.text.isupper() or not lexicon.is_function(token.lower)]
    overlap, ties = evidence.overlap(candidate.id, group), evidence.affinity(candidate.id)
    score = candidate.popularity + 0.1 * min(overlap, 2) + 0.1 * min(ties, 2)
    if candidate.type == "work":
        return score + 0.4 if _is_title(group, content, evidence) else 0.0
    if candidate.type != "organisation" and _is_common_noun(candidate, group, evidence):
        return 0.0
    if name.is_acronym:
        return score + _acronym_bonus(candidate, name, overlap, evidence)
    if not candidate.primary and any(one.type in PLACE_TYPES and one.popularity > 0.3 for one in name.candidates):
        return score + 0.2 if _is_that_university(candidate, group, evidence) else 0.0
    if not overlap and any(
        one.type in PLACE_TYPES and one.popularity > candidate.popularity for one in name.candidates
    ):
        return 0.0
    common = all(map(lexicon.is_ordinary, content)) and not any(token.text.isupper() for token in tokens)
    if common and content and content[-1] in passage.cues.national_heads and evidence.is_elsewhere(candidate.id, group):
        return 0.0
    if common and not candidate.primary:
        # Many countries have a "Congress" or a "Supreme Court". It is that of the country being talked about.
        at_home = evidence.share(candidate.id, name) >= 0.3 or (
            overlap > 0 and evidence.name_words(candidate.id)[0] == name.key
        )
        return score + 0.25 if at_home and set(name.words) <= set(evidence.name_words(candidate.id)) else 0.0
    if len(content) > 1:
        return score + (0.4 if candidate.primary else 0.3) - 0.2 * (name.kind == PERSON)
    if name.kind == PERSON or lexicon.is_given_name(name.key, common=True) or lexicon.is_surname(name.key, common=True):
        return score - 0.1 if overlap and not name.personal else 0.0
    if common:
        return score + (0.1 if candidate.type == "organisation" or overlap else -0.1)
    # Stars, gods and moons lend their names to ships and firms, so a mere thing needs a word about its subject.
    unsupported = candidate.type == "other" and not overlap and not ties and lexicon.is_proper(name.key)
    return score + (0.1 if unsupported else 0.45 if candidate.primary else 0.15)


def _acronym_bonus(candidate: Candidate, name: Mention, overlap: int, evidence: Evidence) -> float:
    """Only an acronym in everyday use has one meaning. Two letters seldom do."""
    lexicon, letters = evidence.passage.lexicon, name.key.replace(" ", "")
    familiar = lexicon.zipf(letters) >= 3.5 and not lexicon.is_given_name(letters, common=True)
    if not familiar or (len(letters) == 2 and not is_famous(candidate)):
        return -0.1
    plain = candidate.type != "other" or overlap > 1 or candidate.primary
    return 0.3 * plain + 0.1 * candidate.primary + 0.1 * evidence.share(candidate.id, name)


def _is_common_noun(candidate: Candidate, group: Sequence[Mention], evidence: Evidence) -> bool:
    """Encyclopedias give every title a capital, be it "Laser" or "Air force". Wikidata's labels show true case."""
    passage, name, label = evidence.passage, group[0], evidence.entity(candidate.id).name
    said = passage.lower(name.first, name.stop)
    if len(said) == 1:
        counted = all(_is_counted(one, passage) for one in group)
        numbered = all(passage.after(one.stop).isdigit() for one in group)
        if counted or numbered or label.islower() or label.lower() in passage.cues.calendar:
            return True
    if not all(map(passage.lexicon.is_ordinary, said)):
        return False
    return label.islower() or (label[1:].islower() and (len(said) > 1 or not is_item(candidate.id)))


def _is_counted(mention: Mention, passage: Passage) -> bool:
    """As in "a Phoenix" and "a free DVD"."""
    distance = 2 if passage.lexicon.tag(passage.before(mention.first)) in ("JJ", "NN") else 1
    return passage.before(mention.first, distance) in passage.cues.indefinite and passage.ends_phrase(mention.stop)


def _is_that_university(candidate: Candidate, group: Sequence[Mention], evidence: Evidence) -> bool:
    """Whether a town's name stands for this university. Which of its teams it stands for, we cannot tell."""
    scholarly = bool(evidence.passage.cues.academic & evidence.words_around(group, 6))
    school = not {"university", "college"}.isdisjoint(evidence.name_words(candidate.id))
    return group[0].institution and scholarly and school


def _is_title(group: Sequence[Mention], content: Sequence[str], evidence: Evidence) -> bool:
    """Works borrow their names from people, days and sayings, so the text must show that it means the work."""
    passage, lexicon = evidence.passage, evidence.passage.lexicon
    cues, around = passage.cues.work_cues, evidence.words_around(group, 15)
    beside = {word for one in group for word in (passage.before(one.first), *passage.apposition(one.stop)[:5])}
    if cues & beside:
        return True
    quoted = any(passage.is_quoted(one.first, one.stop) for one in group)
    if len(content) <= 1:
        return quoted and bool(cues & around)
    headed = content[-1] in passage.cues.place_heads | passage.cues.organisation_heads | passage.cues.event_heads
    named = headed or lexicon.is_given_name(content[0], common=True) or group[0].personal
    return quoted or (not named and (len(content) > 2 or bool(cues & around)))
