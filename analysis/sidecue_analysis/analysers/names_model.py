"""Proper names and their kinds, where a transformer corrects what the rules of `names` find."""

from itertools import pairwise
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.linking import (
    Finder,
    Passage,
    kinds,
    models,
    names_layer,
    passage_of,
    revise,
)
from sidecue_core.errors import SidecueError


def _unavailable(context: Context) -> str | None:
    model = context.options.get("ner_model")
    if model == "none":
        return "leave out `ner_model` none"
    try:
        models.require_extra()
    except SidecueError as error:
        return str(error)
    return None if model or models.is_prepared(models.standing_model(context.data)) else "run: sidecue model"


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.linking.tagger import Tag, tagger

    model = context.options.get("ner_model")
    folder = models.prepared(model, context.data, context.warn) if model else models.standing_model(context.data)
    passage = passage_of(document)
    finder = Finder(document, passage, context.knowledge)
    names = list(finder.names())
    tags: list[Tag] = []
    for first, stop in pairwise(sorted(passage.starts)):
        # The model is slow, and most spoken sentences have no capital that could be a name's.
        if any(_may_be_name(passage, index) for index in range(first, stop)):
            tags += tagger(folder).tags(passage.text, passage.tokens[first:stop])
        else:
            tags += [Tag(None, False, 0.0)] * (stop - first)
    return names_layer(passage, revise(finder, dict(zip(names, kinds(finder, names), strict=True)), tags))


def _may_be_name(passage: Passage, index: int) -> bool:
    token, lexicon = passage.tokens[index], passage.lexicon
    if index in passage.starts and lexicon.is_ordinary(token.lower) and not lexicon.is_proper(token.lower):
        return False
    return token.capitalised and not lexicon.is_function(token.lower)


ANALYSER = Analyser(
    name="names_model", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run, unavailable=_unavailable
)
