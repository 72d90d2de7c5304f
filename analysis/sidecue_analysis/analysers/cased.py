"""A view of the transcript with its case restored, wherever it came in capitals or in lower case."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, Span, View
from sidecue_analysis.linking.recasing import recase
from sidecue_analysis.text.boundaries import sentence_starts, turns
from sidecue_analysis.text.lexicon import Lexicon, lexicon
from sidecue_analysis.text.passage import Passage
from sidecue_analysis.text.tokens import Token, is_upper, tokenize

_SHOUT = 3
"""So many common words in capitals, with no small letter between, are not acronyms."""
_UNCAPITALISED = 60
"""So many words without one capital letter are not prose with its case intact."""


def _run(document: Document, context: Context) -> Layer:
    view = document.views[TRANSCRIPT]
    words = lexicon(document.layers["language"].data["language"])
    tokens = tokenize(view.text)
    starts = sentence_starts(tokens, words, turns(document.layers[TRANSCRIPT].spans), by_case=False)
    passage = Passage(view.text, tokens, words, starts)
    stretches = [range(len(tokens))] if _has_no_case(passage) else list(_caseless_stretches(tokens, words))
    text = recase(passage, stretches, context.knowledge) if stretches else view.text
    return Layer(
        "cased",
        view="cased",
        spans=[Span(tokens[stretch[0]].begin, tokens[stretch[-1]].end) for stretch in stretches],
        data={"restored": bool(stretches)},
        views=[View("cased", text, view.anchors, base=TRANSCRIPT)],
    )


def _has_no_case(passage: Passage) -> bool:
    """Whether the text is all in one case, or most words that call for a capital lack it, as in live captions."""
    if is_upper(passage.text) or passage.text.islower():
        return True
    inner = [token for index, token in enumerate(passage.tokens) if index not in passage.starts]
    due = [token for token in inner if len(token.text) > 2 and passage.words.spelling(token.lower).istitle()]
    lacking = sum(not token.capitalised for token in due)
    return lacking > sum(token.text.istitle() and token.lower.partition("'")[0] != "i" for token in inner)


def _caseless_stretches(tokens: Sequence[Token], words: Lexicon) -> Iterator[range]:
    first = 0
    case = ""

    def case_of(token: Token) -> str:
        nonlocal case
        if token.text.upper() != token.text.lower():  # A number continues the stretch that it is in.
            case = "upper" if is_upper(token.text) else "lower" if token.text.islower() else "mixed"
        return case

    for kind, group in groupby(tokens, case_of):
        run = list(group)
        if (kind == "lower" and len(run) >= _UNCAPITALISED and _lacks_capitals(run, words)) or (
            kind == "upper"
            and sum(len(one.text) > 1 and one.text.isalpha() and words.is_ordinary(one.lower) for one in run) >= _SHOUT
        ):
            yield range(first, first + len(run))
        first += len(run)


def _lacks_capitals(tokens: Sequence[Token], words: Lexicon) -> bool:
    return any(not words.spelling(token.lower).islower() for token in tokens if token.text.isalpha())


ANALYSER = Analyser(name="cased", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
