"""Proper names and their kinds, where a transformer corrects what the rules of `names` find."""

from itertools import pairwise
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.linking import models
from sidecue_analysis.linking.finder import Finder, passage_of
from sidecue_analysis.linking.kinds import kinds
from sidecue_analysis.linking.layer import names_layer
from sidecue_analysis.linking.second_opinion import revise
from sidecue_analysis.text.passage import Passage
from sidecue_core.errors import SidecueError

OPTION = "ner_model"
"""In a context's options: a model's folder or hub name, or "none". Without it, the data folder's model runs."""


def _unavailable(context: Context) -> str | None:
    model = context.options.get(OPTION)
    if model == "none":
        return "leave out --ner-model none"
    try:
        models.require_extra()
    except SidecueError as error:
        return str(error)
    return None if model or models.is_prepared(models.standing_model(context.data)) else "run: sidecue model"


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.linking.tagger import Tag, tagger

    model = context.options.get(OPTION)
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
    token, words = passage.tokens[index], passage.words
    if index in passage.starts and words.is_ordinary(token.lower) and not words.is_proper(token.lower):
        return False
    return token.capitalised and not words.is_function(token.lower)


ANALYSER = Analyser(
    name="names_model", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run, unavailable=_unavailable
)
