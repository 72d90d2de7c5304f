"""A view of the transcript with its case restored, wherever it came in capitals or in lower case."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, View
from sidecue_analysis.lang import Lexicon
from sidecue_analysis.layers import (
    Caption,
    Recased,
)
from sidecue_analysis.linking import Passage, recase
from sidecue_analysis.text import Token, is_upper, sentence_starts, text_of, turns

_SHOUT = 3
"""So many common words in capitals, with no small letter between, are not acronyms."""
_UNCAPITALISED = 60
"""So many words without one capital letter are not prose with its case intact."""


def _run(document: Document, context: Context) -> Layer:
    view = document.views[TRANSCRIPT]
    original = text_of(document)
    tokens, lexicon = original.all_words, original.lexicon
    passage = Passage(
        original, sentence_starts(tokens, original.language, turns(document.select(Caption)), by_case=False)
    )
    stretches = [range(len(tokens))] if _has_no_case(passage) else list(_caseless_stretches(tokens, lexicon))
    text = recase(passage, stretches, context.knowledge) if stretches else view.text
    spans = [Recased(tokens[stretch[0]].begin, tokens[stretch[-1]].end) for stretch in stretches]
    return Recased.layer(spans, {"restored": bool(stretches)}, [View("cased", text, view.anchors, base=TRANSCRIPT)])


def _has_no_case(passage: Passage) -> bool:
    """Whether the text is all in one case, or most words that call for a capital lack it, as in live captions."""
    if is_upper(passage.text) or passage.text.islower():
        return True
    inner = [token for index, token in enumerate(passage.tokens) if index not in passage.starts]
    due = [token for token in inner if len(token.text) > 2 and passage.lexicon.spelling(token.lower).istitle()]
    lacking = sum(not token.capitalised for token in due)
    return lacking > sum(token.text.istitle() and token.lower.partition("'")[0] != "i" for token in inner)


def _caseless_stretches(tokens: Sequence[Token], lexicon: Lexicon) -> Iterator[range]:
    first = 0
    case = ""

    def case_of(token: Token) -> str:
        nonlocal case
        if token.text.upper() != token.text.lower():  # A number continues the stretch that it is in.
            case = "upper" if is_upper(token.text) else "lower" if token.text.islower() else "mixed"
        return case

    for kind, group in groupby(tokens, case_of):
        run = list(group)
        if (kind == "lower" and len(run) >= _UNCAPITALISED and _lacks_capitals(run, lexicon)) or (
            kind == "upper"
            and sum(len(one.text) > 1 and one.text.isalpha() and lexicon.is_ordinary(one.lower) for one in run)
            >= _SHOUT
        ):
            yield range(first, first + len(run))
        first += len(run)


def _lacks_capitals(tokens: Sequence[Token], lexicon: Lexicon) -> bool:
    return any(not lexicon.spelling(token.lower).islower() for token in tokens if token.text.isalpha())


ANALYSER = Analyser(name="cased", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run)
