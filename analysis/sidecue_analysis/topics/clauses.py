"""A sentence's main clause, cut to the length of a headline."""

import re
from dataclasses import replace

from sidecue_analysis.extraction import Tagged, stands_alone
from sidecue_analysis.text import sentence_case

LONGEST = 18
"""In words."""

_ADVERBIAL = re.compile("(?:[BIO][^,VX]{0,6},|[IWG][^,]{2,16},(?=D?[ANP9])|DN,(?=[IN]))+|,|[AB]?,?UB?[VN][IB]*P+,W")
"""What may come before the subject, down to "We begin in Leeds, where"."""
_UNMARKED = re.compile("(?:W[^,]*?[VX][^,]*?|[IO][^,VX]{1,5}?)[NP9GB](?=D[ANP]*[NP]B?[VX])")
"""The same where a caption leaves out the comma, up to an article that starts the subject."""
_SUBJECT = "B?D?[ANPS9OC]*[NP](?:[IO]D?[ANPS9]+)*(?:C[DM]?[ANP]+)?"
_SUBJECT_AND_VERB = re.compile(f"{_SUBJECT}B?[VX][XGVB]*")
_ASIDE = re.compile(f"{_SUBJECT}(,[WID][^,]*,)(?=[VX])")


def headline(sentence: Tagged) -> str:
    """Return the clause, or nothing if no short one can be read alone."""
    if sentence.words[0].text.islower() or sentence.key(len(sentence.tags) - 1) != ".":
        return ""
    sentence = _trimmed(sentence)
    tags, clause = sentence.tags, _SUBJECT_AND_VERB.match(sentence.tags)
    if not clause or sentence.words[0].quoted:
        return ""
    # "The house has been…" is of a house that the last sentence named.
    if (
        re.match("DNB?[VX]", tags)
        and sentence.key(0) in sentence.text.language.words("definite")
        and sentence.text.lexicon.has_tags
    ):
        return ""
    stop = clause.end() + len(re.split("[,.-]", tags[clause.end() :])[0])
    if _awaits_a_verb(sentence, clause.end(), stop):
        return ""
    listed = re.compile(",[^,.VX]*C").match(tags, stop)
    ends = [stop] * (not listed) + [at for at in range(stop - 1, clause.end(), -1) if _may_end(sentence, at)]
    for end in ends:
        whole = tags[end - 1] not in "IU" and not re.search("WB*$", tags[:end])
        if whole and 4 <= end <= LONGEST and stands_alone(sentence, 0, end, has_antecedent=True):
            return sentence_case(sentence.say(0, end))
    return ""


def _awaits_a_verb(sentence: Tagged, first: int, comma: int) -> bool:
    """As "Work began after the mayor" does, before ", Ada Okafor, agreed"."""
    tags, subordinators = sentence.tags, sentence.text.language.table("statements").words("subordinators")
    opened = (at for at in range(first, comma) if sentence.key(at) in subordinators)
    return bool(re.match(",P+,[WVX]", tags[comma:])) and any(not re.search("[VX]", tags[at:comma]) for at in opened)


def _trimmed(sentence: Tagged) -> Tagged:
    """Without what comes before the subject, an aside after it, and words such as "today"."""
    tags, language = sentence.tags, sentence.text.language
    pattern = language.table("topics").pattern
    first = sentence.after(pattern("shift"), 0) or sentence.after(pattern("turn"), 0) or 0
    first = first or sentence.after(language.table("statements").pattern("lead_in"), 0) or 0
    opening = _ADVERBIAL.match(tags, first) or _UNMARKED.match(tags, first)
    first = opening.end() if opening else first
    aside = range(*match.span(1)) if (match := _ASIDE.match(tags, first)) else range(0)
    kept = [
        at
        for at in range(first, len(tags))
        if at not in aside and not (tags[at] == "B" and sentence.find(pattern("news_day"), at, at + 1))
    ]
    return replace(sentence, words=[sentence.words[at] for at in kept], tags="".join(tags[at] for at in kept))


def _may_end(sentence: Tagged, at: int) -> bool:
    """A verb-final language has no clause until its last word, and "a path that…" is none without the rest."""
    tags, language = sentence.tags, sentence.text.language
    restricts = sentence.key(at) in language.table("statements").words("relatives") or re.match(
        "I(?:[WUI]|D?[ANP]+[VX])", tags[at:]
    )
    # "Their efforts to…" are nothing without the first "to".
    needed = tags[at : at + 2] == "IV" and "IV" not in tags[:at]
    before_more = tags[at] in "IWG" or re.match("C[VGX]", tags[at:])
    return bool(before_more) and not (restricts or needed) and tags[at - 1] in "NP9" and not language.capitalises_nouns
