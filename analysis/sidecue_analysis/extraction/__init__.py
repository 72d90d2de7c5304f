"""Information extraction: who people are, what terms mean, and which sentences can be read alone."""

from sidecue_analysis.extraction.assertions import asserted_clauses
from sidecue_analysis.extraction.cast import Cast, readings_of
from sidecue_analysis.extraction.definitions import Definitions
from sidecue_analysis.extraction.labels import read_label
from sidecue_analysis.extraction.people import has_role_noun, is_role, is_vague
from sidecue_analysis.extraction.reading import read_roles
from sidecue_analysis.extraction.sharing import shared
from sidecue_analysis.extraction.statements import as_sentence, clause_end, stands_alone, statement
from sidecue_analysis.extraction.tagging import Tagged, Word, can_be_verb, tag, tagged_sentences

__all__ = [
    "Cast",
    "Definitions",
    "Tagged",
    "Word",
    "as_sentence",
    "asserted_clauses",
    "can_be_verb",
    "clause_end",
    "has_role_noun",
    "is_role",
    "is_vague",
    "read_label",
    "read_roles",
    "readings_of",
    "shared",
    "stands_alone",
    "statement",
    "tag",
    "tagged_sentences",
]
