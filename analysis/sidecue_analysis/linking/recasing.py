"""Chooses the case of each word from the lexicon, the known names and the words around it."""

from collections.abc import Sequence

from sidecue_analysis.knowledge import Candidate, Knowledge
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.linking.homographs import is_famous, is_proper, reads_as_place
from sidecue_analysis.linking.passage import STRONG, Known, Passage
from sidecue_analysis.text import is_upper

_ESTABLISHED, _NOTED = 0.45, 0.35
"""The popularity from which a name made of common words, such as "White House", is taken as one: alone, and
after "the"."""


def recase(passage: Passage, stretches: Sequence[range], knowledge: Knowledge) -> str:
    """The text, with the tokens in `stretches` in their likely case. Its length stays the same."""
    known = passage.known(knowledge)
    spellings = [token.text for token in passage.tokens]
    for stretch in stretches:
        for index in stretch:
            token = passage.tokens[index]
            keep = token.capitalised and not is_upper(token.text) and not passage.lexicon.is_ordinary(token.lower)
            usual = passage.lexicon.spelling(token.lower)
            common = (
                usual != token.lower
                and _is_common_here(passage, index, index + 1)
                and not passage.lexicon.is_nationality(token.lower)
            )
            spellings[index] = token.text if keep else token.lower if common else usual
        _spell_known_names(passage, known, stretch, spellings)
        for index in stretch:
            if spellings[index].islower() and _continues_name(passage, index, spellings):
                spellings[index] = spellings[index].capitalize()
        for index in reversed(stretch):
            if spellings[index].islower() and _opens_name(passage, index, spellings):
                spellings[index] = spellings[index].capitalize()
    characters = list(passage.text)
    for index in (index for stretch in stretches for index in stretch):
        token, spelling = passage.tokens[index], spellings[index].ljust(len(passage.tokens[index].text))
        for offset, character in enumerate(token.text):
            capital = spelling[offset].isupper() or (offset == 0 and index in passage.starts)
            changed = character.upper() if capital else character.lower()
            characters[token.begin + offset] = changed if len(changed) == 1 else character
    return "".join(characters)


def _spell_known_names(passage: Passage, known: Known, stretch: range, spellings: list[str]) -> None:
    reached = stretch.start
    for first in stretch:
        for stop, candidates in known.get(first, {}).items() if first >= reached else ():
            fitting = (one for one in candidates if is_proper(one) and _is_meant(passage, known, first, stop, one))
            if stop <= stretch.stop and (chosen := next(fitting, None)):
                written = [token.text for token in passage.words_of(chosen.spelling)]
                for index in range(first, stop):
                    word = passage.tokens[index].lower
                    spellings[index] = written[index - first] if len(written) == stop - first else word.capitalize()
                reached = stop
                break


def _is_meant(passage: Passage, known: Known, first: int, stop: int, candidate: Candidate) -> bool:
    lexicon = passage.lexicon
    said = passage.lower(first, stop)
    content = [word for word in said if not lexicon.is_function(word)]
    if candidate.spelling.replace(".", "").isupper() and len(said) == 1:
        if lexicon.is_ordinary(said[0]) or len(said[0]) < 3:
            spoken = len(said[0]) < 3 and _are_spoken_initials(passage, said[0], candidate)
            return spoken and _is_attributive(passage, first)
        return not lexicon.spelling(said[0]).istitle() or candidate.in_glossary or candidate.type == "country"
    if not content or (said[0] in passage.cues.definite and stop in known.get(first + 1, ())):
        return False
    if not all(map(lexicon.is_ordinary, content)):
        edges = lexicon.is_function(said[-1]) or (lexicon.is_function(said[0]) and candidate.type == "work")
        return candidate.in_glossary or not (edges or _is_common_here(passage, first, stop))
    if candidate.in_glossary:
        cued = passage.person_cue(first, stop) or passage.place_cue(first, stop)
        return len(said) > 1 or (bool(cued) and not passage.is_modified(first))
    if len(content) > 1 and passage.before(first) not in passage.cues.indefinite and candidate.primary:
        if candidate.type == "person":
            return lexicon.is_given_name(said[0]) and not passage.is_modified(first)
        titled = not candidate.spelling.rpartition(" ")[2].islower() or not passage.language.title_case
        definite = passage.before(first) in passage.cues.definite and candidate.popularity >= _NOTED
        established = (
            candidate.popularity >= _ESTABLISHED or definite or len(content) > 2
        ) and not lexicon.is_function(said[0])
        if candidate.type in ("country", "region") or (
            established and titled and candidate.type not in ("work", "city")
        ):
            return True
    if len(content) > 1 and candidate.type == "country":
        return True
    return candidate.type in PLACE_TYPES and reads_as_place(passage, known, first, stop)


def _are_spoken_initials(passage: Passage, word: str, candidate: Candidate) -> bool:
    """As in "the us" and "the un". Other short words after an article, as in "the tv", are just words."""
    return is_famous(candidate) and (passage.lexicon.is_function(word) or not passage.lexicon.is_ordinary(word))


def _is_attributive(passage: Passage, index: int) -> bool:
    """As "us" is in "the us", "us officials say" and "and us president", but not in "gave us power"."""
    before, after, cues = passage.before(index), passage.after(index + 1), passage.cues
    official = after in cues.offices or after in cues.statecraft
    opens = not before or (passage.lexicon.is_function(before) and before != "let")
    return before in cues.definite or (official and opens)


def _is_common_here(passage: Passage, first: int, stop: int) -> bool:
    """A name with a rare common sense has that sense in "a green chile"."""
    if (
        stop - first > 1
        or not passage.language.title_case
        or not passage.lexicon.is_in_dictionary(passage.tokens[first].lower)
    ):
        return False
    determined = passage.is_modified(first) and not passage.cues.determiners.isdisjoint(
        (passage.before(first), passage.before(first, 2))
    )
    return (determined and passage.ends_phrase(stop)) or passage.is_on_the_menu(first, stop)


def _continues_name(passage: Passage, index: int, spellings: Sequence[str]) -> bool:
    """Whether a word is a name because of the title, given name or preposition before it."""
    lexicon, cues = passage.lexicon, passage.cues
    word, last = passage.tokens[index].lower, passage.before(index)
    if lexicon.is_function(word) or not word[0].isalpha() or passage.is_title(word):
        return False
    named = bool(last) and not spellings[index - 1].islower() and not lexicon.is_ordinary(last)
    if not lexicon.is_ordinary(word):
        listed = len(word) > 2 and (lexicon.is_given_name(word) or lexicon.is_surname(word))
        placed = len(word) > 3 and passage.place_cue(index, index + 1) == STRONG and passage.ends_phrase(index + 1)
        return listed or passage.is_title(last) or placed or (named and lexicon.zipf(word) < 3.5)
    if passage.after(index + 1) in cues.club_words and lexicon.tag(word) in ("JJ", "NN") and word not in cues.civic:
        return named and not lexicon.is_nationality(last)  # "lincoln high school"
    if word in cues.place_heads or word in cues.club_words:
        capital = (
            bool(last)
            and passage.after(index + 1) not in cues.civic
            and spellings[index - 1].istitle()
            and passage.language.title_case
        )
        return capital and (named or index - 1 not in passage.starts) and not lexicon.is_nationality(last)
    if last in cues.honorifics and last in cues.abbreviations:
        return True
    surname = lexicon.is_surname(word, common=True) and not lexicon.tag(word).startswith(("VB", "RB"))
    return surname and ((named and lexicon.is_given_name(last, common=True)) or last in cues.honorifics)


def _opens_name(passage: Passage, index: int, spellings: Sequence[str]) -> bool:
    """Whether a word belongs to the name after it: "mark hamilton", "lake geneva", "mr jones"."""
    lexicon, cues = passage.lexicon, passage.cues
    word, following = passage.tokens[index].lower, passage.after(index + 1)
    if following in cues.of and (word in cues.event_heads or word in cues.organisation_heads):
        return (
            passage.language.title_case
            and passage.after(index + 1, 2) not in {"", *cues.calendar}
            and not spellings[index + 2].islower()
        )
    if not following or spellings[index + 1].islower() or lexicon.is_ordinary(following) or lexicon.is_function(word):
        return False
    if not lexicon.is_ordinary(word):
        return word[0].isalpha() and lexicon.zipf(word) < 3.5 and not passage.is_title(word)
    if word in cues.name_openers or (word in cues.honorifics and passage.language.title_case):
        return not lexicon.is_nationality(following)
    return lexicon.is_given_name(word, common=True) and not passage.is_modified(index) and passage.before(index) != "to"
