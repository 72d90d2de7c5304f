"""Says whether a name is a person's, a place's or an organisation's."""

from collections.abc import Sequence

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.linking.finder import Finder, Name
from sidecue_analysis.linking.homographs import is_famous
from sidecue_analysis.linking.passage import STRONG, Passage

PERSON, PLACE, ORGANISATION, OTHER = "person", "place", "organisation", "other"


def kind_of(candidate: Candidate) -> str:
    if candidate.type in PLACE_TYPES:
        return PLACE
    return candidate.type if candidate.type in (PERSON, ORGANISATION) else OTHER


def kinds(finder: Finder, names: Sequence[Name]) -> list[str]:
    """The kind of each name. A word of someone's name is that person elsewhere too, unless it is plainly a place."""
    passage = finder.passage
    found = [_kind(passage, name, finder.candidates(*name)) for name in names]
    for index in range(len(names)):
        if found[index] == PLACE and _is_among_people(finder, names, found, index):
            found[index] = PERSON
    personal, placed = set(), set()
    for name, kind in zip(names, found, strict=True):
        if kind == PERSON and (name.stop - name.first > 1 or _is_cued_name(finder, name)):
            personal |= {passage.tokens[name.first].lower, passage.tokens[name.stop - 1].lower}
        elif kind == PLACE and passage.place_cue(*name) == STRONG:
            placed.add(passage.surface(*name).lower())
    for index, name in enumerate(names):
        said, candidates = passage.surface(*name).lower(), finder.candidates(*name)
        if any(one.in_glossary for one in candidates):
            continue
        if said in personal and (passage.place_cue(*name) != STRONG or not candidates):
            found[index] = PERSON
        elif said in placed or (PLACE in map(kind_of, candidates) and _is_among_places(finder, names, found, index)):
            found[index] = PLACE
    return found


def _kind(passage: Passage, name: Name, candidates: Sequence[Candidate]) -> str:
    lexicon = passage.lexicon
    said = passage.lower(name.first, name.stop)
    person, place = passage.person_cue(*name), passage.place_cue(*name)
    known = [kind_of(one) for one in candidates]
    if candidates and candidates[0].in_glossary:
        return known[0]
    if len(said) == 1 and lexicon.is_nationality(said[0]) and person != STRONG and PLACE not in known:
        return OTHER
    if candidates and candidates[0].type == "country" and not _may_be_person(passage, name):
        return PLACE
    if person == STRONG:
        return PERSON
    if place == STRONG and PLACE in known:
        return PLACE
    if passage.before(name.first) in passage.cues.named_after and PERSON not in known:
        return ORGANISATION
    if len(said) > 1:
        if kind := (known[0] if known else _head(passage, said)):
            return kind
        given = lexicon.is_given_name(said[0], common=lexicon.is_ordinary(said[0]) and not lexicon.is_surname(said[-1]))
        if (given and not passage.is_modified(name.first)) or _looks_personal(passage, said, bool(person)):
            return PERSON
        return PLACE if place == STRONG and not all(map(lexicon.is_ordinary, said)) else OTHER
    if passage.tokens[name.first].text.isupper():
        return known[0] if known else ORGANISATION
    if lexicon.is_given_name(said[0], common=True) and not passage.is_modified(name.first):
        return PERSON
    listed = lexicon.is_given_name(said[0]) or lexicon.is_surname(said[0])
    if person and listed:
        return PERSON
    if (
        lexicon.is_ordinary(said[0])
        and known == [PLACE] * len(known)
        and not place
        and not any(map(is_famous, candidates))
    ):
        return OTHER
    if known and (
        not listed or passage.is_modified(name.first) or any(map(is_famous, candidates)) or (place and PLACE in known)
    ):
        return PLACE if PLACE in known and place else known[0]
    if place == STRONG and not lexicon.is_ordinary(said[0]) and passage.tokens[name.first].text.istitle():
        return PLACE
    return PERSON if listed and not lexicon.is_ordinary(said[0]) else OTHER


def _is_cued_name(finder: Finder, name: Name) -> bool:
    """One "resident Leeds" must not make a person of every "Leeds", as one "Aunt Florence" does of "Florence"."""
    lexicon, word = finder.lexicon, finder.tokens[name.first].lower
    borne = lexicon.is_given_name(word) or lexicon.is_surname(word) or not finder.candidates(*name)
    honoured = finder.passage.before(name.first) in finder.cues.honorifics
    return honoured or (borne and bool(finder.passage.person_cue(*name)))


def _may_be_person(passage: Passage, name: Name) -> bool:
    """Countries have neighbours and are told things, too. It takes more to make a person of "India"."""
    before, cues = passage.before(name.first), passage.cues
    common = passage.lexicon.is_given_name(passage.surface(*name).lower(), common=True)
    return common or before in cues.honorifics or before in cues.relatives


def _head(passage: Passage, said: Sequence[str]) -> str | None:
    """The kind that a word such as "Street" or "University" gives a longer name."""
    cues = passage.cues
    ends = [said[at - 1] for at in range(1, len(said)) if said[at] in cues.of][:1] or [said[-1], said[0]]
    for word in ends:
        if word in cues.organisation_heads or word in cues.club_words:
            return ORGANISATION
        if word in cues.place_heads or word in cues.name_openers:
            surname = word == said[-1] and passage.lexicon.is_surname(word, common=True)
            return None if surname and passage.lexicon.is_given_name(said[0], common=True) else PLACE
        if word in cues.event_heads:
            return OTHER
    return None


def _looks_personal(passage: Passage, said: Sequence[str], cued: bool) -> bool:
    initial = len(said[0].replace(".", "")) == 1 and passage.lexicon.is_surname(said[-1])
    strange = not passage.lexicon.is_ordinary(said[0])
    if strange and passage.cues.particles.intersection(said[1:-1]) - passage.cues.of:
        return True
    return len(said) <= 3 and (initial or (strange and (cued or passage.lexicon.is_surname(said[-1]))))


def _is_among_places(finder: Finder, names: Sequence[Name], found: Sequence[str], index: int) -> bool:
    """As Georgia is in "Armenia and Georgia", and Austin in "Austin, Texas"."""
    if finder.passage.person_cue(*names[index]):
        return False
    return any(
        0 <= other < len(names)
        and found[other] == PLACE
        and bool(finder.candidates(*names[other]))
        and are_listed(finder.passage, *sorted((names[index], names[other])))
        for other in (index - 1, index + 1)
    )


def _is_among_people(finder: Finder, names: Sequence[Name], found: Sequence[str], index: int) -> bool:
    """As Paris is in "Helen and Paris"."""
    passage = finder.passage
    name, word = names[index], passage.tokens[names[index].first].lower
    if name.stop - name.first > 1 or not passage.lexicon.is_given_name(word) or passage.place_cue(*name):
        return False
    beside = [other for other in (index - 1, index + 1) if 0 <= other < len(names) and found[other] == PERSON]
    return any(
        not finder.candidates(*names[other])
        and names[other].stop - names[other].first == 1
        and are_listed(passage, *sorted((name, names[other])))
        and not passage.comma_at(max(name, names[other]).first)
        for other in beside
    )


def are_listed(passage: Passage, left: Name, right: Name) -> bool:
    if left.stop == right.first:
        return passage.comma_at(right.first)
    between = passage.tokens[left.stop].lower
    return left.stop + 1 == right.first and between in passage.cues.conjunctions and passage.joined(right.first)
