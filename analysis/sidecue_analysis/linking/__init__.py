"""Finding names in a text, and linking them to the entities of the knowledge."""

from sidecue_analysis.linking import models
from sidecue_analysis.linking.layer import entities_layer, find_names, link_names
from sidecue_analysis.linking.mentions import Mention
from sidecue_analysis.linking.passage import STRONG, Passage
from sidecue_analysis.linking.recasing import restore_case

__all__ = ["STRONG", "Mention", "Passage", "entities_layer", "find_names", "link_names", "models", "restore_case"]
