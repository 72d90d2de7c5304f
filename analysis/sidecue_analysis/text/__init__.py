"""The text toolkit: tokens, sentence boundaries, numbers and noun phrases, in any language of `lang`."""

from sidecue_analysis.text.boundaries import is_abbreviation, sentence_starts, turns
from sidecue_analysis.text.identification import identify
from sidecue_analysis.text.numbers import Number, find_numbers
from sidecue_analysis.text.syntax import Syntax
from sidecue_analysis.text.text import Text, text_of
from sidecue_analysis.text.tokens import Token, is_upper, sentence_case, token_bounds, tokenize

__all__ = [
    "Number",
    "Syntax",
    "Text",
    "Token",
    "find_numbers",
    "identify",
    "is_abbreviation",
    "is_upper",
    "sentence_case",
    "sentence_starts",
    "text_of",
    "token_bounds",
    "tokenize",
    "turns",
]
