"""Where sentences begin, by punctuation and changes of speaker."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sidecue_analysis.document import Span
from sidecue_analysis.text.lexicon import Lexicon
from sidecue_analysis.text.tokens import Token

_STOP = re.compile(r"[.!?…][\"'”’»)\]]?\s|[。！？♪]")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n")


def turns(captions: Sequence[Span]) -> list[int]:
    """The offsets at which someone else starts to speak."""
    return [
        caption.begin
        for last, caption in pairwise(captions)
        if caption.features.get("turn") or caption.features.get("speaker") not in (None, last.features.get("speaker"))
    ]


def is_abbreviation(token: Token, words: Lexicon) -> bool:
    initial = len(token.text) == 1 and token.text.isalpha() and token.lower != "i"
    ordinal = words.language == "de" and len(token.text) <= 2 and token.text.isdigit()
    return initial or ordinal or token.lower in words.grammar.abbreviations


def sentence_starts(tokens: Sequence[Token], words: Lexicon, breaks: Sequence[int], *, by_case: bool) -> list[int]:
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
        if forced or ((token.gap != " " or last.text[-1] == ".") and _ends(last, token, words, by_case)):
            starts.append(index)
    return starts


def _ends(last: Token, token: Token, words: Lexicon, by_case: bool) -> bool:
    if _PARAGRAPH.search(token.gap):
        return True
    if by_case and token.text[0].islower():
        return False
    if last.text[-1] == "." or (token.gap.rstrip() == "." and is_abbreviation(last, words)):
        opener = token.lower in words.grammar.pronouns or token.lower in words.grammar.determiners
        if by_case:
            opener = token.text.istitle() and words.is_function(token.lower) and len(token.text) > 1
        return opener and token.gap.lstrip(".").isspace() and last.lower not in words.grammar.honorifics
    if not by_case and ("..." in token.gap or "…" in token.gap):
        return False
    return bool(_STOP.search(token.gap))
