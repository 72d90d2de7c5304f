"""Proper names and their kinds, where a transformer corrects what the rules of `names` find."""

from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import Document, Layer
from sidecue_analysis.linking import find_names, models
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
    from sidecue_analysis.linking import open_tagger

    model = context.options.get("ner_model")
    folder = models.prepared(model, context.data, context.warn) if model else models.standing_model(context.data)
    return find_names(document, context.knowledge, open_tagger(folder).tag)


ANALYSER = Analyser(
    name="names_model", version="2", description=Path(__file__).with_suffix(".ttl"), run=_run, unavailable=_unavailable
)
