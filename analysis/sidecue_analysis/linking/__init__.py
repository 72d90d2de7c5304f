"""Finding names in a text, and linking them to the entities of the knowledge."""

from sidecue_analysis.linking import models
from sidecue_analysis.linking.finder import Finder, passage_of
from sidecue_analysis.linking.kinds import PERSON, kinds
from sidecue_analysis.linking.layer import entities_layer, names_layer
from sidecue_analysis.linking.linker import link
from sidecue_analysis.linking.mentions import Mention, mentions_of
from sidecue_analysis.linking.passage import STRONG, Passage
from sidecue_analysis.linking.recasing import recase
from sidecue_analysis.linking.revision import revise

__all__ = [
    "PERSON",
    "STRONG",
    "Finder",
    "Mention",
    "Passage",
    "entities_layer",
    "kinds",
    "link",
    "mentions_of",
    "models",
    "names_layer",
    "passage_of",
    "recase",
    "revise",
]
