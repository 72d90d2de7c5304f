"""A sentence's main clause, cut to the length of a headline."""

import re

from sidecue_analysis.extraction import Tagged, stands_alone
from sidecue_analysis.text import sentence_case

LONGEST = 12
"""In words."""

_ADVERBIAL = re.compile("[BIO][^,VX]{0,5},|[IW][^,]{3,14},(?=D?[ANP])|,")
_SUBJECT_AND_VERB = re.compile("D?[ANPS9OC]*[NP](?:[IO]D?[ANP9]+)*B?[VX][XGVB]*")


def headline(sentence: Tagged) -> str:
    """Return the clause, or nothing if no short one can be read alone."""
    tags, pattern = sentence.tags, sentence.text.language.table("topics").pattern
    first = sentence.after(pattern("shift"), 0) or sentence.after(pattern("turn"), 0) or 0
    first = first or sentence.after(sentence.text.language.table("statements").pattern("lead_in"), 0) or 0
    first = opening.end() if (opening := _ADVERBIAL.match(tags, first)) else first
    clause = _SUBJECT_AND_VERB.match(tags, first)
    if not clause or not tags.endswith(".") or sentence.words[0].text.islower() or sentence.key(len(tags) - 1) == "?":
        return ""
    stop = clause.end() + len(re.split("[,.-]", tags[clause.end() :])[0])
    listed = re.compile(",[^,.VX]*C").match(tags, stop)
    ends = [stop] * (not listed) + [at for at in range(stop - 1, clause.end(), -1) if _may_end(sentence, at)]
    for end in ends:
        kept = [
            at for at in range(first, end) if not (tags[at] == "B" and sentence.find(pattern("news_day"), at, at + 1))
        ]
        if not 4 <= len(kept) <= LONGEST or tags[kept[-1]] in "IUB":
            continue
        if stands_alone(sentence, first, kept[-1] + 1, has_antecedent=True):
            runs = re.finditer("x+", "".join("x" if at in kept else " " for at in range(end)))
            return sentence_case(" ".join(sentence.say(*run.span()) for run in runs))
    return ""


def _may_end(sentence: Tagged, at: int) -> bool:
    """A verb-final language has no clause until its last word."""
    before_more = sentence.tags[at] in "IWG" or re.match("C[VGX]", sentence.tags[at:])
    return bool(before_more) and sentence.tags[at - 1] in "NP9" and not sentence.text.language.capitalises_nouns
