"""Sentences and clauses that can be read alone, by someone who has only glanced at their phone."""

import re

from sidecue_analysis.extraction.tagging import Tagged
from sidecue_analysis.text import sentence_case

SHORTEST, LONGEST = 5, 33
"""In words and marks."""

_MAIN_CLAUSE = re.compile(r"[^WVX]*[NP9][^WVX]*(?:W[^,]*,)?B*[VX]")
_WHOLE_END = "NP9AVGB"


def statement(sentence: Tagged, through: int = 0) -> str | None:
    """Return the sentence, or its start up to at least the word `through`, if that states a fact by itself."""
    language, tags = sentence.text.language, sentence.tags
    table = language.table("statements")
    if not tags.endswith(".") or sentence.key(len(tags) - 1) != "." or not starts_afresh(sentence):
        return None
    if sentence.find(language.pattern("hedge")) or sentence.find(table.pattern("housekeeping")):
        return None
    first = sentence.after(table.pattern("lead_in"), 0) or 0
    main = first
    if sentence.key(first) in table.words("subordinators") and re.search("[VX]", tags[first : tags.find(",", first)]):
        main = tags.find(",", first) + 1 or len(tags)
    if main >= len(tags) or tags[main] in "UVXWCG,-." or sentence.after(table.pattern("leaning"), first):
        return None
    for last in _ends(sentence, max(through, main + SHORTEST)):
        if last - first <= LONGEST and _MAIN_CLAUSE.match(tags, main, last) and stands_alone(sentence, first, last):
            return as_sentence(sentence.say(first, last))
    return None


def stands_alone(sentence: Tagged, first: int, last: int, *, has_antecedent: bool = False) -> bool:
    """Return whether these words point at nothing outside themselves, and are neither chat, opinion nor private."""
    language, tags = sentence.text.language, sentence.tags[first:last]
    table = language.table("statements")
    if not tags or not ends_whole(sentence, last) or "-" in tags or "." in tags:
        return False
    if any(
        sentence.has(listed, first, last)
        for listed in (language.words("personal"), table.words("deictic"), table.words("modals"))
    ):
        return False
    verb = next((index for index, tag in enumerate(tags) if tag in "VX"), 0)
    # "His" needs a name before it, and "its" the subject.
    reach = first + verb + 1 if "P" in tags[:verb] or not sentence.has(table.words("of_persons"), first, last) else last
    dangles = sentence.has(table.words("anaphors"), first, reach) or has_loose_object(sentence, first, last)
    if (dangles and not has_antecedent) or _points_back(sentence, first, last):
        return False
    return is_fit(sentence, first, last)


def has_loose_object(sentence: Tagged, first: int, last: int) -> bool:
    """Return whether "them" has only its own clause's subject to point at, which it cannot mean."""
    if not sentence.text.lexicon.has_tags:
        return False
    objects = sentence.text.language.table("statements").words("plural_objects")
    return any(
        sentence.key(index) in objects and re.fullmatch("[^VX]*[VX][^NPWC]*", sentence.tags[first:index])
        for index in range(first, last)
    )


def has_loose_owner(sentence: Tagged, first: int, last: int) -> bool:
    """Return whether these words have a "his" or a "her", and no name for it to mean."""
    owners = sentence.text.language.table("statements").words("of_persons")
    return sentence.text.lexicon.has_tags and sentence.has(owners, first, last) and "P" not in sentence.tags[first:last]


def excerpt(sentence: Tagged, through: int) -> str | None:
    """Return the sentence, up to at least the word `through`, for a card whose title tells what it is about.

    Unlike a statement, it may address the viewer, and point at what they are watching.
    """
    language, tags = sentence.text.language, sentence.tags
    table = language.table("statements")
    if sentence.key(len(tags) - 1) != "." or not starts_afresh(sentence) or sentence.find(language.pattern("hedge")):
        return None
    first = sentence.after(table.pattern("lead_in"), 0) or 0
    first = sentence.after(table.pattern("sequel"), first) or first
    if re.match("$|[C,.-]|B*X|UI", tags[first:]) or sentence.has(language.words("pointers"), first, first + 1):
        return None
    for last in _ends(sentence, max(through, first + SHORTEST)):
        whole = re.fullmatch("[^.-]*[VX][^.-]*", tags[first:last]) and last - first <= LONGEST
        if whole and is_fit(sentence, first, last) and not sentence.has(language.words("private_voice"), first, last):
            return None if sentence.find(table.pattern("housekeeping")) else as_sentence(sentence.say(first, last))
    return None


def is_fit(sentence: Tagged, first: int, last: int) -> bool:
    """Return whether these words are neither chat, opinion nor private."""
    # A word that has been taken out of the sentence is still in its text.
    begins = {word.begin for word in sentence.words[first:last]}
    pattern = sentence.text.language.table("statements").pattern("loaded")
    loaded = pattern.finditer(sentence.text.folded, *sentence.span(first, last))
    return not any(match.start() in begins for match in loaded) and is_seemly(sentence, first, last)


def is_seemly(sentence: Tagged, first: int, last: int) -> bool:
    """Return whether these words are neither chat, doubted nor private."""
    language = sentence.text.language
    patterns = [
        *map(language.pattern, ("hedge", "chatter", "coarse", "private")),
        *map(language.table("roles").pattern, ("harmed", "charged")),
    ]
    return not _is_stammered(sentence, first, last) and not any(sentence.find(one, first, last) for one in patterns)


def clause_end(sentence: Tagged, first: int) -> int | None:
    """Return where the clause that goes on at this word ends, unless it may go on past a comma, as a list does."""
    tags = sentence.tags
    last = next((index for index in range(first, len(tags)) if tags[index] in ",-."), len(tags))
    if sentence.key(last) == "-" and sentence.words[last - 1].end == sentence.words[last].begin:
        return None  # As in "short- and long-haul".
    if tags[last : last + 1] == "," and tags[last - 1 : last + 3] in ("P,P.", "P,P,"):
        last += 2  # As in "Dayton, Ohio".
    if re.match(",[DANP9O]+(,[DANP9O]+)*,?C|,A", tags[last:]):
        return None
    return last if last < len(tags) or len(tags) < LONGEST else None


def as_sentence(words: str) -> str:
    return sentence_case(words) + ("" if words.endswith(".") else ".")


def starts_afresh(sentence: Tagged) -> bool:
    """Not so for a quotation, or for a piece of a longer sentence that was cut at a pause."""
    before = sentence.text.text[max(sentence.begin - 4, 0) : sentence.begin].rstrip(' \n"”»-–—')
    opening = sentence.words[0]
    return not opening.quoted and not opening.text.islower() and before[-1:] in ("", ".", "!", "?", "]", ")", "♪")


def _ends(sentence: Tagged, least: int) -> list[int]:
    """Where the sentence may end, the latest first."""
    tags, cuts = sentence.tags, sentence.text.language.table("statements").words("cuts")
    ends = [len(tags) - 1]
    for index in range(len(tags) - 3, least - 1, -1):
        opens_clause = sentence.key(index + 1) in cuts and not _closes_list(tags, index)
        if sentence.key(index) == ";" or (tags[index] in ",-" and (opens_clause or tags[index + 1] == "G")):
            ends.append(index)
    return [end for end in ends if end >= least]


def ends_whole(sentence: Tagged, last: int) -> bool:
    """Only the sentence itself may end on a small word, as in "before the filling goes in".

    Nor may a part end where the next clause has begun, as in "…, but in the winter".
    """
    if sentence.key(last) == "," and re.search(",[CW][IB][^VX]*$", sentence.tags[:last]):
        return False
    return sentence.tags[last - 1] in _WHOLE_END + "IU" * (sentence.key(last) == ".")


def _closes_list(tags: str, comma: int) -> bool:
    return tags[comma + 1] == "C" and not re.search("[VX]", tags[comma:])


def _is_stammered(sentence: Tagged, first: int, last: int) -> bool:
    return any(sentence.key(index) == sentence.key(index + 1) for index in range(first, last - 1))


def _points_back(sentence: Tagged, first: int, last: int) -> bool:
    """As "that" does in "that year", but not in "a law that failed"."""
    relatives = sentence.text.language.table("statements").words("relatives")
    articles = sentence.text.language.words("determiners") - sentence.text.language.words("pointers")
    return any(
        sentence.tags[index] in "DU" and sentence.key(index) in relatives and sentence.key(index) not in articles
        for index in range(first, last)
    )
