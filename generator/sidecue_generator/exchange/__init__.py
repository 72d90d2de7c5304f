"""Cues to and from other people's formats: spreadsheets, question sheets and EUMSSI tracks."""

from sidecue_generator.exchange.formats import MAX_BYTES, SUFFIXES, export_cues, import_cues

__all__ = ["MAX_BYTES", "SUFFIXES", "export_cues", "import_cues"]
