"""From a user's file to an item of the archive."""

from typing import TYPE_CHECKING

from sidecue_analysis.ingest.forms import form_of
from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.ingest.files import Extras, ingest, media_metadata, read_text
    from sidecue_analysis.ingest.metadata import normalise
else:
    __getattr__ = lazy_names(__name__)

__all__ = ["Extras", "form_of", "ingest", "media_metadata", "normalise", "read_text"]
