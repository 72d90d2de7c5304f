"""The names of a document, each with the entities that it could stand for."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from sidecue_analysis.knowledge import PLACE_TYPES, Candidate, name_key
from sidecue_analysis.layers import Name
from sidecue_analysis.linking.homographs import is_famous
from sidecue_analysis.linking.passage import Extent, Passage, is_proper

_CLUB_NAMES = ("{} f c", "{} fc", "{} a f c", "{} cf", "fc {}")
_SIGNS = ("+", "#", "$")
"""Keys ignore punctuation, but "C#" is not "C"."""


class Mention(Struct, eq=False):
    """The tokens `first:stop`, of the `kind` that the names layer gave them. `id` is set once it is linked."""

    first: int
    stop: int
    text: str
    kind: str
    key: str
    sure: bool  # A model is sure of the kind.
    candidates: list[Candidate] = []
    club: Candidate | None = None  # The football club that it may stand for.
    id: str | None = None
    confidence: float = 0.0
    adjective: bool = False  # "Kenyan"
    personal: bool = False  # Not just a name that people have: the text shows that it is a person.
    institution: bool = False  # "Leeds" as a team, or "Oxford" as a university.
    borrowed: bool = False  # "Peru" as a team, or a word of a title. The name is known, but not meant.
    listed: bool = False  # In a list of places.
    regional: bool = False  # In a list of states or provinces.
    role: str = ""  # Who the text says that it is.
    qualifies: bool = False  # "Texas" in "Paris, Texas".
    follows: "Mention | None" = None  # The full name, if this is a short one.

    @property
    def extent(self) -> Extent:
        return self.first, self.stop

    @property
    def words(self) -> list[str]:
        return self.key.split()

    @property
    def is_acronym(self) -> bool:
        return self.stop - self.first == 1 and self.text.isupper()

    def link(self, id: str | None, confidence: float) -> None:
        self.id, self.confidence = id, round(confidence, 2) if id else 0.0

    def follow(self, full: "Mention | None") -> None:
        """Stand for whatever a fuller name does."""
        self.follows = full
        if full and full.id:
            self.link(full.id, full.confidence - 0.05)


def mentions_of(passage: Passage, names: Sequence[Name]) -> list[Mention]:
    mentions = []
    for span in names:
        first = bisect_right(passage.tokens, span.begin, key=lambda token: token.end)
        stop = bisect_left(passage.tokens, span.end, key=lambda token: token.begin)
        if first < stop:
            text = " ".join(passage.text[slice(*passage.offsets(first, stop))].split())
            mentions.append(Mention(first, stop, text, span.type, name_key(text), span.sure))
    for town, state in pairwise(mentions):
        if _is_shortened_state(passage, town, state):
            state.text, state.key, state.kind = (full := passage.cues.states[state.key]).title(), full, "place"
    passage.knowledge.fetch_names(list(dict.fromkeys(mention.text for mention in mentions)), passage.language.code)
    variants = [_keys(passage, mention) for mention in mentions]
    clubs = [_clubs(passage, mention) for mention in mentions]
    found = passage.knowledge.lookup({key for keys in variants + clubs for key in keys})
    for mention, keys, club_keys in zip(mentions, variants, clubs, strict=True):
        mention.candidates = _candidates(passage, mention, [found.get(key, []) for key in keys])
        if len(mention.candidates) == 1 and mention.candidates[0].in_glossary:
            mention.link(mention.candidates[0].id, 1.0)
        elif teams := [one for key in club_keys for one in found.get(key, ()) if one.type == "organisation"]:
            club = mention.club = max(teams, key=lambda one: one.popularity)
            mention.candidates = [club, *(one for one in mention.candidates if one.id != club.id)]
    return mentions


def _is_shortened_state(passage: Passage, town: Mention, state: Mention) -> bool:
    """As in "Cambridge, Mass.", but not in "Welcome to Leeds, Miss."."""
    full, end = passage.cues.states.get(state.key), passage.tokens[state.first].end
    if not full or town.stop != state.first or not passage.comma_at(state.first) or not passage.language.title_case:
        return False
    if "." not in passage.text[end - 1 : end + 1] or passage.is_restored(state.first):
        return False
    towns, word = [one.id for one in passage.places(*town.extent)], state.text.lower()
    if not (passage.lexicon.is_ordinary(word) or passage.lexicon.is_given_name(word)):
        return bool(towns) or town.kind == "place"
    states = {one.id for one in passage.knowledge.lookup([full]).get(full, ())}
    return any(states & named for named in passage.knowledge.related(towns).values())


def _candidates(passage: Passage, mention: Mention, by_key: list[list[Candidate]]) -> list[Candidate]:
    """Those of the first key that has any, each entity once. The glossary's rule out all others."""
    candidates = next(filter(None, ([one for one in found if _fits(passage, mention, one)] for found in by_key)), [])
    primary = {one.id for one in candidates if one.primary}
    distinct = list({one.id: one for one in candidates if one.primary or one.id not in primary}.values())
    return [one for one in distinct if one.in_glossary] or distinct


def _keys(passage: Passage, mention: Mention) -> list[str]:
    """The keys to try in turn: with the title before it, as written, and in other common spellings."""
    key, last = mention.key, passage.before(mention.first)
    keys = [key, *filter(None, [passage.cues.territories.get(key)])]
    if last in passage.cues.titles and len(mention.words) == 1:
        keys.insert(0, f"{name_key(last)} {key}")
    if mention.is_acronym:
        keys += [key.replace(" ", ""), " ".join(key)]
    if last in passage.cues.definite and not passage.lexicon.is_ordinary(mention.text.lower()):
        keys.append(f"{name_key(last)} {key}")
    for short, long in (("st ", "saint "), ("saint ", "st "), ("mt ", "mount "), ("ft ", "fort ")):
        if key.startswith(short):
            keys.append(long + key.removeprefix(short))
    if len(mention.words) > 1 and mention.words[-1] in passage.cues.legal_forms:
        keys.append(key.rpartition(" ")[0])
    if len(mention.words) == 1:
        keys.append(f"{key} party" if key in passage.cues.parties else f"{key} inc")
    if _may_be_genitive(passage, mention):
        keys.append(key.removesuffix(passage.language.genitive_ending))
    return keys


def _may_be_genitive(passage: Passage, mention: Mention) -> bool:
    """As in "Polens Regierung" and "im Süden Polens". With no noun on either side, the ending is a plural's."""
    beside = passage.before(mention.first), passage.after(mention.stop), passage.after(mention.stop, 2)
    nouns = [passage.lexicon.spelling(word).istitle() for word in beside]
    return any(nouns[:2]) or (nouns[2] and not passage.lexicon.is_function(beside[1]))


def _clubs(passage: Passage, mention: Mention) -> list[str]:
    """The keys of the football clubs that a town's name may stand for in a sports report."""
    if mention.kind == "person" and len(mention.words) > 1:
        return []
    sporting = passage.is_institution(*mention.extent) and passage.is_sporting(*mention.extent)
    national = ["{} national football team"] if sporting and passage.is_team(*mention.extent) else []
    return [form.format(mention.key) for form in (*_CLUB_NAMES, *national)] if sporting else []


def _fits(passage: Passage, mention: Mention, candidate: Candidate) -> bool:
    if candidate.in_glossary:
        return True
    if mention.key in passage.cues.territories and name_key(candidate.spelling) == mention.key:
        return False
    if candidate.spelling.endswith(_SIGNS) != passage.text.startswith(_SIGNS, passage.tokens[mention.stop - 1].end):
        return False
    if len(mention.words) > 1 and mention.words[-1] in passage.cues.legal_forms and candidate.type in PLACE_TYPES:
        return False
    if mention.text.count(".") > 2 and "." not in candidate.spelling and candidate.type != "country":
        return False
    return _is_written_alike(mention, candidate)


def _is_written_alike(mention: Mention, candidate: Candidate) -> bool:
    """An acronym stands only for an acronym, and a word only for a word: "Aids" is not "AIDS", nor "CAR" a "Car"."""
    shortened = candidate.spelling.isupper() and " " not in candidate.spelling
    if shortened and not mention.is_acronym and len(mention.words) == 1:
        return len(mention.key) > 3 and candidate.type == "organisation"
    if mention.is_acronym and not shortened:
        famous = candidate.type in PLACE_TYPES and candidate.primary and is_famous(candidate)  # "ROME" in a dateline
        return len(mention.key) > 4 - famous and is_proper(candidate)
    if len(mention.key) <= 4 and mention.text[-1].isupper() and not mention.is_acronym and len(mention.words) == 1:
        return mention.text == candidate.spelling  # "SoL" is not "Sol".
    return is_proper(candidate)
