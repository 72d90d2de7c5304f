"""Where sentences begin, by punctuation and changes of speaker."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sidecue_analysis.lang import Language
from sidecue_analysis.layers import Caption
from sidecue_analysis.text.tokens import Token

_STOP = re.compile(r"[.!?…][\"'”’»)\]]?\s|[。！？♪]")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n")


def turns(captions: Sequence[Caption]) -> list[int]:
    """The offsets at which someone else starts to speak."""
    return [
        caption.begin
        for last, caption in pairwise(captions)
        if caption.turn or caption.speaker not in (None, last.speaker)
    ]


def is_abbreviation(token: Token, language: Language) -> bool:
    initial = len(token.text) == 1 and token.text.isalpha() and token.lower != "i"
    ordinal = language.dotted_ordinals and len(token.text) <= 2 and token.text.isdigit()
    return initial or ordinal or token.lower in language.cues.abbreviations


def sentence_starts(tokens: Sequence[Token], language: Language, breaks: Sequence[int], *, by_case: bool) -> list[int]:
    """The index of each sentence's first token. One also starts after each of the ordered offsets in `breaks`.

    With `by_case`, capital letters are evidence: no sentence starts in lower case.
    """
    starts = [0] if tokens else []
    passed = 0
    for index, (last, token) in enumerate(pairwise(tokens), 1):
        forced = False
        while passed < len(breaks) and breaks[passed] <= token.begin:
            forced = forced or breaks[passed] > last.begin
            passed += 1
        if forced or ((token.gap != " " or last.text[-1] == ".") and _ends(last, token, language, by_case)):
            starts.append(index)
    return starts


def _ends(last: Token, token: Token, language: Language, by_case: bool) -> bool:
    if _PARAGRAPH.search(token.gap):
        return True
    if by_case and token.text[0].islower():
        return False
    if last.text[-1] == "." or (token.gap.rstrip() == "." and is_abbreviation(last, language)):
        opener = token.lower in language.cues.pronouns or token.lower in language.cues.determiners
        if by_case:
            opener = token.text.istitle() and language.lexicon.is_function(token.lower) and len(token.text) > 1
        return opener and token.gap.lstrip(".").isspace() and last.lower not in language.cues.honorifics
    if not by_case and ("..." in token.gap or "…" in token.gap):
        return False
    return bool(_STOP.search(token.gap))
