"""Whether common words are a name here, when capital letters cannot tell: "turkey", "Reading", "Essen"."""

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.linking.passage import STRONG, Known, Passage

_NOTABLE = 0.35
_FAMOUS = 0.6
_LARGE_COUNTRY = 0.75


def is_proper(candidate: Candidate) -> bool:
    """Concepts, such as "death", are spelled in lower case."""
    return candidate.spelling != candidate.spelling.lower()


def bearers(known: Known, first: int, stop: int) -> list[Candidate]:
    """Those that have the tokens as their proper name, or as their name in the glossary."""
    return [one for one in known.get(first, {}).get(stop, ()) if one.in_glossary or is_proper(one)]


def is_famous(candidate: Candidate) -> bool:
    return candidate.type == "country" or candidate.popularity >= _FAMOUS


def reads_as_place(passage: Passage, known: Known, first: int, stop: int) -> bool:
    places = [one for one in known.get(first, {}).get(stop, ()) if one.type in PLACE_TYPES and is_proper(one)]
    word, lexicon = passage.tokens[first].lower, passage.lexicon
    if not places or word in passage.cues.compass or word in passage.cues.calendar:
        return False
    if (stop - first == 1 and lexicon.is_function(word)) or passage.is_on_the_menu(first, stop):
        return False
    if passage.comma_at(stop) and _names(known, stop, ("country", "region")) and not passage.is_modified(first):
        container = passage.tokens[stop].lower
        if not lexicon.is_ordinary(container) and (first in passage.starts or passage.place_cue(first, stop)):
            return True
    famous = any(map(is_famous, places))
    if passage.is_modified(first):
        # German and French give countries an article: "die Schweiz", "la Chine".
        state = any(one.type == "country" and one.popularity >= _LARGE_COUNTRY for one in places)
        return state and passage.language.countries_take_articles and passage.before(first) in passage.cues.definite
    cue = passage.place_cue(first, stop)
    if famous and (passage.after(stop) == "'s" or _is_listed(passage, known, first, stop)):
        return True
    if not passage.ends_phrase(stop):
        return False
    if not famous:
        notable = any(one.popularity >= _NOTABLE for one in places)
        return notable and cue == STRONG and not _is_verbal(passage, first)
    if cue:
        return cue == STRONG or not _is_verbal(passage, first)
    return _is_mostly_name(passage, word) or _acts_as_state(passage, first, stop)


def _names(known: Known, first: int, types: tuple[str, ...]) -> bool:
    return any(one.type in types for candidates in known.get(first, {}).values() for one in candidates)


def _is_listed(passage: Passage, known: Known, first: int, stop: int) -> bool:
    """Whether it is listed beside another country, or a place whose name is no common word: "greece and turkey"."""
    conjunctions = passage.cues.conjunctions
    beside = [
        first - 1 if passage.comma_at(first) else first - 2 if passage.before(first) in conjunctions else -1,
        stop if passage.comma_at(stop) else stop + 1 if passage.after(stop) in conjunctions else -1,
    ]
    return any(
        _names(known, index, ("country", "region", "city"))
        and any(is_famous(one) for candidates in known[index].values() for one in candidates)
        and (
            not passage.lexicon.is_ordinary(passage.tokens[index].lower)
            or all(_names(known, at, ("country",)) for at in (first, index))
        )
        for index in beside
    )


def _is_verbal(passage: Passage, first: int) -> bool:
    """As in "interested in reading" and "went to split"."""
    word, lexicon = passage.tokens[first].lower, passage.lexicon
    if not lexicon.has_tags:
        return False
    infinitive = passage.before(first) == "to" and lexicon.lemma(word + "ing") == word
    return word.endswith("ing") or lexicon.tag(word).startswith("VB") or (infinitive and bool(passage.after(first + 1)))


def _is_mostly_name(passage: Passage, word: str) -> bool:
    lexicon = passage.lexicon
    return passage.language.capitalises_nouns or (lexicon.is_proper(word) and lexicon.is_international(word))


def _acts_as_state(passage: Passage, first: int, stop: int) -> bool:
    """As in "Turkey has closed its border"."""
    subject = not passage.before(first) or passage.lexicon.is_function(passage.before(first))
    return subject and not passage.cues.statecraft.isdisjoint(passage.nearby(first, stop, 12))
