"""Cues to and from other people's formats: spreadsheets, question sheets and EUMSSI tracks."""

from sidecue_generator.exchange.formats import MAX_BYTES, SUFFIXES, export_cues, import_cues, read_import
from sidecue_generator.exchange.option_order import has_guessable_order, with_safe_order
from sidecue_generator.exchange.revisions import ImportedCue, earlier_version, fingerprint

__all__ = [
    "MAX_BYTES",
    "SUFFIXES",
    "ImportedCue",
    "earlier_version",
    "export_cues",
    "fingerprint",
    "has_guessable_order",
    "import_cues",
    "read_import",
    "with_safe_order",
]
