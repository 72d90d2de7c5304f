"""All that Sidecue knows of each language, in one folder for each. A folder is found by its name alone."""

import importlib
import pkgutil
from functools import lru_cache

from sidecue_analysis.lang.cues import NameCues
from sidecue_analysis.lang.language import Language
from sidecue_analysis.lang.lexicon import Lexicon
from sidecue_analysis.lang.sources import frequencies, frequency_languages
from sidecue_analysis.lang.table import Table, fold

__all__ = [
    "LANGUAGES",
    "Language",
    "Lexicon",
    "NameCues",
    "Table",
    "fold",
    "frequencies",
    "frequency_languages",
    "get_language",
]

LANGUAGES = ("en", *sorted(one.name for one in pkgutil.iter_modules(__path__) if one.ispkg and one.name != "en"))
"""The codes of the languages that have a folder, English first."""


@lru_cache(maxsize=64)
def get_language(code: str) -> Language:
    """Return the language with this ISO 639 code. One that has no folder has a lexicon and a stemmer at most."""
    kind: type[Language] = importlib.import_module(f"{__name__}.{code}").LANGUAGE if code in LANGUAGES else Language
    return kind(code)
