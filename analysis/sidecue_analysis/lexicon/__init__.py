"""Word lists for English, German, Spanish and French, and text split into the words that they list."""

from sidecue_analysis.lexicon.lists import Lexicon, fold, lexicon_of
from sidecue_analysis.lexicon.numbers import Number, find_numbers
from sidecue_analysis.lexicon.reading import Reading, Word, reading_of

__all__ = ["Lexicon", "Number", "Reading", "Word", "find_numbers", "fold", "lexicon_of", "reading_of"]
