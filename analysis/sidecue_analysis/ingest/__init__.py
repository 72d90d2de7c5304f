"""From a user's file to an item of the archive."""

from sidecue_analysis.ingest.files import Extras, ingest
from sidecue_analysis.ingest.metadata import normalise

__all__ = ["Extras", "ingest", "normalise"]
