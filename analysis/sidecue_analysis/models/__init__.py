"""The text models: fetching them, converting them without PyTorch, and running them on the CPU.

Importing this package loads no runtime. A runtime is loaded when a result is first missing from the cache.
"""

from sidecue_analysis.models import prompts
from sidecue_analysis.models.catalogue import EMBEDDER, MODELS, READER, WRITER, Model, convert_bert, has_extra, prepare
from sidecue_analysis.models.hub import Fetch, files_of, filling
from sidecue_analysis.models.installed import Answer, Embedder, Models, Reader, Reply, Writer
from sidecue_analysis.models.results import Results
from sidecue_analysis.models.runtime import model_specs, open_session

__all__ = [
    "EMBEDDER",
    "MODELS",
    "READER",
    "WRITER",
    "Answer",
    "Embedder",
    "Fetch",
    "Model",
    "Models",
    "Reader",
    "Reply",
    "Results",
    "Writer",
    "convert_bert",
    "files_of",
    "filling",
    "has_extra",
    "model_specs",
    "open_session",
    "prepare",
    "prompts",
]
