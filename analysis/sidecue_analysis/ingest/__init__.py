"""From a user's file to an item of the archive."""

from sidecue_analysis.ingest.files import Extras, form_of, ingest, media_metadata, read_text
from sidecue_analysis.ingest.metadata import normalise

__all__ = ["Extras", "form_of", "ingest", "media_metadata", "normalise", "read_text"]
