"""Finding names in a text, and linking them to the entities of the knowledge."""

from typing import TYPE_CHECKING

from sidecue_analysis.linking import models
from sidecue_analysis.linking.layer import entities_layer, find_names, link_names
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.passage import STRONG, Passage
from sidecue_analysis.linking.recasing import restore_case
from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.linking.tagger import open_tagger
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "STRONG",
    "Mention",
    "Passage",
    "entities_layer",
    "find_names",
    "link_names",
    "models",
    "open_tagger",
    "restore_case",
]
