"""As much of a sentence's shape as the steps need: its clauses and its verbs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sidecue_analysis.text import Token
from sidecue_generator.programme.script import Range, Script

_BREAK = re.compile(r"[,;:]\s|\s?(?:--|[–—])\s?|\s-\s|[()]|[.!][\"”’»)\s]*$")
_NOUNS = ("NN", "NNS")


def clause(script: Script, sentence: Range, words: Range) -> Range:
    """The part of a sentence that holds some words, from one mark of punctuation to the next."""
    marks = [mark.span() for mark in _BREAK.finditer(script.text.text, *sentence)]
    marks += [(offset - 1, offset) for offset in missing_commas(script, *sentence)]
    begin = max((end for _, end in marks if end <= words[0]), default=sentence[0])
    return begin, min((start for start, _ in marks if start >= words[1]), default=sentence[1])


def missing_commas(script: Script, begin: int, end: int) -> list[int]:
    """Where a new phrase opens a caption straight after a noun. Some subtitlers let the break stand for a comma."""
    words, opening = script.text.words(begin, end), script.language.words("articles") | script.table.words("subjects")
    return [
        word.begin
        for last, word in pairwise(words)
        if word.begin in script.caption_starts and not word.gap.strip()
        if (word.key in opening or (word.capitalised and not last.capitalised) or script.syntax.tag(word) == "VBG")
        if script.syntax.tag(last) in (*_NOUNS, "RB") or (last.capitalised and script.table.words("subjects"))
        if not (
            word.capitalised
            and script.language.words("articles") & {one.key for one in words[: words.index(word)][-3:]}
        )
    ]


def verbs(script: Script, words: Sequence[Token]) -> list[Token]:
    """The words that are verbs where they stand: not "plans" in "new plans", nor "tied" in "a tied house"."""
    describing = script.language.words("articles") | script.language.words("possessives") | {"'s"}
    found = []
    for last, word in zip([None, *words], words, strict=False):
        if word.key in script.language.words("auxiliaries") or (
            last and last.key not in describing and word.gap != "-" and _is_verb_after(script, last, word)
        ):
            found.append(word)
    return found


def finite_verbs(script: Script, words: Sequence[Token]) -> list[Token]:
    """Those that could head a clause: no infinitive, and no participle as far as one can be told."""
    all_verbs, found = verbs(script, words), list[Token]()
    for verb in all_verbs:
        index = words.index(verb)
        before, after = words[max(index - 2, 0) : index], words[index + 1 : index + 2]
        tag = script.syntax.tag(verb)
        if tag == "VBG" or any(word.key in script.table.words("to") for word in before[-1:]):
            continue
        if (
            any(word in all_verbs for word in before)
            or (tag == "VBN" and found and not after)
            or (tag == "VBN" and any(w.key in script.table.words("agent") for w in after))
        ):
            continue
        found.append(verb)
    return found


def _is_verb_after(script: Script, last: Token, word: Token) -> bool:
    tag, before = script.syntax.tag(word), script.syntax.tag(last)
    if word.capitalised or (before == "JJ" and not last.capitalised and tag in ("VBZ", "VB", "VBP")):
        return False
    if last.key in script.language.words("prepositions") - script.table.words("to") and tag != "VBG":
        return False
    if script.syntax.is_verb(word):
        return True
    # "Stands" and "measures" are more often nouns, but not between a subject and an article or a number.
    if not script.syntax.tag(word) and not before:
        agrees = bool(word.stem) and last.capitalised
    else:
        singular = before in ("NN", "RB") or last.capitalised
        agrees = (tag in ("NNS", "") and word.key.endswith("s") and singular) or (tag == "NN" and before == "NNS")
    return agrees and any(_opens_an_object(script, one) for one in script.text.words(word.end, word.end + 2))


def _opens_an_object(script: Script, word: Token) -> bool:
    counts = word.key[0].isdigit() or word.begin in script.number_starts or script.says("roughly", word.begin, word.end)
    return not word.gap.strip() and (counts or word.key in script.language.words("articles"))
