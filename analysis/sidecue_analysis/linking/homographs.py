"""Whether common words are a place here, when capital letters cannot tell: "turkey", "Reading", "Essen"."""

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.linking.passage import STRONG, Passage

# Levels of popularity: a town of some 100,000 people, a city that everybody has heard of, and a large country.
NOTABLE, FAMOUS, _LARGE_COUNTRY = 0.35, 0.6, 0.75


def is_famous(candidate: Candidate) -> bool:
    return candidate.type == "country" or candidate.popularity >= FAMOUS


def reads_as_place(passage: Passage, first: int, stop: int) -> bool:
    places, word, cues = passage.places(first, stop), passage.tokens[first].lower, passage.cues
    grammatical = (
        word in cues.compass or word in cues.calendar or (stop - first == 1 and passage.lexicon.is_function(word))
    )
    if not places or grammatical or passage.is_food(first, stop):
        return False
    if passage.is_modified(first):
        state = any(one.type == "country" and one.popularity >= _LARGE_COUNTRY for one in places)
        return state and passage.language.countries_take_articles and passage.before(first) in cues.definite
    if _has_address(passage, first, stop):
        return True
    if any(map(is_famous, places)):
        return _reads_as_famous_place(passage, first, stop)
    placed = passage.place_cue(first, stop) == STRONG and passage.ends_phrase(stop) and not _is_verbal(passage, first)
    return placed and places[0].popularity >= NOTABLE


def _reads_as_famous_place(passage: Passage, first: int, stop: int) -> bool:
    word, lexicon, cue = passage.tokens[first].lower, passage.lexicon, passage.place_cue(first, stop)
    if passage.after(stop) == "'s" or _is_listed(passage, first, stop):
        return True
    if cue or not passage.ends_phrase(stop):
        return passage.ends_phrase(stop) and (cue == STRONG or not _is_verbal(passage, first))
    mostly_name = passage.language.capitalises_nouns or (lexicon.is_proper(word) and lexicon.is_international(word))
    subject = not passage.before(first) or lexicon.is_function(passage.before(first))  # "Turkey has closed its border"
    return mostly_name or (subject and bool(passage.cues.statecraft & passage.nearby(first, stop, 12)))


def _places_from(passage: Passage, first: int) -> list[Candidate]:
    return [one for stop in passage.known.get(first, ()) for one in passage.places(first, stop)]


def _has_address(passage: Passage, first: int, stop: int) -> bool:
    """As in "in mobile, alabama"."""
    inside = passage.comma_at(stop) and any(one.type in ("country", "region") for one in _places_from(passage, stop))
    placed = first in passage.starts or passage.place_cue(first, stop)
    return inside and bool(placed) and not passage.lexicon.is_ordinary(passage.tokens[stop].lower)


def _is_listed(passage: Passage, first: int, stop: int) -> bool:
    """Whether it is listed beside another country, or a place whose name is no common word: "greece and turkey"."""
    beside = [at for at in (first - 1, first - 2) if passage.are_listed(at + 1, first)]
    beside += [at for at in (stop, stop + 1) if passage.are_listed(stop, at)]
    for index in (at for at in beside if any(map(is_famous, _places_from(passage, at)))):
        countries = all(any(one.type == "country" for one in _places_from(passage, at)) for at in (first, index))
        if countries or not passage.lexicon.is_ordinary(passage.tokens[index].lower):
            return True
    return False


def _is_verbal(passage: Passage, first: int) -> bool:
    """As in "interested in reading" and "went to split"."""
    word, lexicon = passage.tokens[first].lower, passage.lexicon
    infinitive = passage.before(first) == "to" and lexicon.lemma(word + "ing") == word and passage.after(first + 1)
    return lexicon.has_tags and bool(word.endswith("ing") or lexicon.tag(word).startswith("VB") or infinitive)
